#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

/// An action's own tool is `propose_action` by another name.
class ActionToolsTest : public QObject
{
    Q_OBJECT

    static Json takingBolts(int amount) { return {{"item", "bolts"}, {"amount", amount}, {"reason", "For the roof."}}; }

    static CallState callOverMcp(Rig& rig, const Json& arguments)
    {
        const auto client = rig.host().connect({"bot", Role::Agent});
        const CallTicket ticket =
            must(sendTo(*client, CallTool{{GuestKind::Mcp, "editor"}, "propose_take", arguments}));
        CallState state;
        if (!waitUntil([&] {
                state = must(queryOf(*client, GetCall{ticket.id, ticket.call}));
                return state.done || state.action;
            }))
            abortTest("The call went nowhere.");
        return state;
    }

private slots:
    void aModelProposesWithTheActionsOwnSchema()
    {
        Rig rig;
        rig.configure(
            {{"actions",
              {{"take", {{"title", "Take {amount} {item}"}, {"params", {{"item", {{"references", "stock"}}}}}}}}}});
        rig.model().script({Turn::calls("propose_take", takingBolts(4)).withReasoning(), Turn::says("Done.")});
        rig.start();
        const Session session = rig.ask();
        const Action card = rig.get(ListActions{}).items.at(0);
        QCOMPARE(card.title + ". " + card.reason, "Take 4 bolts. For the roof.");
        rig.approve(card.id);
        rig.rest(session.id);
        QCOMPARE(rig.quantityOf("bolts"), 6);
        QCOMPARE(rig.model().lastRequest().results.at(0).tool, "propose_take");
        QCOMPARE(rig.model().rejections(), QStringList());
    }

    void rulesBindItUnderEitherName_data()
    {
        QTest::addColumn<QString>("tool");
        QTest::addColumn<QString>("argument");
        QTest::newRow("the action") << "take"
                                    << "amount";
        QTest::newRow("propose_action") << "propose_action"
                                        << "params.amount";
    }

    void rulesBindItUnderEitherName()
    {
        QFETCH(QString, tool);
        QFETCH(QString, argument);
        Rig rig;
        const Json rule = {
            {"tool", tool}, {"arguments", {{argument.toStdString(), {{"above", 3}}}}}, {"decision", "deny"}};
        rig.configure({{"rules", Json::array({rule})}});
        rig.model().script({Turn::calls("propose_take", takingBolts(4)), Turn::says("No.")});
        rig.start();
        rig.ask();
        VERIFY_CONTAINS(rig.model().lastRequest().results.at(0).text, "Denied by the rule");
        VERIFY_CONTAINS(callOverMcp(rig, takingBolts(4)).result, "Denied by the rule");
        QCOMPARE(callOverMcp(rig, takingBolts(3)).action->status, ActionStatus::Proposed);
    }

    void manyActionsAreOnlyListed()
    {
        Rig rig;
        rig.start();
        const auto isOffered = [&rig] {
            return std::ranges::count(rig.get(ListTools{}).items, QString("propose_take"), &ToolSpec::name) == 1;
        };
        QVERIFY(isOffered());
        for (int number = 0; number < 12; ++number)
            rig.configure(
                {{"actions", {{"clear" + std::to_string(number), {{"effects", Json::array({"DELETE FROM stock"})}}}}}});
        QVERIFY(waitUntil([&] { return !isOffered(); }));
    }
};

BELAY_TEST(ActionToolsTest)
#include "action_tools_test.moc"
