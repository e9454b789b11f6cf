#include "app/server/access/access.h"
#include "models/client/replies.h"
#include "tests/crash/servers/approver.h"
#include "tests/support/rig/rig.h"

#include <QRandomGenerator>
#include <QTimer>

#include <csignal>
#include <list>

using namespace belay;
using namespace belay::test;

namespace {

enum class Mishap { Kill, Freeze, Partition, CutCommit, Stop };

constexpr std::array mishapNames{"kill", "freeze", "partition", "cut commit", "planned stop"};

/// Three servers, with a client of REST at each and a desktop that knows them all.
class Ordeal
{
public:
    Ordeal(const PostgresServer& database, bool isPooled)
        : m_cluster(database, {.size = 3, .isPooled = isPooled, .isSpreadOut = true})
    {
        m_cluster.startAll();
        m_desktop = must(Access::toLink(m_cluster.links()));
        QObject::connect(&desktop(), &Connection::updated, &desktop(), [this](const Update& update) {
            for (const Event& event : update.events)
                m_heard.emplace_back(event.seq, event.hash);
        });
        for (int index = 0; index < m_cluster.size(); ++index) {
            m_clients.emplace_back(m_ledger, m_cluster, index);
            QObject::connect(m_cluster[index].line.get(), &DatabaseLine::commitCut, &desktop(), [this] {
                m_hasCut = true;
                cutNextCommit(false);
            });
        }
        m_clients.emplace_back(m_ledger, desktop());
    }

    [[nodiscard]] bool hasNamespaces() const { return m_cluster.hasNamespaces(); }

    /// Gives the longest stall of the clients that had another server to go on with.
    Milliseconds suffer(Mishap mishap, Milliseconds delay)
    {
        awaitProgress(1, -1);
        const int victim = m_cluster.leader();
        const QDeadlineTimer moment(delay, Qt::PreciseTimer);
        await([&] { return moment.hasExpired(); });
        for (Approver& client : m_clients)
            client.takeLongestGap();

        strike(mishap, victim);
        const int spared = mishap == Mishap::CutCommit ? -1 : victim;
        // The first step may have been answered already, and the next two make a whole mark.
        const Milliseconds stall = awaitProgress(3, spared);
        heal(mishap, victim);
        return stall;
    }

    void verify(const PostgresServer& database)
    {
        for (Approver& client : m_clients)
            client.windDown();
        await([this] { return std::ranges::all_of(m_clients, &Approver::isDone); });

        QCOMPARE(std::ssize(m_ledger.approved), m_ledger.lastNumber);
        Json marks = Json::array();
        std::map<ActionId, QStringList> expected;
        for (const auto& [number, id] : m_ledger.approved) {
            marks.push_back(Json::array({number}));
            expected[id] = QStringList{"action_proposed", "action_approved", "action_executed"};
        }
        QCOMPARE(PostgresClient(database.url("owner")).rows("SELECT number FROM marks ORDER BY number"), marks);

        const std::vector<Event> audit = wholeAudit();
        std::map<ActionId, QStringList> trails;
        for (const Event& event : audit) {
            QVERIFY(event.type != EventType::StoreRestored);
            if (expected.begin()->second.contains(nameOf(event.type)))
                trails[event.actionId] << nameOf(event.type);
        }
        QVERIFY(trails == expected);
        // The desktop has heard each event once and in order, and none that was then lost.
        for (std::size_t index = 0; index < m_heard.size(); ++index) {
            QCOMPARE(m_heard[index].first, m_heard.front().first + static_cast<qint64>(index));
            QCOMPARE(audit.at(static_cast<std::size_t>(m_heard[index].first - 1)).hash, m_heard[index].second);
        }
        VERIFY_EXIT(m_cluster.run(0, {"audit", "verify"}), 0);
        qInfo() << marks.size() << "approvals were each written once, and" << audit.size() << "events verify.";
    }

private:
    Connection& desktop() { return m_desktop->connection(); }

    void await(const std::function<bool()>& condition)
    {
        if (!waitUntil([&] { return condition() || !m_ledger.faults.isEmpty(); }) || !m_ledger.faults.isEmpty())
            abortTest("The work is stuck. " + m_ledger.faults.join('\n') + '\n' + m_cluster.logs());
    }

