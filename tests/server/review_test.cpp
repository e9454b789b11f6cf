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
