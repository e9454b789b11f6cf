#include "tests/sources/postgres/shop.h"

using namespace belay;
using namespace belay::test;

class RowSecurityTest : public QObject
{
    Q_OBJECT

    static constexpr auto tenants = R"(
        CREATE TABLE note (id int PRIMARY KEY, tenant text); INSERT INTO note VALUES (1, 'it''s \'), (2, '8');
        CREATE TABLE plain (id int); ALTER TABLE note ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON note USING (tenant = current_setting('app.tenant', true)))";

    PostgresServer m_server;

private slots:
    void readsRefusalsAndCheckSaySo()
    {
        const Shop shop(m_server, tenants);
        QCOMPARE(must(shop.read("SELECT count(*) FROM note, plain")).filtered, QStringList{"note"});
        QCOMPARE(must(shop.source->read({.sql = "SELECT id FROM note", .composed = true})).filtered,
                 QStringList{"note"});
        QCOMPARE(must(shop.read("TABLE plain")).filtered, QStringList());
        VERIFY_ERROR(shop.preview("DELETE FROM note"), ErrorCode::Invalid, "see only a part of note");
        VERIFY_ERROR(shop.preview("INSERT INTO note VALUES (3, '8')"), ErrorCode::Refused, "\"settings\"");
        VERIFY_CONTAINS(shop.advice(), "only some rows of note");
    }

    void settingsGiveAPolicyWhatItNeeds()
    {
        Shop shop(m_server, tenants);
        shop.config.settings["app.tenant"] = "it's \\";
        shop.reopen();
        QCOMPARE(shop.rows("SELECT id FROM note"), json("[[1]]"));
        const RowChanges written = shop.carryOut(Fixture::edit({"DELETE FROM note"}));
        QCOMPARE(shop.other.rows("SELECT id FROM note"), json("[[2]]"));
        shop.carryOut({.undoes = written});
        QCOMPARE(shop.other.value("SELECT count(*) FROM note"), Json(2));
    }

    void theRightToBypassItIsNotCalledNeedless()
    {
        const Shop shop(m_server, tenants);
        QCOMPARE(shop.rows("SELECT count(*) FROM note"), json("[[0]]"));
        PostgresClient superuser(m_server.url("postgres"));
        superuser.run("ALTER ROLE belay BYPASSRLS");
        const auto restore = qScopeGuard([&superuser] { superuser.run("ALTER ROLE belay NOBYPASSRLS"); });
        QCOMPARE(shop.advice(), "");
        QCOMPARE(must(shop.read("TABLE note")).filtered, QStringList());
    }
};

BELAY_TEST(RowSecurityTest)
#include "row_security_test.moc"
