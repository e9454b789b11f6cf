#include "models/items/changes_model.h"
#include "models/presentation/cell_wording.h"
#include "tests/support/stage/relay.h"
#include "tests/support/stage/stage.h"

#include <QAbstractItemModelTester>

using namespace belay;
using namespace belay::test;

class ChangesTest : public QObject
{
    Q_OBJECT

    static QStringList linesOf(Stage& stage, const Action& action)
    {
        ChangesModel model(stage.connection());
        const QAbstractItemModelTester tester(&model);
        model.show(action);
        return waitUntil([&] { return model.isLoaded(); }) ? linesOf(model) : QStringList();
    }

    /// With the header first.
    static QStringList linesOf(const ChangesModel& model)
    {
        QStringList lines;
        for (int row = -1; row < model.rowCount(); ++row) {
            QStringList cells;
            for (int column = 0; column < model.columnCount(); ++column)
                cells << (row < 0 ? model.headerData(column, Qt::Horizontal, Qt::DisplayRole)
                                  : model.index(row, column).data())
                             .toString();
            while (cells.last().isEmpty())
                cells.removeLast();
            lines << cells.join('|');
        }
        return lines;
    }

private slots:
    void valuesAreWrittenSoThatTheyCannotBeMistaken_data()
    {
        QTest::addColumn<Json>("cell");
        QTest::addColumn<QString>("shown");
        const auto add = [](const Json& cell, const QString& shown) {
            QTest::newRow(toBytes(cell).constData()) << cell << shown;
        };
        for (const QString text :
             {"NULL", "", "\"\"", "12", "x'00ff'", "set when run", "falls by 1", "the new row of t"})
            add(text, '"' + text + '"');
        add(nullptr, "NULL");
        add(12, "12");
        add(12.0, "12.0");
        add(std::numeric_limits<qint64>::max(), "9223372036854775807");
        add({{"blob", "00ff"}}, "x'00ff'");
        add("two words", "two words");
        add(" a  b ", "␣a␣␣b␣");
        add("a\u00a0b\tc\r\n", "a⟨U+00A0⟩b⟨U+0009⟩c⟨U+000D⟩↵");
        add("a" + QString(QChar(0x202E)) + "b\u200b", "a⟨U+202E⟩b⟨U+200B⟩");
        add("a␣", "a⟨U+2423⟩");
        add("e\u0301", "e⟨U+0301⟩");
        add("倉庫 é", "倉庫 é");
    }

    void valuesAreWrittenSoThatTheyCannotBeMistaken()
    {
        QFETCH(Json, cell);
        QFETCH(QString, shown);
        QCOMPARE(CellWording::brief(cell), shown);
    }

