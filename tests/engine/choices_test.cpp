#include "tests/support/rig/rig.h"
#include "tests/support/rig/stored_cards.h"

using namespace belay;
using namespace belay::test;

/// What the engine says may be done with a card, and what it keeps of the decisions.
class ChoicesTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    static QString namesOf(const std::vector<CardChoice>& choices)
    {
        QStringList names;
        for (const CardChoice choice : choices)
            names << nameOf(choice);
        return names.join(' ');
    }

    static Command commandFor(CardChoice choice, const ActionId& id)
    {
        switch (choice) {
        case CardChoice::Approve:
        case CardChoice::Retry:
            break;
        case CardChoice::AllowSession:
            return ApproveAction{id, Allowance::Session};
        case CardChoice::AllowAlways:
            return ApproveAction{id, Allowance::Always};
        case CardChoice::IgnoreCard:
            return ApproveAction{.id = id, .ignore = Ignoring::Card};
        case CardChoice::IgnoreAlways:
            return ApproveAction{.id = id, .ignore = Ignoring::Always};
        case CardChoice::Reject:
            return RejectAction{id};
        case CardChoice::Edit:
            return EditAction{id, {{"amount", 3}}};
        case CardChoice::Exclude:
            return EditAction{.id = id, .exclude = {{"stock", {{"item", "nuts"}}}}};
        case CardChoice::BreakGlass:
            return ApproveAction{.id = id, .breakGlass = "An emergency"};
        case CardChoice::Resolve:
            return ResolveAction{id, ActionStatus::Failed};
        case CardChoice::Comment:
            return CommentOnAction{id, "Noted."};
        case CardChoice::Ask:
            return CommentOnAction{id, "Why?", true};
        case CardChoice::Undo:
            return UndoAction{id};
        case CardChoice::Erase:
            return EraseAction{id};
        }
        return ApproveAction{id};
    }

    ActionId cardThatIs(const QString& state)
    {
        if (state == "an agent's" || state == "paused") {
            rig->model().script({Turn::calls("propose_action", taking("nuts", 1)), Turn::says("Done.")});
            ActionId id = rig->ask().pendingActions.at(0);
            if (state == "paused") {
                must(rig->send(ControlAll{Control::Pause}));
                rig->approve(id);
            }
            return id;
        }
        ActionId id = rig->propose("nuts", 1).id;
        if (state == "refreshed") {
            rig->stop();
            amendCard(rig->folder(), id, json(R"({"changed_by_others": ["stock.note"]})"));
            rig->start();
        } else if (state == "awaiting its token") {
            must(rig->send(ApproveAction{.id = id, .tokenDigest = "not shown yet"}));
        } else if (state == "rejected") {
            must(rig->send(RejectAction{id}));
        } else if (state == "executed" || state == "an undo") {
            rig->approve(id);
        }
        return state == "an undo" ? must(rig->send(UndoAction{id})).id : id;
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void whatIsNotListedIsRefused_data()
    {
        QTest::addColumn<QString>("state");
        QTest::addColumn<QString>("forAdmins");
        QTest::addColumn<QString>("forOperators");
        const auto row = [](const char* state, const QString& forAdmins, const QString& forOperators) {
            QTest::newRow(state) << QString(state) << forAdmins << forOperators;
        };
        row("a person's", "approve reject edit comment", "approve reject edit comment");
        row("an agent's", "approve allow_session allow_always reject edit comment ask",
            "approve allow_session reject edit comment ask");
        row("refreshed", "approve ignore_card ignore_always reject edit comment",
            "approve ignore_card reject edit comment");
        row("an undo", "approve reject comment", "approve reject comment");
        row("paused", "reject comment", "reject comment");
        row("awaiting its token", "reject comment", "reject comment");
        row("executed", "undo comment erase", "undo comment");
        row("rejected", "comment erase", "comment");
    }

    void whatIsNotListedIsRefused()
    {
        QFETCH(QString, state);
        QFETCH(QString, forAdmins);
        QFETCH(QString, forOperators);
        const ActionId id = cardThatIs(state);
        const std::map<Role, QString> expected{
            {Role::Admin, forAdmins}, {Role::Operator, forOperators}, {Role::Viewer, QString()}};
        for (const auto& [role, names] : expected) {
            const auto client = rig->host().connect({"bo", role});
            const Action card = must(queryOf(*client, GetAction{id}));
            QCOMPARE(namesOf(card.choices), forAdmins);
            QCOMPARE(namesOf(card.may), names);
            QCOMPARE(namesOf(must(queryOf(*client, ListActions{})).items.at(0).may), names);
            for (const QString& name : allNames<CardChoice>()) {
                // To try again is the same command as to approve.
                const CardChoice choice = enumNamed<CardChoice>(name).value();
                if (!clientMay(card, choice) && choice != CardChoice::Retry)
                    QVERIFY2(!submitAndWait(*client, commandFor(choice, id)), qPrintable(name));
            }
        }
        const Action card = rig->get(GetAction{id});
        if (!card.may.empty())
            VERIFY_OK(submitAndWait(rig->connection(), commandFor(card.may.back(), id)));
    }

    void repliesAndUpdatesSayItForTheirOwnClient()
    {
        const auto viewer = rig->host().connect({"vera", Role::Viewer});
        std::optional<Action> heard;
        const QObject listener;
        connect(viewer.get(), &Connection::updated, &listener, [&heard](const Update& update) {
            if (!update.actions.empty())
                heard = update.actions.front();
        });
        QCOMPARE(namesOf(rig->propose("nuts", 1).may), "approve reject edit comment");
        QVERIFY(waitUntil([&heard] { return heard.has_value(); }));
        QCOMPARE(namesOf(heard->choices), "approve reject edit comment");
        QCOMPARE(namesOf(heard->may), "");
    }

    void aCardThatIsCalledOffKeepsBothDecisions()
    {
        const ActionId id = cardThatIs("awaiting its token");
        must(rig->send(ControlAll{Control::Pause}));
        rig->start();
        const Json waiting = encode(rig->get(GetAction{id}));
        QCOMPARE(Json::array({waiting["held"], waiting["awaits_token"], waiting["handed_over"]}),
                 json("[true, true, false]"));
        QCOMPARE(rig->get(GetAction{id}).phase, Phase::HeldAwaitingToken);

        const Json card = encode(must(sendTo(*rig->host().connect({"bo", Role::Operator}), RejectAction{id})));
        QStringList decisions;
        for (const Json& decision : card["decisions"])
            decisions << stringIn(decision["decision"]) + " by " + stringIn(decision["by"]);
        QCOMPARE(decisions, QStringList({"approved by ada", "rejected by bo"}));
        QCOMPARE(card["decided_by"], Json("bo"));
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");

        Database(rig->storePath()).run("UPDATE actions SET record = json_remove(record, '$.action.decisions[0]')");
        VERIFY_CONTAINS(rig->get(VerifyAudit{}).problem, "The decision of action");
    }

    void aRecordWithoutTheListStillHasItsLastDecision()
    {
        const Action edited = must(decode<Action>(json(R"({"status": "withdrawn", "replaced_by": "act_2",
            "decided_by": "ada", "decided_at": "2026-01-01T00:00:00.000Z"})")));
        QCOMPARE(encode(edited.decisions),
                 json(R"([{"decision": "edited", "by": "ada", "at": "2026-01-01T00:00:00.000Z"}])"));
    }
};

BELAY_TEST(ChoicesTest)
#include "choices_test.moc"
