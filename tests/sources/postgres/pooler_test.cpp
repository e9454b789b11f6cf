#include "tests/sources/postgres/shop.h"

#include <future>

using namespace belay;
using namespace belay::test;

class PoolerTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void eightChangesAtOnceGetThroughASmallPool_data()
    {
        QTest::addColumn<int>("size");
        QTest::newRow("of one") << 1;
        QTest::newRow("of five") << 5;
    }

    void eightChangesAtOnceGetThroughASmallPool()
    {
        QFETCH(int, size);
        Shop shop(m_server,
                  "CREATE TABLE t (k int PRIMARY KEY, v int); INSERT INTO t SELECT generate_series(0, 7), 0;"
                  "CREATE TABLE log (id serial PRIMARY KEY, k int, at timestamptz DEFAULT now());"
                      + trigger("AFTER UPDATE ON t", "INSERT INTO log (k) VALUES (NEW.k)"));
        const Pooler pooler(m_server, size);
        const auto source = must(openSource({.url = m_server.url("belay", pooler.socketFolder())}, unhurried));
        const auto carryOut = [&source](const QString& id, const Plan& plan) {
            return source->execute({id}, plan, must(source->preview(plan)).changes);
        };
        std::vector<std::future<QString>> outcomes;
        outcomes.reserve(8);
        for (int key = 0; key < 8; ++key) {
            outcomes.push_back(std::async(std::launch::async, [&carryOut, id = QString::number(key)] {
                const Execution done = carryOut(id, Fixture::edit({"UPDATE t SET v = 1 WHERE k = " + id}));
                const auto* written = std::get_if<execution::Written>(&done);
                return outline(written ? carryOut("undo " + id, {.undoes = written->changes}) : done);
            }));
        }
        for (std::future<QString>& outcome : outcomes)
            QCOMPARE(outcome.get(), "written");
        QCOMPARE(shop.other.rows("SELECT (SELECT sum(v) FROM t), count(*) FROM log"), json("[[0, 16]]"));
    }
};

BELAY_TEST(PoolerTest)
#include "pooler_test.moc"