    void longValuesAreShownFromWhereTheyDiffer()
    {
        const Json before = QString(5'000, 'a') + "old";
        const Json after = QString(5'000, 'a') + "new";
        QCOMPARE(CellWording::brief(before, after), "…aaaaaaold");
        QCOMPARE(CellWording::brief(after, before), "…aaaaaanew");
        QCOMPARE(CellWording::whole(after), stringIn(after));
        QCOMPARE(CellWording::kind(after), "Text, 5,003 characters");
    }

    void eachRowTakesOneLineAndDeletionsComeFirst()
    {
        const auto stage = Stage::shop();
        const Action action =
            stage->edit(Json::array({"UPDATE items SET stock = id WHERE id < 3",
                                     "UPDATE items SET name = NULL WHERE id = 2", "DELETE FROM items WHERE id = 9"}));
        QCOMPARE(linesOf(*stage, action),
                 QStringList({"items 1 deleted|name|stock", "Item 9 (9)|Item 9|10", "items 2 updated|stock|name",
                              "Item 1 (1)|10 → 1|Item 1", "Item 2 (2)|10 → 2|Item 2 → NULL"}));
    }

    void aNewRowShowsEveryPartOfItsKey()
    {
        const auto stage = Stage::shop(QString(Stage::shopSql) + R"(
            CREATE TABLE visits (day TEXT, at TEXT DEFAULT CURRENT_TIMESTAMP, PRIMARY KEY (day, at));)");
        VERIFY_CONTAINS(linesOf(*stage, stage->edit("INSERT INTO visits (day) VALUES ('Monday')")).join('\n'),
                        "|Monday");
    }

    void theHeaderIsThatOfTheRowsAtTheTop()
    {
        const auto stage = Stage::shop();
        ChangesModel model(stage->connection());
        model.show(
            stage->edit(Json::array({"DELETE FROM items WHERE id = 9", "UPDATE items SET stock = 0 WHERE id < 3"})));
        QVERIFY(waitUntil([&] { return model.isLoaded(); }));
        model.setTopRow(1);
        QCOMPARE(linesOf(model).first(), "items 1 deleted|name|stock");
        model.setTopRow(2);
        QCOMPARE(linesOf(model).first(), "items 2 updated|stock");
    }

    void indirectRowsAndGeneratedValuesAreMarked()
    {
        const auto stage = Stage::shop(QString(Stage::shopSql) + R"(
            CREATE TABLE log (id INTEGER PRIMARY KEY, item INTEGER, at TEXT DEFAULT CURRENT_TIMESTAMP);
            CREATE TRIGGER logged AFTER DELETE ON items BEGIN INSERT INTO log (item) VALUES (old.id); END;)");
        const Action action = stage->edit("DELETE FROM items WHERE id = 7");
        VERIFY_CONTAINS(linesOf(*stage, action).join('\n'),
                        "Item 7 (7)|Item 7|10\nlog 1 inserted by a trigger or cascade\n7 (new row)\nitem|7\n"
                        "id|set when run like 1\nat|set when run like 2");

        VERIFY_OK(sendTo(stage->connection(), ApproveAction{action.id}));
        QVERIFY(waitUntil([&] { return stage->reread(action.id).status == ActionStatus::Executed; }));
        const QString written = linesOf(*stage, stage->reread(action.id)).join('\n');
        VERIFY_CONTAINS(written, stringIn(stage->database().value("SELECT at FROM log")));
        QVERIFY(!written.contains("set when run"));
    }

    void aNumberThatATriggerMovesIsShownByHowFar_data()
    {
        QTest::addColumn<Json>("before");
        QTest::addColumn<Json>("after");
        QTest::addColumn<QString>("shown");
        const auto add = [](const Json& before, const Json& after, const QString& shown) {
            QTest::newRow(toBytes(Json::array({before, after})).constData()) << before << after << shown;
        };
        add(10, 9, "falls by 1");
        add(999, 1000, "rises by 1");
        add(-3, 8, "rises by 11");
        add(3, -8, "falls by 11");
        add(-3, -8, "falls by 5");
        add(-8, -3, "rises by 5");
        add(0, -1, "falls by 1");
        add(std::numeric_limits<qint64>::min(), std::numeric_limits<qint64>::max(), "rises by 18446744073709551615");
        add("10.00", "12.50", "rises by 2.50");
        add("1", "0.995", "falls by 0.005");
        add("123456789012345678901234567890.01", "123456789012345678901234567890.00", "falls by 0.01");
        add(10.1, 10.1 + 2.2, "rises by 2.2");
        add(1, 1.5, "rises by 0.5");
        add(1e-7, 3e-7, "rises by 0.0000002");
        add(1e20, 3e20, "rises by 200000000000000000000");
        add(nullptr, 4, "4");
        add(4, {{"real", "Inf"}}, "Inf");
        add("4", "NaN", "NaN");
    }

    void aNumberThatATriggerMovesIsShownByHowFar()
    {
        QFETCH(Json, before);
        QFETCH(Json, after);
        const RowChange change{.table = "posts",
                               .before = {{"likes", before}},
                               .after = {{"likes", after}},
                               .columns = {"likes"},
                               .relative = {"likes"}};
        const auto stage = Stage::shop();
        ChangesModel model(stage->connection());
        model.showWholeRow(change, ChangeSet::Previewed);
        QTEST(model.index(1, 1).data().toString().section(" → ", -1), "shown");
        model.showWholeRow(change, ChangeSet::Written);
        VERIFY_CONTAINS(model.index(1, 1).data().toString().section(" → ", -1), CellWording::brief(after));
    }

    void aKeyOfANewRowNamesItsTableUntilItIsWritten()
    {
        const RowChange change{.table = "lines",
                               .op = RowOperation::Insert,
                               .after = {{"order_id", 7}},
                               .columns = {"order_id"},
                               .generated = {"order_id"},
                               .refersToNew = {{"order_id", "orders"}}};
        const auto stage = Stage::shop();
        ChangesModel model(stage->connection());
        model.showWholeRow(change, ChangeSet::Previewed);
        QCOMPARE(model.index(1, 1).data().toString(), "the new row of orders");
        model.showWholeRow(change, ChangeSet::Written);
        QCOMPARE(model.index(1, 1).data().toString(), "7");
    }

    void aLoadThatBreaksOffStartsAgainAndRepeatsNothing()
    {
        const auto stage = Stage::shop(QString(Stage::shopSql).replace("i < 20", "i < 900"));
        Relay relay(stage->connection());
        ChangesModel model(relay);
        const auto cutting = connect(&model, &ChangesModel::modelReset, &relay, [&] {
            if (model.rowCount() > 0)
                relay.cut();
        });
        model.show(stage->edit("UPDATE items SET stock = 0"));
        QVERIFY(waitUntil([&] { return model.error().has_value(); }));
        QVERIFY(!model.isLoaded());

        disconnect(cutting);
        relay.restore();
        QVERIFY(waitUntil([&] { return model.isLoaded(); }));
        QCOMPARE(model.rowCount(), 900);
        QCOMPARE(model.index(899, 0).data(), "Item 900 (900)");
    }
};

BELAY_TEST(ChangesTest)
#include "changes_test.moc"
