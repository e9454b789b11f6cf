#include "app/sources/postgres/schema_cache.h"

#include "app/sources/postgres/hiding.h"
#include "app/sources/postgres/meaning.h"
#include "app/sources/postgres/store_guard.h"

namespace belay::postgres {
namespace {

/// Every change of a schema or a grant writes a catalog's row, which then bears a new transaction's id.
Json fingerprintOf(Connection& connection)
{
    QStringList parts{"current_user", "current_schemas(false)",
                      "(SELECT (rolsuper, rolbypassrls, rolinherit) FROM pg_roles WHERE rolname = current_user)"};
    // The conditions leave out thousands of rows that say nothing: the columns that every table has, the array that
    // comes with each type, and the comments on PostgreSQL's own objects.
    for (const char* catalog :
         {"class", "attribute WHERE attnum > 0", "attrdef", "constraint", "index", "inherits", "namespace", "policy",
          "proc", "rewrite", "sequence", "trigger", "type WHERE typelem = 0 OR typtype <> 'b'", "auth_members", "enum",
          "description WHERE objoid >= 16384"})
        parts << QString("(SELECT (count(*), sum(xmin::text::bigint)) FROM pg_%1)").arg(catalog);
    return connection.rows("SELECT " + parts.join(", "));
}

} // namespace

std::shared_ptr<const Schema> SchemaCache::current(Connection& connection, const SourceConfig& config)
{
    Json fingerprint = fingerprintOf(connection);
    if (const std::scoped_lock lock(m_mutex); fingerprint == m_fingerprint)
        return m_schema;
    const auto schema = std::make_shared<Schema>();
    readSchema(connection, *schema);
    refuseWaysToStore(connection, *schema);
    readComments(connection, *schema);
    hideColumns(connection, *schema, config);
    const std::scoped_lock lock(m_mutex);
    m_fingerprint = std::move(fingerprint);
    return m_schema = schema;
}

} // namespace belay::postgres
