#include "app/sources/postgres/advice.h"

#include "app/sources/postgres/hiding.h"

namespace belay::postgres {
namespace {

constexpr auto powersQuery = R"(
    SELECT power FROM pg_roles, LATERAL (VALUES ('CREATEROLE', rolcreaterole), ('CREATEDB', rolcreatedb),
        ('REPLICATION', rolreplication),
        ('BYPASSRLS', rolbypassrls AND NOT EXISTS (SELECT FROM pg_class WHERE relrowsecurity))) powers (power, held)
    WHERE rolname = current_user AND held
    UNION ALL
    SELECT rolname::text FROM pg_roles WHERE rolname <> current_user AND pg_has_role(oid, 'MEMBER')
      AND (rolsuper OR rolname ~ '^pg_(.*_server_|signal_backend$|write_all_data$)'))";

constexpr auto sequencesQuery = R"(
    SELECT DISTINCT s.oid::regclass::text FROM pg_attrdef a
    JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = a.oid
    JOIN pg_class s ON d.refclassid = 'pg_class'::regclass AND s.oid = d.refobjid
    WHERE has_any_column_privilege(a.adrelid, 'INSERT')
      AND CASE s.relkind WHEN 'S' THEN NOT has_sequence_privilege(s.oid, 'USAGE, UPDATE') END ORDER BY 1)";

constexpr auto spentSequencesQuery = R"(
    SELECT sequencename FROM pg_sequences
    WHERE NOT cycle AND increment_by > 0 AND (max_value::numeric - last_value) / increment_by < 100 ORDER BY 1)";

QString someOf(const QStringList& names)
{
    constexpr qsizetype mostListed = 5;
    const QString first = names.mid(0, mostListed).join(", ");
    return names.size() > mostListed ? QString("%1 and %2 more").arg(first).arg(names.size() - mostListed) : first;
}

/// Collects remarks about the role of one connection.
class Adviser
{
public:
    Adviser(Connection& connection, const Schema& schema)
        : m_connection(connection), m_role(stringIn(connection.value("SELECT quote_ident(current_user)")))
    {
        for (const auto& [oid, table] : schema.tables) {
            if (table.isListed)
                m_tables.push_back(Json::array({table.schemaName, table.ownName}));
        }
    }

    /// `remark` takes the role as %1 and the names as %2.
    void remarkOn(const QStringList& names, const char* remark)
    {
        if (!names.isEmpty())
            advice << QString(remark).arg(m_role, someOf(names));
    }

    /// By name, since `read_url` may lead to another server.
    QStringList tablesWhere(const QString& condition)
    {
        return m_connection.texts("SELECT c.oid::regclass::text FROM json_array_elements($1::json) t "
                                  "JOIN pg_namespace n ON n.nspname = t->>0 "
                                  "JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = t->>1 WHERE "
                                      + condition + " ORDER BY 1",
                                  Json::array({toText(m_tables)}));
    }

    void remarkOnExcess(bool writes)
    {
        if (m_connection.value("SELECT current_setting('is_superuser')::boolean") == true) {
            advice << QString("The role %1 is a superuser. Give Belay a role with only the rights that it needs.")
                          .arg(m_role);
            return;
        }
        remarkOn(m_connection.texts(powersQuery), "The role %1 has %2, which Belay does not need.");
        const QString owns = "pg_has_role(c.relowner, 'USAGE')";
        remarkOn(tablesWhere(owns), "The role %1 owns %2, which it could therefore alter or drop.");
        remarkOn(tablesWhere("has_table_privilege(c.oid, 'TRUNCATE, TRIGGER') AND NOT " + owns),
                 "The role %1 has TRUNCATE or TRIGGER on %2, which Belay does not need.");
        if (!writes) {
            remarkOn(tablesWhere(QString("%1 AND NOT %2").arg(canWrite, owns)),
                     "The role %1 can write to %2, though Belay only reads with it.");
        }
    }

    void remarkOnFilters()
    {
        remarkOn(tablesWhere("row_security_active(c.oid) AND has_any_column_privilege(c.oid, 'SELECT')"),
                 "Row-level security lets the role %1 see and change only some rows of %2, or none. Give what its "
                 "policies need under the source's \"settings\", or give the role BYPASSRLS.");
    }

    static constexpr auto canWrite =
        "(has_any_column_privilege(c.oid, 'INSERT, UPDATE') OR has_table_privilege(c.oid, 'DELETE'))";
    QStringList advice;

private:
    Connection& m_connection;
    QString m_role;
    Json m_tables = Json::array();
};

} // namespace

QStringList adviceOnMainRole(Connection& connection, const Schema& schema, bool writes)
{
    Adviser adviser(connection, schema);
    adviser.remarkOnExcess(writes);
    if (ontologyOf(schema).types.empty())
        adviser.remarkOn(adviser.tablesWhere("true"), "The role can read nothing. It lacks: GRANT SELECT ON %2 TO %1;");
    adviser.remarkOnFilters();
    if (!writes)
        return adviser.advice;
    if (connection.value("SELECT pg_is_in_recovery()") == true)
        adviser.advice << R"(The server is a read replica, so every change would be refused. Give "url" the primary.)";
    else if (connection.value("SELECT current_setting('default_transaction_read_only')::boolean") == true)
        adviser.advice << "The role's transactions are read-only by default, so every change would be refused.";
    if (adviser.tablesWhere(Adviser::canWrite).isEmpty()) {
        adviser.remarkOn(adviser.tablesWhere("c.relkind IN ('r', 'p')"),
                         "The role can change nothing. It lacks: GRANT INSERT, UPDATE, DELETE ON %2 TO %1;");
    }
    adviser.remarkOn(adviser.tablesWhere(Adviser::canWrite + QString(" AND NOT has_table_privilege(c.oid, 'SELECT')")),
                     "A preview must read what it changes. The role lacks: GRANT SELECT ON %2 TO %1;");
    adviser.remarkOn(connection.texts(sequencesQuery),
                     "An insert needs its table's sequence. The role lacks: GRANT USAGE ON SEQUENCE %2 TO %1;");
    adviser.remarkOn(
        connection.texts(spentSequencesQuery),
        "The role %1 has too few ids left in %2 for a preview to use any, so inserts that need one would be "
        "refused. Give the column a wider type.");
    adviser.remarkOn(
        adviser.tablesWhere(Adviser::canWrite
                            + QString(" AND EXISTS (SELECT FROM pg_constraint WHERE "
                                      "conrelid = c.oid AND contype IN ('c', 'f') AND NOT convalidated)")),
        "A constraint of %2 is NOT VALID, so the role %1 could not undo a change to a row that breaks it.");
    return adviser.advice;
}

QStringList adviceOnReadingRole(Connection& reader, const Schema& schema)
{
    Adviser adviser(reader, schema);
    adviser.remarkOnExcess(false);
    adviser.remarkOn(hiddenColumnsOpenTo(reader, schema),
                     "The role %1 of read_url can read the hidden %2, so only Belay's own guard keeps agents from "
                     "that. Revoke its SELECT on the table, and grant it on the other columns only.");
    adviser.remarkOnFilters();
    return adviser.advice;
}

} // namespace belay::postgres
