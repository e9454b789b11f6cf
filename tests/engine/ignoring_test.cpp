#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

/// Approving a card without the columns that others keep changing.
class IgnoringTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;
    ActionId card;

    [[nodiscard]] QString settingsPath() const { return rig->folder() + "/belay.json"; }
    [[nodiscard]] QByteArray settings() const { return readFile(settingsPath()); }

    bool runs(Ignoring ignoring)
    {
        must(rig->send(ApproveAction{.id = card, .ignore = ignoring}));
        return waitUntil([this] { return rig->get(GetAction{card}).status == ActionStatus::Executed; });
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->configure(json(R"({"sources": {"shop": {"ignore": ["stock.cost"]}}})"));
        writeFile(settingsPath(), "// Ours.\n" + settings());
        rig->start();
        const ActionId first = rig->propose("nuts", 1).id;
        rig->shop().run("UPDATE stock SET note = 'seen'");
        const Action stale = rig->approve(first);
        QCOMPARE(stale.status, ActionStatus::Stale);
        card = stale.replacedBy;
        QCOMPARE(rig->get(GetAction{card}).changedByOthers, QStringList{"stock.note"});
    }

    void cleanup() { rig.reset(); }

    void forOneCardItLeavesTheSettingsAlone()
    {
        const QByteArray before = settings();
        rig->shop().run("UPDATE stock SET note = 'busy'");
        QVERIFY(runs(Ignoring::Card));
        QCOMPARE(rig->shop().rows("SELECT quantity, note FROM stock WHERE item = 'nuts'"), json(R"([[99, "busy"]])"));
        QCOMPARE(rig->get(GetAction{card}).ignored, QStringList{"stock.note"});
        QCOMPARE(rig->trail(card), QStringList({"proposed", "ignored", "approved", "executed"}));
        QCOMPARE(settings(), before);
        QCOMPARE(rig->propose("nuts", 2).ignored, QStringList());
    }

    void alwaysExtendsTheSourcesListAndWithdrawsNoCard()
    {
        const Action other = rig->propose("bolts", 1);
        QVERIFY(runs(Ignoring::Always));
        QVERIFY(settings().startsWith("// Ours.\n"));
        QCOMPARE(Json::parse(settings().toStdString(), nullptr, true, true)["sources"]["shop"]["ignore"],
                 json(R"(["stock.cost", "stock.note"])"));
        rig->shop().run("UPDATE stock SET note = 'busy'");
        QCOMPARE(rig->approve(other.id).status, ActionStatus::Executed);
    }

    void aRefusedApprovalChangesNoSetting()
    {
        const QByteArray before = settings();
        const ApproveAction always{.id = card, .ignore = Ignoring::Always};
        VERIFY_ERROR(sendTo(*rig->host().connect({"bob", Role::Operator}), always), ErrorCode::Forbidden, "every card");
        QCOMPARE(rig->trail(card), QStringList{"proposed"});
        must(rig->send(RejectAction{card}));
        VERIFY_ERROR(rig->send(always), ErrorCode::Conflict, "already rejected");
        QCOMPARE(settings(), before);
    }

    void anApprovalThatCannotBeStoredPutsTheSettingsBack()
    {
        const QByteArray before = settings();
        Database(rig->storePath())
            .run("CREATE TRIGGER jam BEFORE UPDATE ON actions BEGIN SELECT RAISE(ABORT, 'jammed'); END");
        VERIFY_ERROR(rig->send(ApproveAction{.id = card, .ignore = Ignoring::Always}), ErrorCode::Storage, "jammed");
        QCOMPARE(settings(), before);
        QCOMPARE(rig->quantityOf("nuts"), 100);
    }
};

BELAY_TEST(IgnoringTest)
#include "ignoring_test.moc"
