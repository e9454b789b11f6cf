#include "models/base/digest.h"
#include "models/client/slack_code.h"
#include "tests/support/program.h"
#include "tests/support/serving/fake_slack.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class SlackTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<FakeSlack> m_slack;
    std::unique_ptr<ServedRig> m_rig;

    void serve(const Json& slack = Json::object(), const Json& rest = Json::object())
    {
        m_rig->configure(rest);
        m_rig->configure({{"slack", m_slack->config(slack)}});
        m_rig->serve({.webhookTiming = {1ms, 1ms}});
    }

    [[nodiscard]] bool shows(std::size_t message, const QString& part) const
    {
        return waitUntil([&] {
            return m_slack->messages.size() > message && FakeSlack::wordsOf(m_slack->messages[message]).contains(part);
        });
    }

    [[nodiscard]] Json button(std::size_t message, const char* id) const
    {
        return shows(message, "act_") ? FakeSlack::buttonOf(m_slack->messages[message], id) : Json();
    }

    /// Clicks, and gives what is whispered back.
    QString refusalOf(const QString& user, const Json& clicked)
    {
        m_slack->whispers.clear();
        m_slack->click(user, clicked);
        const bool came = waitUntil([this] { return !m_slack->whispers.empty(); });
        return came && m_slack->whispers[0]["user"] == Json(user) ? FakeSlack::wordsOf(m_slack->whispers[0])
                                                                  : QString();
    }

    QString codeOf(const AddToken& holder)
    {
        const QString secret = newSecret();
        AddToken token = holder;
        token.digest = digestOf(secret.toUtf8());
        must(m_rig->send(token));
        return stringIn(m_rig->call("POST /slack/links", {}, secret).json()["code"]);
    }

    QString enter(const QString& user, const QString& code)
    {
        return FakeSlack::wordsOf(m_slack->slashCommand(user, "link " + code));
    }

    void link(const QString& user, const AddToken& holder)
    {
        VERIFY_CONTAINS(enter(user, codeOf(holder)), "knows you as");
    }

    [[nodiscard]] bool hasNotedPosts(std::size_t count) const
    {
        return waitUntil([&] { return m_rig->get(ListSlackPosts{}).items.size() == count; });
    }

