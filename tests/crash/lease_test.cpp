#include "app/engine/store/postgres/lease.h"
#include "app/engine/store/postgres/postgres_database.h"
#include "tests/support/postgres/postgres_server.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class LeaseTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void noWriteOfAFormerHolderOutlivesATakeover_data()
    {
        QTest::addColumn<bool>("isPooled");
        QTest::newRow("directly") << false;
        QTest::newRow("pooled") << true;
    }

    void noWriteOfAFormerHolderOutlivesATakeover()
    {
        QFETCH(bool, isPooled);
        const Pooler pooler(m_server, 3);
        const QString url = m_server.newStore(isPooled ? pooler.socketFolder() : QString());
        Lease first(url);
        Lease second(url);
        VERIFY_OK(first.prepare());
        VERIFY_OK(second.prepare());
        QCOMPARE(must(first.take(0, "first", "key", {})).value().epoch, 1);
        QVERIFY(!must(second.take(0, "second", "key", {})));

        store::PostgresDatabase writer(url, std::chrono::minutes(1));
        const auto beginWrite = [&writer] {
            return writer.attempt([&writer] {
                writer.begin(store::Database::Access::Write);
                Lease::fence(writer, 1);
                writer.integer("UPDATE counter SET last = 7 RETURNING last");
                return Done{};
            });
        };
        // A write that takes long does not keep its server from renewing. Then that server freezes.
        VERIFY_OK(beginWrite());
        QVERIFY(must(first.renew(1, "", "")));
        std::optional<LeaseState> taken;
        QVERIFY(waitUntil([&] { return taken || (taken = must(second.take(1, "second", "key", {}))); }));
        QCOMPARE(taken->epoch, 2);

        QVERIFY(!writer.attempt([&writer] {
            writer.commit();
            return Done{};
        }));
        VERIFY_ERROR(beginWrite(), ErrorCode::Unavailable, "Another server leads");
        QCOMPARE(must(writer.attempt<qint64>([&writer] { return writer.integer("SELECT last FROM counter"); })), 0);
        QVERIFY(!must(first.renew(1, "", "")));
        VERIFY_OK(first.release(1, ""));
        QCOMPARE(must(first.look()).holder, "second");
    }
};

BELAY_TEST(LeaseTest)
#include "lease_test.moc"
