#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;

class ReviewRoutesTest : public QObject
{
    Q_OBJECT

private slots:
    void anActionIsUndoneByRoute()
    {
        ServedRig rig;
        rig.serve();
        const QString path = "/actions/" + rig.approve(rig.propose("bolts", 4).id).id.text;
        QCOMPARE(rig.call("POST " + path + "/undo", {}, rig.addToken("bot", Role::Agent)).status, 403);
        QCOMPARE(rig.call("POST /actions/act_none/undo").status, 404);
        rig.shop().run("UPDATE stock SET quantity = quantity + 1");
        QCOMPARE(rig.call("POST " + path + "/undo").status, 409);
        rig.shop().run("UPDATE stock SET quantity = quantity - 1");

        const HttpReply undo = rig.call("POST " + path + "/undo");
        QCOMPARE(undo.status, 201);
        QCOMPARE(undo.json()["changes"][0]["after"]["quantity"], Json(10));
        QCOMPARE(rig.call("POST /actions/" + stringIn(undo.json()["id"]) + "/approve").status, 200);
        QCOMPARE(rig.quantityOf("bolts"), 10);
        QCOMPARE(rig.call("GET " + path).json()["undone_by"], undo.json()["id"]);
    }

    void unusualRowsAreFoundExportedAndLeftOut()
    {
        ServedRig rig;
        rig.shop().run(
            "CREATE TABLE film (id INTEGER PRIMARY KEY, title, year, price); WITH n (i) AS (SELECT 1 UNION "
            "ALL SELECT i + 1 FROM n LIMIT 1100) INSERT INTO film SELECT i, 'Film ' || i, 2006, 0.99 FROM n");
        rig.serve();
        const Json params = {{"sql", "UPDATE film SET price = iif(id IN (7, 1050), 12.9, 1.29)"}};
        const ActionId id = must(rig.send(ProposeAction{"edit_rows", params})).id;
        const QString path = "/actions/" + id.text;
        const Json pattern = rig.call("GET " + path + "/tally").json()["patterns"][0];
        QCOMPARE(Json::array({pattern["table"], pattern["column"], pattern["count"], pattern["unusual"]}),
                 json(R"(["film", "price", 1098, 2])"));

        const QString unusual = "GET " + path + "/changes?unusual=true&narrow=true&limit=1";
        const Json first = rig.call(unusual).json();
        QCOMPARE(first["changes"][0]["after"], json(R"({"id": 7, "price": 12.9})"));
        const Json second = rig.call(unusual + "&after=" + toText(first["next"])).json();
        QCOMPARE(second["changes"][0]["label"], Json("Film 1050"));
        QCOMPARE(second["next"], Json());
        QCOMPARE(rig.get(changeAt(id, ChangeSet::Previewed, 6)).items.at(0).after["title"], Json("Film 7"));

        const HttpReply file = rig.call("GET " + path + "/export");
        QCOMPARE(file.headers.at("content-type"), "text/csv; charset=utf-8");
        QCOMPARE(file.body.count('\n'), 1101);
        QCOMPARE(rig.call("GET " + path + "/export?unusual=true").body.count('\n'), 3);

        const auto leaveOut = [&](const Json& key) {
            return rig.call("POST " + path + "/edit", {{"exclude", Json::array({{{"table", "film"}, {"key", key}}})}});
        };
        QCOMPARE(leaveOut({{"id", 9999}}).status, 422);
        const HttpReply part = leaveOut(first["changes"][0]["key"]);
        QCOMPARE(part.status, 201);
        QCOMPARE(part.json()["change_count"], Json(1099));
    }

    void overlapsAndTalliesAreRead()
    {
        ServedRig rig;
        rig.serve();
        const QString first = rig.propose("bolts", 1).id.text;
        const QString second = rig.propose("bolts", 2).id.text;
        QCOMPARE(rig.call("GET /overlaps?action=" + first).json()["overlaps"][0]["with"], Json::array({second}));
        QCOMPARE(rig.call("GET /actions/" + first + "/tally").json()["tables"][0]["columns"],
                 json(R"([{"column": "quantity", "rows": 1}])"));
    }
};

BELAY_TEST(ReviewRoutesTest)
#include "review_test.moc"
