#include "models/presentation/discussion_wording.h"
#include "tests/support/rig/rig.h"

#include <QDir>

using namespace belay;
using namespace belay::test;

class PeopleTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    auto as(const QString& name, const auto& command, Role role = Role::Operator)
    {
        return must(sendTo(*rig->host().connect({name, role}), command));
    }

    Action cardOf(const SessionId& id) { return rig->get(GetAction{rig->rest(id).pendingActions.at(0)}); }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void aCardNamesWhoAskedAndWhoEditedThroughEveryReplacement()
    {
        rig->model().script({Turn::calls("propose_action", taking("nuts", 1)), Turn::says("Done.")});
        const Action first = cardOf(as("dana", StartSession{.prompt = "Take one."}).id);
        QCOMPARE(first.requestedBy, "dana");
        QVERIFY(first.editedBy.isEmpty());

        const Action second = as("sam", EditAction{first.id, {{"amount", 10}}});
        QCOMPARE(second.reason, "");
        QCOMPARE(rig->get(GetAction{first.id}).reason, "It is needed.");
        const Action third = as("kim", EditAction{second.id, {{"amount", 20}}});
        rig->shop().run("UPDATE stock SET quantity = 90 WHERE item = 'nuts'");
        const Action last = rig->approve(rig->approve(third.id).replacedBy);
        QCOMPARE(last.status, ActionStatus::Executed);
        QCOMPARE(last.proposedBy, "ops");
        QCOMPARE(last.requestedBy, "dana");
        QCOMPARE(last.editedBy, QStringList({"sam", "kim"}));
        QCOMPARE(DiscussionWording::edits(last),
                 QStringList({"sam changed amount from 1 to 10.", "kim changed amount from 10 to 20."}));

        for (const Event& event : rig->get(ListEvents{.action = last.id}).items) {
            QCOMPARE(event.details["requested_by"], Json("dana"));
            QCOMPARE(event.details["edited_by"], Json::array({"sam", "kim"}));
        }
        for (const char* person : {"dana", "Sam", "kim", "ops", "ada"}) {
            const RowWrite write = rig->get(ListWrites{.filter = {.actor = person}}).items.at(0);
            QCOMPARE(write.requestedBy, "dana");
            QCOMPARE(write.editedBy, last.editedBy);
        }
        QVERIFY(rig->get(ListWrites{.filter = {.actor = "bo"}}).items.empty());
        QCOMPARE(as("lee", UndoAction{last.id}).requestedBy, "lee");
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void itIsWhoeverTheAgentLastHeardFromEvenThroughASubagent()
    {
        rig->model().script({Turn::says("Hello."), Turn::calls("spawn_agent", {{"agent", "clerk"}, {"task", "Take."}}),
                             Turn::calls("propose_action", taking("nuts", 1)).held()});
        const SessionId id = rig->rest(as("dana", StartSession{.prompt = "Hello."}).id).id;
        as("sam", SendMessage{id, "Have one taken."});
        QVERIFY(waitUntil([&] { return rig->model().requestCount() == 3; }));
        as("kim", SendMessage{id, "This waits in its inbox."});
        rig->model().release();
        const Action card = cardOf(id);
        QCOMPARE(card.proposedBy, "ops/clerk");
        QCOMPARE(card.requestedBy, "sam");
    }

    void aClientsOwnProposalIsItsTokensRequest()
    {
        QCOMPARE(as("bot", ProposeAction{"take", taking("nuts", 1)["params"]}, Role::Agent).requestedBy, "bot");
        const CallTicket call =
            as("editor", CallTool{{GuestKind::Mcp, "one"}, "propose_action", taking("nuts", 2)}, Role::Agent);
        QCOMPARE(cardOf(call.id).requestedBy, "editor");
    }

    void anAgentThatWasNotWrittenIsNeitherAuditedNorAcknowledged()
    {
        writeFile(rig->folder() + "/agents", "In the folder's way.");
        const SaveAgent save{"clerk", "{}"};
        VERIFY_ERROR(submitAndWait(rig->connection(), save, {"once"}), ErrorCode::Storage, "Cannot write");
        VERIFY_ERROR(submitAndWait(rig->connection(), save, {"once"}), ErrorCode::Storage, "Cannot write");
        QVERIFY(rig->get(ListEvents{}).items.empty());

        QVERIFY(QFile::remove(rig->folder() + "/agents"));
        VERIFY_OK(submitAndWait(rig->connection(), save, {"once"}));
        QCOMPARE(readFile(rig->folder() + "/agents/clerk.json"), "{}");
        QVERIFY(QDir(rig->folder()).mkpath("agents/stuck.json/inside"));
        VERIFY_ERROR(rig->send(DeleteAgent{"stuck"}), ErrorCode::Storage, "Cannot delete");
        QCOMPARE(rig->get(ListEvents{}).items.size(), 1U);
    }

    void anAgentsFileIsPutBackIfItsChangeCannotBeAudited()
    {
        must(rig->send(SaveAgent{"clerk", "{}"}));
        Database(rig->storePath())
            .run("CREATE TRIGGER broken BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'no'); END");
        QVERIFY(!rig->send(SaveAgent{"clerk", "{ }"}));
        QVERIFY(!rig->send(DeleteAgent{"clerk"}));
        QVERIFY(!rig->send(SaveAgent{"other", "{}"}));
        QCOMPARE(QDir(rig->folder() + "/agents").entryList(QDir::Files), QStringList{"clerk.json"});
        QCOMPARE(readFile(rig->folder() + "/agents/clerk.json"), "{}");
    }
};

BELAY_TEST(PeopleTest)
#include "people_test.moc"
