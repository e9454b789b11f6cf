#include "app/tools/workspace/settings.h"
#include "models/presentation/action_from_edit.h"
#include "tests/support/files.h"
#include "tests/support/serving/canned_service.h"
#include "tests/support/serving/served_rig.h"
#include "tests/views/boards/board_driver.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>

using namespace belay;
using namespace belay::test;

namespace {

const Actor atTheMachine{.name = "ada", .role = Role::Admin, .isOwner = true};
const Actor fromAfar{.name = "bo", .role = Role::Admin, .token = "bo"};

QByteArray settingsOf(const Rig& rig)
{
    return readFile(rig.folder() + "/belay.json");
}

void addEditsFromAfar()
{
    QTest::addColumn<QString>("path");
    QTest::addColumn<QString>("value");
    QTest::addColumn<QString>("secret");
    const auto row = [](const char* path, const char* value, const char* secret = "") {
        QTest::addRow("%s %s", path, value) << path << value << secret;
    };
    row("mcpServers/x/command", "\"true\"");
    row("mcpServers/x", "{\"command\": \"true\"}");
    row("mcpServers", "{\"x\": {\"command\": \"true\"}}");
    row("sources/x/url", "\"sqlite:shop.db\"");
    row("sources/x/url", "\"sqlite://host/shop.db\"", "a");
    row("sources/x/url", "\"postgresql://u@127.0.0.1:1/db\"");
    row("sources/x/url", "\"postgresql:///db\"", "a");
    row("sources/x/url", "\"postgresql://127.0.0.1:1/db\"", "a");
    row("sources/shop/isolated", "null");
    row("sources/x/url", "\"postgresql://u@127.0.0.1:1/db?passfile=f\"", "a");
    row("sources/x/url", "\"//shop.db\"", "a");
    row("sources/x/url", "\"postgresql://127.0.0.1:1?sslmode=@127.0.0.1:1/db?passfile=f\"", "a");
    row("providers/fake/base_url/x", "null");
    row("sources/shop/read_url", "\"sqlite:shop.db\"");
    row("webhooks/x/url", "\"http://127.0.0.1:1/${HOME}\"");
    row("providers/fake/api_key_env", "\"HOME\"");
    row("providers/fake/headers", "{\"x\": \"${HOME}\"}");
    row("towers/x/link", "\"http://127.0.0.1:1/t/\"");
}

} // namespace

class SettingsTest : public QObject
{
    Q_OBJECT

private slots:
    void aDatabaseAnActionAndARuleNeedNoFile()
    {
        Rig rig;
        Database(rig.folder() + "/crm.db").run("CREATE TABLE users (id INTEGER PRIMARY KEY, api_key TEXT, city TEXT)");
        writeFile(rig.folder() + "/belay.json", "// Ours.\n" + settingsOf(rig));
        rig.start();
        const auto connection = rig.host().connect(atTheMachine);
        BoardDriver window(*connection);
        window.window().resize(1280, 800);
        window.openSetting("goToSources");
        window.press("add:sources");
        QCOMPARE(window.find("settingForm").focusWidget(), &window.find("setting:name"));
        window.fill("setting:name", "crm");
        window.fill("setting:url", rig.folder() + "/crm.db");
        window.fill("setting:hide", "users.city");
        QCOMPARE(window.find<QLineEdit>("setting:password").echoMode(), QLineEdit::Password);
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "users.api_key, users.city");
        window.photograph("settings-database");
        QVERIFY(!settingsOf(rig).contains("crm"));
        window.press("confirm");
        QVERIFY(waitUntil([&] { return window.rows("entries").size() == 2; }));
        QVERIFY(settingsOf(rig).startsWith("// Ours.\n"));
        QVERIFY(waitUntil([&] { return rig.get(GetWorkspace{}).sources.size() == 2; }));

