#include "app/tools/workspace/workspace.h"
#include "tests/agents/offline/conversation.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class DemoTest : public QObject
{
    Q_OBJECT

    struct Demo
    {
        static Config create(const QString& folder)
        {
            must(initDemoWorkspace(folder));
            return must(loadConfig(folder, {}));
        }

        QTemporaryDir folder;
        Config config = create(folder.path());
        Database database{folder.filePath("ops.db")};
        Conversation chat{must(Catalog::open(config.sources, config.actions, config.limits))};
    };

private slots:
    void theExamplesWorkAndTheSecondChangesTheAnswerToTheFirst()
    {
        Demo demo;
        const QStringList& examples = demo.config.examplePrompts;
        const QString before = demo.chat.ask(examples.at(0));
        VERIFY_CONTAINS(before, "**3 units** are critically low on water: UNIT-4, UNIT-1 and UNIT-6.");
        VERIFY_CONTAINS(before, "| UNIT-1 | Riverside Clinic | water | 40 | 20 | 2.0 | critical |");

        const QString sent = demo.chat.ask(examples.at(1));
        VERIFY_CONTAINS(sent, "approved and executed");
        VERIFY_CONTAINS(sent, "| quantity | 900 | 400 |");
        VERIFY_CONTAINS(sent, "| quantity | 40 | 540 |");
        QCOMPARE(demo.database.rows("SELECT depot, unit, amount FROM transfers ORDER BY id DESC LIMIT 1"),
                 json(R"([["DEP-1", "UNIT-1", 500]])"));

        VERIFY_CONTAINS(demo.chat.ask(examples.at(0)), "**2 units** are critically low on water: UNIT-4 and UNIT-6.");
        demo.database.run("UPDATE unit_stock SET daily_use = 0");
        QCOMPARE(demo.chat.ask(examples.at(0)), "No unit is critically low on water.");
    }

    void shortagesInOtherWords()
    {
        Demo demo;
        const std::vector<std::pair<const char*, const char*>> cases{
            {"WHICH UNITS ARE CRITICALLY LOW ON WATER", "**3 units** are critically low on water"},
            {"Please show me the units that are running low on Water.", "**4 units** are low on water"},
            {"Which units have critically low water levels?", "**3 units** are critically low on water"},
            {"What units are running out of water", "**4 units** are low on water"},
            {"Which units are low today?", "are low on a supply"},
            {"Which units are out of water?", "I did not understand"},
            {"who's short of fuel?", "**2 units** are low on fuel: UNIT-3 and UNIT-5"},
            {"Is any unit critically low on medical kit right now?",
             "**1 unit** is critically low on medical kits: UNIT-7"},
            {"How many units are critical?", "**6 units** are critically low on a supply"},
            {"Which units are low on coffee?", "I cannot find “coffee” among the supplies"},
            {"Which units are low on water in Saltby?", "I cannot find “water in Saltby”"},
            {"Which units are not low on water?", "I did not understand “are not low on water”"},
            {"Which depots are low on water?", "I did not understand"}};
        for (const auto& [prompt, expected] : cases)
            VERIFY_CONTAINS(demo.chat.ask(prompt), expected);
    }

    void transfersInOtherWords()
    {
        Demo demo;
        demo.chat.outcome = {{"status", "rejected"}};
        const Json expected = json(R"([{"supply": "water", "amount": 1500, "depot": "DEP-2", "unit": "UNIT-3"}])");
        for (const char* prompt :
             {"Send 1,500 water from DEP-2 to UNIT-3", "transfer 1500 WATER to unit-3 from dep-2.",
              "Could you move 1500 cans of water from depot 2 to unit 3, please?",
              "Resupply UNIT-3 with 1500 water from DEP-2", "Propose a transfer of 1500 water from DEP-2 to UNIT-3",
              "send UNIT-3 1500 water from the depot DEP-2",
              "Ship 1500 units of water from Airfield Hangar to Boat Rescue",
              "transfer_supply supply=water amount=1,500 depot=DEP-2 unit=UNIT-3"}) {
            const QString answer = demo.chat.ask(prompt);
            QVERIFY2(demo.chat.proposed == expected, qPrintable(prompt + (": " + answer)));
        }
    }

    void aUnitCanReceiveASupplyThatItNeverHad()
    {
        Demo demo;
        VERIFY_CONTAINS(demo.chat.ask("Send 80 medical kits from DEP-1 to UNIT-8"), "executed");
        QCOMPARE(demo.database.rows("SELECT quantity, days_left, status FROM days_of_supply WHERE unit = 'UNIT-8' AND "
                                    "supply = 'medical kits'"),
                 json(R"([[80, null, "ok"]])"));
    }

    void aDoubtfulTransferMovesNothing()
    {
        Demo demo;
        const std::vector<std::pair<const char*, const char*>> cases{
            {"Send 901 water from DEP-1 to UNIT-1", "Depot has enough stock"},
            {"Send 5 blankets from DEP-2 to UNIT-1", "Depot has enough stock"},
            {"Send 2.5 water from DEP-1 to UNIT-1", "whole number, not 2.5"},
            {"Send -5 water from DEP-1 to UNIT-1", "at least 1, not -5"},
            {"Send 0 water from DEP-1 to UNIT-1", "at least 1, not 0"},
            {"Send 1.000 water from DEP-1 to UNIT-1", "cannot read “1.000”"},
            {"Send 1,5 water from DEP-1 to UNIT-1", "cannot read “1,5”"},
            {"Send 5k water from DEP-1 to UNIT-1", "cannot read “5k”"},
            {"Send 99999999999999999999 water from DEP-1 to UNIT-1", "cannot read"},
            {"Send 1 500 water from DEP-1 to UNIT-1", "cannot find “500 water”"},
            {"Send 500 gallons of water from DEP-1 to UNIT-1", "cannot convert from gallons"},
            {"Send 500 water and 20 fuel from DEP-1 to UNIT-1", "cannot find"},
            {"Send 500 water from DEP-1 to UNIT-1 and UNIT-2", "cannot find “UNIT-1 and UNIT-2”"},
            {"Send 500 water from DEP-1 to UNIT-1 tomorrow", "cannot find"},
            {"Send 500 water from DEP-1 to UNIT-11", "cannot find “UNIT-11” among the units"},
            {"Send 500 water from UNIT-1 to DEP-1", "cannot find “UNIT-1” among the depots"},
            {"Send 500 water to UNIT-1", "I need one depot and one unit"},
            {"Do not send 500 water from DEP-1 to UNIT-1", "I did not understand"},
            {"transfer_supply supply=water amount=5 depot=DEP-1 unit=UNIT-99", "Unit exists"}};
        for (const auto& [prompt, expected] : cases)
            VERIFY_CONTAINS(demo.chat.ask(prompt), expected);
        QCOMPARE(demo.database.value("SELECT count(*) FROM transfers"), Json(4));
    }
};

BELAY_TEST(DemoTest)
#include "demo_test.moc"
