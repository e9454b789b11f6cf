#include "tests/sources/databases/backend.h"

namespace belay::test {

RowChanges afterStorage(const RowChanges& changes)
{
    return must(decode<RowChanges>(must(parseJson(toBytes(encode(changes))))));
}

void addBackendRows()
{
    QTest::addColumn<bool>("onPostgres");
    QTest::newRow("SQLite") << false;
    QTest::newRow("PostgreSQL") << true;
}

Backend::Backend(const PostgresServer& server, QString schema, const QStringList& hide, const Limits& limits,
                 bool onPostgres)
    : config{.name = "shop", .edits = true, .hide = hide}
{
    static const QRegularExpression generatedKey(R"(\bAUTO\b)");
    schema.replace(generatedKey, onPostgres ? "serial" : "INTEGER");
    if (onPostgres) {
        server.reset(schema);
        config.url = server.url("belay");
        m_postgres.emplace(server.url("owner"));
    } else {
        config.url = "sqlite:" + m_folder.filePath("shop.db");
        m_sqlite.emplace(m_folder.filePath("shop.db"))
            .run("PRAGMA synchronous = OFF;" + schema + "; PRAGMA foreign_keys = ON");
    }
    source = must(openSource(config, limits));
}

bool Backend::isPostgres()
{
    QFETCH_GLOBAL(bool, onPostgres);
    return onPostgres;
}

QString Backend::trigger(const QString& event, const QString& steps, bool onPostgres)
{
    if (onPostgres)
        return test::trigger(event, steps);
    return QString("CREATE TRIGGER g%1 %2 BEGIN %3; END;").arg(QString::number(qHash(event + steps)), event, steps);
}

Plan Backend::carryOut(const Plan& plan)
{
    const Execution outcome =
        source->execute({QString::number(++m_actions)}, plan, must(source->preview(plan)).changes);
    if (!std::holds_alternative<execution::Written>(outcome))
        abortTest(outline(outcome));
    return {.undoes = std::get<execution::Written>(outcome).changes};
}

} // namespace belay::test