    /// It does not wait for the client of the server `but`.
    Milliseconds awaitProgress(int steps, int but)
    {
        std::map<Approver*, int> goals;
        int index = 0;
        for (Approver& client : m_clients) {
            if (index++ != but)
                goals[&client] = client.steps() + steps;
        }
        await([&] {
            return std::ranges::all_of(goals, [](const auto& goal) { return goal.first->steps() >= goal.second; });
        });
        Milliseconds longest{0};
        for (const auto& goal : goals)
            longest = std::max(longest, goal.first->takeLongestGap());
        return longest;
    }

    void cutNextCommit(bool cuts)
    {
        for (int index = 0; index < m_cluster.size(); ++index)
            m_cluster[index].line->cutNextCommit(cuts);
    }

    void strike(Mishap mishap, int victim)
    {
        if (mishap == Mishap::Partition)
            return m_cluster.partition(victim, true);
        if (mishap == Mishap::CutCommit) {
            m_hasCut = false;
            cutNextCommit(true);
            return await([this] { return m_hasCut; });
        }
        Program& server = *m_cluster[victim].program;
        server.sendSignal(mishap == Mishap::Kill ? SIGKILL : mishap == Mishap::Freeze ? SIGSTOP : SIGTERM);
    }

    void heal(Mishap mishap, int victim)
    {
        if (mishap == Mishap::Partition) {
            m_cluster.partition(victim, false);
        } else if (mishap == Mishap::Freeze) {
            m_cluster[victim].program->sendSignal(SIGCONT);
        } else if (mishap != Mishap::CutCommit) {
            const Exit exit = m_cluster[victim].program->waitForExit();
            if (mishap == Mishap::Stop && exit.status != 0)
                m_ledger.faults << exit.describe();
            m_cluster.start(victim);
        }
    }

    std::vector<Event> wholeAudit()
    {
        std::vector<Event> events;
        for (ListEvents query{.limit = maxPageSize};;) {
            Result<Page<Event>> page = Error{};
            await([&] { return (page = queryOf(desktop(), query)).ok(); });
            events.insert(events.end(), page->items.begin(), page->items.end());
            query.after = page->next;
            if (!query.after)
                return events;
        }
    }

    Cluster m_cluster;
    std::unique_ptr<Access> m_desktop;
    Approver::Ledger m_ledger;
    std::list<Approver> m_clients;
    std::vector<std::pair<qint64, QString>> m_heard;
    bool m_hasCut = false;
};

} // namespace

class TakeoverTest : public QObject
{
    Q_OBJECT

    PostgresServer m_database;

private slots:
    void eachAcknowledgedApprovalIsWrittenOnceWhateverBecomesOfTheLeader_data()
    {
        QTest::addColumn<bool>("isPooled");
        QTest::newRow("directly") << false;
        QTest::newRow("pooled") << true;
    }

    void eachAcknowledgedApprovalIsWrittenOnceWhateverBecomesOfTheLeader()
    {
        QFETCH(bool, isPooled);
        Ordeal ordeal(m_database, isPooled);
        qInfo(ordeal.hasNamespaces() ? "Each server has a network namespace." : "All servers are on loopback.");
        std::map<Mishap, std::vector<qint64>> stalls;
        for (int seed = 1; seed <= seedCount(1); ++seed) {
            QRandomGenerator random(static_cast<quint32>(2 * seed + (isPooled ? 1 : 0)));
            std::array order{Mishap::Kill, Mishap::Freeze, Mishap::Partition, Mishap::CutCommit, Mishap::Stop};
            std::shuffle(order.begin(), order.end(), random);
            for (const Mishap mishap : order)
                stalls[mishap].push_back(ordeal.suffer(mishap, Milliseconds(random.bounded(300))).count());
        }
        for (auto& [mishap, times] : stalls) {
            std::ranges::sort(times);
            qInfo("%s: %zu times, median stall %lld ms, longest %lld ms",
                  mishapNames.at(static_cast<std::size_t>(mishap)), times.size(), times[times.size() / 2],
                  times.back());
        }
        ordeal.verify(m_database);
    }
};

BELAY_TEST(TakeoverTest)
#include "takeover_test.moc"
