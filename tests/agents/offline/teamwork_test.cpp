#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

/// The offline model in a real engine.
class OfflineTeamworkTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    QString steer(const SessionId& id, const QString& command)
    {
        must(rig->send(SteerAgent{id, "ops", command}));
        return rig->rest(id).answer;
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->configure({{"models", nullptr}});
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void itRemembers()
    {
        VERIFY_CONTAINS(rig->ask("Please remember that bolts come in tens.").answer, "I will remember");
        QCOMPARE(rig->get(ListMemories{"ops"}).items.at(0).text, "bolts come in tens");
        VERIFY_CONTAINS(rig->ask("remember " + QString(2'001, 'x')).answer, "2,000 characters");
    }

    void itStartsSubagentsAtOnceAndNested()
    {
        const Session one = rig->ask("ask reader to count stock");
        VERIFY_CONTAINS(one.answer, "I asked reader, who answered:\n\nThere are **3 rows**");

        const Session nested = rig->ask("ask foreman to have 12 readers count stock");
        QCOMPARE(nested.status, SessionStatus::Completed);
        VERIFY_CONTAINS(nested.answer, "From 12 of 12:\n\nThere are **3 rows**");
        QCOMPARE(nested.members.size(), 14U);
        QCOMPARE(nested.members.back().agent, "reader");
        QCOMPARE(nested.members.back().parent, "foreman");
        VERIFY_CONTAINS(rig->ask("have 5000 readers count stock").answer, "from 1 to 499");
    }

    void itAsksTheOperatorAndWaits()
    {
        const Session asking = rig->ask("Ask me whether to order bolts.");
        const Question question = asking.questions.at(0);
        QCOMPARE(question.text, "Please tell me whether to order bolts.");
        QCOMPARE(question.options, QStringList({"Yes", "No"}));
        VERIFY_OK(rig->send(AnswerQuestion{asking.id, question.number, "No"}));
        QCOMPARE(rig->rest(asking.id).answer, "You answered: No");
        QCOMPARE(rig->ask("ask me whether to order bolts or nuts").questions.at(0).options, QStringList());
        VERIFY_CONTAINS(rig->ask("report that the count is done").answer, "I posted the milestone");
    }

    void aLoneAgentCarriesOutACommandOrSaysThatItCannot()
    {
        const SessionId id = rig->ask("help").id;
        VERIFY_CONTAINS(steer(id, "count stock"), "Command received: “count stock”.\n\nThere are **3 rows**");
        VERIFY_CONTAINS(steer(id, "Mind the gap"), "Command received: “Mind the gap”.\n\nI have dropped");
    }

    void aCommandOverridesAMessageThatComesWithIt()
    {
        const Session asking = rig->ask("ask me whether to go on");
        VERIFY_OK(rig->send(SteerAgent{asking.id, "ops", "count stock"}));
        VERIFY_OK(rig->send(SendMessage{asking.id, "help"}));
        VERIFY_OK(rig->send(AnswerQuestion{asking.id, asking.questions.at(0).number, "Yes"}));
        VERIFY_CONTAINS(rig->rest(asking.id).answer, "**3 rows**");
    }

    void aCrewTalksAndAMemberCanBePutToWork()
    {
        const QStringList crew{"planner", "hacker", "safecracker"};
        const SessionId id = must(rig->send(StartSession{.agents = crew, .rounds = 2, .drill = true})).id;
        VERIFY_OK(rig->send(SteerAgent{id, "safecracker", "count stock"}));
        QCOMPARE(rig->rest(id).status, SessionStatus::Completed);
        QStringList speeches;
        for (const Message& message : rig->transcript(id)) {
            if (message.role == MessageRole::Assistant && message.toolCalls.empty())
                speeches << message.text;
        }
        QCOMPARE(speeches.size(), 6);
        QCOMPARE(speeches.filter("The plan:").size(), 1);
        VERIFY_CONTAINS(speeches.at(1), "the map");
        VERIFY_CONTAINS(speeches.at(4), "portraits");
        QCOMPARE(speeches.filter("Command received: “count stock”.\n\nThere are **3 rows**").size(), 1);
    }
};

BELAY_TEST(OfflineTeamworkTest)
#include "teamwork_test.moc"