private slots:
    void init()
    {
        m_slack = std::make_unique<FakeSlack>();
        m_rig = std::make_unique<ServedRig>();
    }

    void cleanup() { m_rig.reset(); }

    void aCardIsPostedWithoutRowsOrButtonsAndThenSaysWhoDecided()
    {
        serve(Json::object(), {{"public_url", "https://belay.example/"}});
        const Action card = m_rig->propose("bolts", 3);
        QVERIFY(shows(0, card.title));
        const QString words = FakeSlack::wordsOf(m_slack->messages[0]);
        VERIFY_CONTAINS(words, "Preview: 1 row updated in stock");
        VERIFY_CONTAINS(words, "<https://belay.example/inbox/" + card.id.text + "|Open the card>");
        QVERIFY(!words.contains("→"));
        QVERIFY(button(0, "approve").is_null() && button(0, "reject").is_null());

        m_rig->approve(card.id);
        QVERIFY(shows(0, "Executed. Approved by ada"));
        QVERIFY(hasNotedPosts(0));
        QCOMPARE(m_slack->messages.size(), 1U);
        QCOMPARE(m_slack->connections, 0);
    }

    void rowsAreShownOnlyIfConfiguredAndNeverHiddenColumns()
    {
        serve({{"rows", 2}});
        m_rig->shop().run("CREATE TRIGGER dearer AFTER UPDATE OF quantity ON stock "
                          "BEGIN UPDATE stock SET cost = cost + 1 WHERE item = new.item; END");
        must(m_rig->send(ProposeAction{"edit_rows", {{"sql", "UPDATE stock SET quantity = 41"}}}));
        QVERIFY(shows(0, "10 → 41"));
        VERIFY_CONTAINS(FakeSlack::wordsOf(m_slack->messages[0]), "And 1 more row.");
        must(m_rig->send(ProposeAction{"edit_rows", {{"sql", "DELETE FROM stock WHERE item = 'nuts'"}}}));
        QVERIFY(shows(1, "nuts"));
        QVERIFY(!m_slack->heard.contains("7700"));
        QVERIFY(!m_slack->heard.contains("cost"));
    }

    void whatAnAgentWritesStaysText()
    {
        serve();
        Json call = taking("bolts", 3);
        call["title"] = "<!channel> *now* <https://evil.example|pay>";
        m_rig->model().script({Turn::calls("propose_action", call)});
        m_rig->ask();
        QVERIFY(shows(0, "Title by ops, not checked"));
        const Json& message = m_slack->messages[0];
        QCOMPARE(message["blocks"][0]["text"],
                 Json({{"type", "plain_text"}, {"text", call["title"]}, {"emoji", false}}));
        QVERIFY(!stringIn(message["text"]).contains('<'));
        QVERIFY(!toText(message["blocks"]).contains("mrkdwn"));
    }

    void aRestartCorrectsWhatWasPostedAndPostsWhatWasMissed()
    {
        serve({{"channel", "#approvals"}});
        const ActionId decided = m_rig->propose("bolts", 3).id;
        const ActionId waiting = m_rig->propose("nuts", 3).id;
        QVERIFY(hasNotedPosts(2));
        m_rig->stopServing();
        m_rig->start();
        must(m_rig->send(RejectAction{decided, "It holds a secret: 4711."}));
        const ActionId missed = m_rig->propose("screws", 3).id;

        serve({{"channel", "#approvals"}});
        QVERIFY(shows(0, "Rejected by ada"));
        QVERIFY(shows(2, missed.text));
        m_rig->approve(waiting);
        QVERIFY(shows(1, "Approved by ada"));
        QCOMPARE(m_slack->messages.size(), 3U);
        QVERIFY(!m_slack->heard.contains("4711."));
    }

    void aRefusedMessageIsSentAgain()
    {
        m_slack->refusals = {{429, "application/json", toBytes({{"ok", false}, {"error", "ratelimited"}})},
                             {502, "text/html", "Bad gateway"},
                             http::jsonResponse(200, {{"ok", false}, {"error", "not_in_channel"}})};
        serve();
        QVERIFY(shows(0, m_rig->propose("bolts", 3).id.text));
        QVERIFY(m_slack->refusals.empty());
    }

    void slackCanBeSetUpWhileBelayRuns()
    {
        m_rig->serve({.webhookTiming = {1ms, 1ms}});
        const ActionId card = m_rig->propose("bolts", 3).id;
        m_rig->configure({{"slack", m_slack->config({{"buttons", true}})}});
        QVERIFY(shows(0, card.text));
        QVERIFY(!button(0, "approve").is_null());
        m_rig->configure({{"slack", {{"buttons", false}}}});
        QVERIFY(waitUntil([this] { return button(0, "approve").is_null() && m_slack->openSockets == 0; }));
    }

    void theTerminalChecksTheTokensAndPostsItsOwnCards()
    {
        const auto run = [this](const QStringList& words) {
            return runBelay(words + QStringList{"-w", m_rig->folder()});
        };
        m_rig->model().respondWith([](const SeenRequest& /*request*/) { return Turn::says("Here."); });
        m_rig->configure({{"slack", m_slack->config({{"buttons", true}, {"app_token", "xapp-wrong"}})}});
        const Exit refused = run({"check"});
        VERIFY_CONTAINS(refused.out, "invalid_auth");
        QVERIFY(refused.status > 0 && !(refused.out + refused.err).contains("xapp-"));
        m_rig->configure({{"slack", m_slack->config({{"buttons", true}})}});
        VERIFY_EXIT(run({"check"}), 0);

        m_rig->model().script({Turn::calls("propose_action", taking("bolts", 3))});
        VERIFY_EXIT(run({"ask", "Take some."}), 0);
        QVERIFY(shows(0, "proposed by ops"));
        QCOMPARE(m_slack->connections, 0);
        const QString command = run({"slack", "link"}).out.trimmed();
        serve({{"buttons", true}});
        VERIFY_CONTAINS(enter("U1", command.section(' ', -1)), "knows you as");
        m_slack->click("U1", button(0, "reject"));
        QVERIFY(shows(0, "Rejected by"));
        VERIFY_CONTAINS(run({"slack", "list"}).out, "U1");
        VERIFY_EXIT(run({"slack", "unlink"}), 0);
        QCOMPARE(m_slack->messages.size(), 1U);
    }

    void aCodeLinksOnceAndOnlyInTime()
    {
        serve({{"buttons", true}});
        QCOMPARE(m_rig->call("POST /slack/links", {}, m_rig->addToken("vic", Role::Viewer)).status, 403);
        const QString code = codeOf({"lee", Role::Operator});
        VERIFY_CONTAINS(enter("U1", "wrong"), "wrong, used or expired");
        VERIFY_CONTAINS(enter("U1", code.toUpper()), "knows you as lee");
        VERIFY_CONTAINS(enter("U2", code), "wrong, used or expired");
        const QString late = codeOf({"kim", Role::Operator});
        m_rig->advanceClock(11min);
        VERIFY_CONTAINS(enter("U2", late), "wrong, used or expired");
        VERIFY_CONTAINS(FakeSlack::wordsOf(m_slack->slashCommand("U2", "")), "/belay link CODE");

        const Json links = m_rig->call("GET /slack/links").json()["links"];
        QCOMPARE(links.size(), 1U);
        QCOMPARE(links[0]["user"], Json("U1"));
        QCOMPARE(m_rig->get(ListEvents{.text = "slack linked"}).items.at(0).actor, "lee");
        QCOMPARE(m_rig->call("DELETE /slack/links/lee", {}, m_rig->addToken("sam", Role::Operator)).status, 403);
    }

    void onlyALinkedPersonDecidesAndOnlyTheCardThatWasShown()
    {
        serve({{"buttons", true}});
        link("U1", {"lee", Role::Operator});
        serve({{"buttons", true}});
        const Action card = m_rig->propose("bolts", 3);
        const Json approve = button(0, "approve");
        VERIFY_CONTAINS(refusalOf("U2", approve), "not linked");
        Json other = approve;
        other["value"] = card.id.text + ' ' + digestOf("another card");
        VERIFY_CONTAINS(refusalOf("U1", other), "did not take that");
        QCOMPARE(m_rig->get(GetAction{card.id}).status, ActionStatus::Proposed);

        m_slack->click("U1", approve);
        QVERIFY(shows(0, "Executed. Approved by lee"));
        QVERIFY(button(0, "approve").is_null());
        QCOMPARE(m_rig->get(GetAction{card.id}).approvals.at(0).via, Road::Slack);
        VERIFY_CONTAINS(refusalOf("U1", approve), "already executed");
        QCOMPARE(m_rig->quantityOf("bolts"), 7);

        m_rig->propose("nuts", 3);
        m_slack->click("U1", button(1, "reject"));
        QVERIFY(shows(1, "Rejected by lee"));
    }

    void theOwnerCanBeLinked()
    {
        serve({{"buttons", true}});
        VERIFY_CONTAINS(enter("U1", stringIn(m_rig->call("POST /slack/links").json()["code"])), "knows you as owner");
        m_rig->propose("bolts", 3);
        m_slack->click("U1", button(0, "approve"));
        QVERIFY(shows(0, "Approved by owner"));
    }

    void theButtonOfAnEditedCardApprovesNothing()
    {
        serve({{"buttons", true}});
        link("U1", {"lee", Role::Operator});
        const ActionId card = m_rig->propose("bolts", 3).id;
        const Json approve = button(0, "approve");
        const ActionId edited = must(m_rig->send(EditAction{card, {{"amount", 9}}})).id;
        QVERIFY(shows(0, "withdrawn") && shows(1, edited.text));
        VERIFY_CONTAINS(refusalOf("U1", approve), "already withdrawn");
        QCOMPARE(m_rig->quantityOf("bolts"), 10);
    }

    void clicksObeyTheRulesForPeople()
    {
        const Json rule = {{"tool", "take"}, {"decision", "ask"}, {"approvals", 2}, {"from", "leads"}};
        serve({{"buttons", true}}, {{"rules", Json::array({rule})}});
        for (const char* lead : {"ada", "lee", "kim"})
            link(QString("U") + lead, {.tokenName = lead, .role = Role::Operator, .groups = {"leads"}});
        link("Usam", {"sam", Role::Operator});
        const ActionId card = m_rig->propose("bolts", 3).id;
        const Json approve = button(0, "approve");
        QVERIFY(shows(0, "2 of leads"));

        QVERIFY(!refusalOf("Uada", approve).isEmpty());
        QVERIFY(!refusalOf("Usam", approve).isEmpty());
        m_slack->click("Ulee", approve);
        QVERIFY(shows(0, "so far by lee"));
        QVERIFY(!refusalOf("Ulee", approve).isEmpty());
        QCOMPARE(m_rig->get(GetAction{card}).approvals.size(), 1U);
        m_slack->click("Ukim", approve);
        QVERIFY(shows(0, "Executed."));
        VERIFY_CONTAINS(FakeSlack::wordsOf(m_slack->messages[0]), "lee and kim");
    }

    void aRuleCanDemandTheSignedInPage()
    {
        const Json rule = {{"tool", "take"}, {"decision", "ask"}, {"approvals", 1}, {"via", {"sign_in"}}};
        serve({{"buttons", true}}, {{"rules", Json::array({rule})}});
        link("U1", {"lee", Role::Operator});
        const ActionId card = m_rig->propose("bolts", 3).id;
        QVERIFY(button(0, "approve").is_null());
        Json older = button(0, "reject");
        older["action_id"] = "approve";
        VERIFY_CONTAINS(refusalOf("U1", older), "signing in");
        QCOMPARE(m_rig->get(GetAction{card}).status, ActionStatus::Proposed);

        must(m_rig->send(ApproveAction{.id = card, .breakGlass = "The shop is down."}));
        QVERIFY(shows(1, "The shop is down."));
    }

    void aLinkEndsWithItsPersonsAccess()
    {
        serve({{"buttons", true}});
        link("U1", {"lee", Role::Operator});
        link("U2", {.tokenName = "kim", .role = Role::Operator, .days = 1});
        link("U3", {"max", Role::Operator});
        must(m_rig->send(RevokeToken{"lee"}));
        m_rig->addToken("lee", Role::Operator);
        m_rig->advanceClock(25h);
        QCOMPARE(m_rig->call("DELETE /slack/links/max").status, 200);

        m_rig->propose("bolts", 3);
        VERIFY_CONTAINS(refusalOf("U1", button(0, "approve")), "has ended or changed");
        VERIFY_CONTAINS(refusalOf("U2", button(0, "approve")), "has ended or changed");
        VERIFY_CONTAINS(refusalOf("U3", button(0, "approve")), "not linked");
    }

    void theNewSocketOpensBeforeTheOldClosesAndALostOneComesBack()
    {
        serve({{"buttons", true}});
        link("U1", {"lee", Role::Operator});
        m_slack->refresh();
        QVERIFY(waitUntil([this] { return m_slack->connections == 2 && m_slack->openSockets == 1; }));
        QCOMPARE(m_slack->mostOpenSockets, 2);
        m_slack->hangUp();
        m_rig->propose("bolts", 3);
        m_slack->click("U1", button(0, "approve"));
        QVERIFY(shows(0, "Approved by lee"));
        QCOMPARE(m_slack->connections, 3);
    }
};

BELAY_TEST(SlackTest)
#include "slack_test.moc"