        window.openSetting("goToActions");
        window.press("add:actions");
        window.fill("setting:name", "note");
        window.choose("setting:source", "shop");
        window.fill("setting:params", "text: strng");
        window.fill("setting:effects", "UPDATE stock SET nte = :text");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "Parameters, text: Unknown value");
        QCOMPARE(window.find("settingForm").focusWidget(), &window.find("setting:params"));
        window.fill("setting:params", "text: string");
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "nte");
        window.fill("setting:effects", "UPDATE stock SET note = :text");
        window.press("confirm");
        QVERIFY(waitUntil([&] { return window.rows("entries").size() == 2; }));
        QCOMPARE(must(rig.send(ProposeAction{"note", {{"text", "hi"}}})).changeCount, 3);

        window.openSetting("goToRules");
        window.press("addRule");
        window.fill("setting:tool", "take");
        window.fill("setting:arguments", "amount: above 50");
        window.choose("setting:decision", "allow");
        QVERIFY(!window.shown("setting:approvals"));
        window.fill("setting:effect/columns", "stock.note");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "Only up to so many rows");
        window.choose("setting:decision", "ask");
        window.fill("setting:approvals", "2");
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "matches 0 cards");
        window.press("confirm");
        QVERIFY(waitUntil([&] { return rig.get(ListRules{}).items.size() == 1; }));
        QCOMPARE(rig.get(ListRules{}).items[0].arguments, Json({{"amount", {{"above", 50}}}}));
        QVERIFY(
            waitUntil([&] { return window.rows("rules").join("").startsWith("ask take with amount above 50, 2"); }));
        QCOMPARE(rig.get(ListEvents{.text = "settings_changed"}).items.size(), 2U);
    }

    void aWebhookIsTestedWithoutShowingItsAddress()
    {
        CannedService chat;
        Rig rig;
        rig.start();
        BoardDriver window(rig.connection());
        window.openSetting("goToNotifications");
        window.press("add:webhooks");
        window.fill("setting:name", "team");
        window.fill("setting:url", chat.url("/sesame"));
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "took a test message");
        QCOMPARE(chat.seen.size(), 1U);
        QCOMPARE(chat.seen[0].target, "/sesame");
        QVERIFY(chat.seen[0].body.contains("A test from Belay."));

        chat.answer.status = 404;
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "HTTP 404");
        QVERIFY(!window.text("settingFinding").contains("sesame"));
        QVERIFY(!settingsOf(rig).contains("team"));
    }

    void aServiceListsItsModelsAndADefaultModelIsAsked()
    {
        CannedService service(Json{{"data", {{{"id", "small"}}, {{"id", "large"}}}}});
        Rig rig;
        rig.start();
        BoardDriver window(rig.connection());
        window.openSetting("goToModels");
        window.press("add:providers");
        window.fill("setting:name", "ours");
        window.fill("setting:base_url", service.url("/v1"));
        window.fill("setting:api_key_env", "sesame");
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "Its models: large, small");
        QCOMPARE(service.seen.at(0).target, "/v1/models");
        QCOMPARE(service.seen.at(0).authorization, "Bearer sesame");
        service.answer.status = 401;
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "HTTP 401");
        window.press("cancel");

        window.clickRow("entries", QRegularExpression("Default models.*"));
        window.press("editEntry");
        window.fill("setting:fast", "fake/other");
        rig.model().script({Turn::says("OK"), Turn::fails(404, "No such model.")});
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "fake/other answers");
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "No such model");
    }

    void retentionIsSetInAForm()
    {
        Rig rig;
        rig.start();
        BoardDriver window(rig.connection());
        window.openSetting("goToRetention");
        window.clickRow("entries", QRegularExpression("Retention.*"));
        window.press("editEntry");
        window.fill("setting:row_days", "365");
        window.photograph("retention");
        window.press("confirm");
        QVERIFY(waitUntil([&] { return rig.host().config()->retention.rowDays == 365; }));
        QVERIFY(!rig.host().config()->retention.transcriptDays);
    }

    void aNewTokenIsCopiedInOneClick()
    {
        Rig rig;
        rig.start();
        BoardDriver window(rig.connection());
        window.openSetting("goToPeople");
        window.press("addToken");
        window.fill("tokenName", "dana");
        window.press("confirm");
        window.press("copyToken");
        QVERIFY(window.text("tokenSecret").startsWith("belay_"));
        QCOMPARE(QGuiApplication::clipboard()->text(), window.text("tokenSecret"));
    }

    void anApprovedEditBecomesAnAction()
    {
        Rig rig;
        rig.start();
        const QString sql = "UPDATE stock SET quantity = quantity + 5, note = 'a' WHERE item = 'nuts';\n"
                            "INSERT INTO stock (item, quantity) VALUES ('nuts2', 5)";
        const Action edit = must(rig.send(ProposeAction{"edit_rows", {{"sql", sql}}}));
        QCOMPARE(stringIn(actionFromEdit(edit)["effects"][0]),
                 "UPDATE stock SET quantity = quantity + :quantity, note = :note WHERE item = :item;\n"
                 "INSERT INTO stock (item, quantity) VALUES (:item_2, :quantity)");
        BoardDriver window(rig.connection());
        window.window().resize(1280, 800);
        window.press("goToInbox");
        window.press("approve");
        window.press("saveAsAction");
        window.fill("setting:name", "take");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "a name that no other has");
        window.fill("setting:name", "restock");
        window.press("confirm");
        const Json params = {{"quantity", 1}, {"note", "b"}, {"item", "bolts"}, {"item_2", "pins"}};
        QVERIFY(waitUntil([&] { return settingsOf(rig).contains("restock"); }));
        QCOMPARE(must(rig.send(ProposeAction{"restock", params})).changeCount, 2);
    }

    void anInvalidChangeLeavesTheFileAndTheAudit()
    {
        Rig rig;
        rig.start();
        const QByteArray before = settingsOf(rig);
        VERIFY_ERROR(rig.send(ChangeSettings{
                         {{{"sources", "shop", "about"}, "A"}, {{"sources", "shop", "hide"}, Json::array({"x"})}}}),
                     ErrorCode::Invalid, "Table.Column");
        VERIFY_ERROR(rig.send(ChangeSettings{{{{"sources", "shop"}}}}), ErrorCode::Invalid, "take");
        VERIFY_ERROR(sendTo(*rig.host().connect({"op", Role::Operator}), ChangeSettings{{{{"slack"}}}}),
                     ErrorCode::Forbidden, "");
        QCOMPARE(settingsOf(rig), before);
        QVERIFY(rig.get(ListEvents{.text = "settings_changed"}).items.empty());
    }

    void anAttachedAdminReachesNothingOfTheMachine_data() { addEditsFromAfar(); }

    void anAttachedAdminReachesNothingOfTheMachine()
    {
        QFETCH(QString, path);
        QFETCH(QString, value);
        QFETCH(QString, secret);
        Rig rig;
        rig.start();
        const QByteArray before = settingsOf(rig);
        const SettingEdits edits{{path.split('/'), json(qPrintable(value)), secret}};
        const auto connection = rig.host().connect(fromAfar);
        const Result<> changed = sendTo(*connection, ChangeSettings{edits});
        QVERIFY(!changed && changed.error().message.contains(QRegularExpression("own machine|No form sets")));
        QCOMPARE(queryOf(*connection, TrySettings{path.split('/'), edits}).error().message, changed.error().message);
        QCOMPARE(settingsOf(rig), before);
    }

    void anAttachedAdminSetsOffNoProgramOrVariableThatTheFileNames()
    {
        Rig rig;
        rig.configure({{"mcpServers", {{"tools", {{"command", "true"}}}}}});
        rig.configure(
            {{"actions", {{"take", {{"source", "shop"}}}}},
             {"sources",
              {{"pg", {{"url", "postgresql://u@127.0.0.1:1/db"}, {"settings", {{"app.path", "${PATH}"}}}}}}}});
        const SettingEdits moved{{{"sources", "pg", "url"}, "postgresql://u@127.0.0.1:1/other", "a"}};
        VERIFY_ERROR(withEdits(rig.folder(), {}, moved, fromAfar), ErrorCode::Forbidden, "variables");
        rig.configure({{"sources", {{"pg", nullptr}}}});
        rig.start();
        VERIFY_ERROR(queryOf(*rig.host().connect(fromAfar), TrySettings{{"mcpServers", "tools"}}), ErrorCode::Forbidden,
                     "start a program");
    }

    void aSecretIsKeptApartAndGoesWithItsAddress()
    {
        Rig rig;
        rig.start();
        const auto connection = rig.host().connect(fromAfar);
        must(sendTo(*connection,
                    ChangeSettings{{{{"providers", "fake", "api_key_env"}, nullptr, "sesame-key"},
                                    {{"sources", "pg", "url"}, "postgresql://u@127.0.0.1:1/db", "sesame@1"},
                                    {{"actions", "take", "source"}, "shop"}}}));
        const QString seen =
            settingsOf(rig) + toText(must(queryOf(*connection, GetSettings{}))) + toText(encode(rig.get(ListEvents{})));
        QVERIFY(!seen.contains("sesame"));
        QVERIFY(
            !QFile::permissions(rig.folder() + "/.belay/secrets").testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
        rig.model().script({Turn::says("Hello."), Turn::says("Hello.")});
        rig.ask();
        QCOMPARE(rig.model().lastRequest().headers.at("x-api-key"), "sesame-key");

        const QString elsewhere = stringIn(rig.model().providerJson()["base_url"]) + '/';
        must(sendTo(*connection, ChangeSettings{{{{"providers", "fake", "base_url"}, elsewhere}}}));
        rig.ask();
        QVERIFY(!rig.model().lastRequest().headers.contains("x-api-key"));
    }
};

BELAY_TEST(SettingsTest)
#include "settings_test.moc"
