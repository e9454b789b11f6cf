#include "tests/support/files.h"
#include "tests/support/serving/served_rig.h"
#include "tests/views/boards/board_driver.h"
#include "views/theme/theme.h"

#include <QApplication>
#include <QDropEvent>
#include <QLineEdit>
#include <QListView>
#include <QMimeData>

using namespace belay;
using namespace belay::test;

/// Changing data by hand: cells, spreadsheets and exports.
class DataTest : public QObject
{
    Q_OBJECT

    static void addPeople(const Rig& rig)
    {
        Database(rig.shopPath())
            .run("CREATE TABLE buyers (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT);"
                 "CREATE TABLE calls (id INTEGER PRIMARY KEY, buyer INT REFERENCES buyers);"
                 "INSERT INTO buyers VALUES (1, 'Ada', 'Byron'), (2, 'Ada', 'King'), (3, '=Bo', 'King');"
                 "INSERT INTO calls VALUES (5, 2)");
    }

    static void open(BoardDriver& window, const QString& table, int rows)
    {
        window.window().resize(1280, 800);
        window.press("goToData");
        window.clickRow("types", QRegularExpression(table));
        VERIFY_SHOWS(window, "typeTitle", table);
        QVERIFY(waitUntil([&] { return window.rows("objects").size() == rows; }));
    }

    static void type(BoardDriver& window, const char* name, int row, int column, const QString& text)
    {
        auto& table = window.find<QAbstractItemView>(name);
        const QModelIndex cell = table.model()->index(row, column);
        table.setFocus();
        table.setCurrentIndex(cell);
        QTest::keyClick(&table, Qt::Key_F2);
        auto* editor = qobject_cast<QLineEdit*>(table.indexWidget(cell));
        QVERIFY(editor);
        editor->selectAll();
        QTest::keyClicks(editor, text);
        QTest::keyClick(editor, Qt::Key_Return);
        QVERIFY(waitUntil([&] { return cell.data().toString().contains(text); }));
    }

    static Action onlyCard(Rig& rig)
    {
        if (!waitUntil([&] { return !rig.get(ListActions{}).items.empty(); }))
            abortTest("Nothing was proposed.");
        return rig.get(ListActions{}).items.front();
    }

private slots:
    void tablesComeBeforeViewsAndAreFoundByName()
    {
        Rig rig;
        addPeople(rig);
        rig.shop().run("CREATE VIEW all_calls AS SELECT * FROM calls");
        rig.start();
        BoardDriver window(rig.connection());
        window.press("goToData");
        VERIFY_SHOWS(window, "typeTitle", "buyers");
        QCOMPARE(window.rows("types").back(), "all_calls");
        window.fill("typeSearch", "CALL");
        QVERIFY(window.find<QListView>("types").isRowHidden(1));
        window.key(Qt::Key_Return);
        QCOMPARE(window.text("typeTitle"), "calls");
    }

    void aRefusedEditNamesTheRowAndNoStatement()
    {
        Rig rig;
        addPeople(rig);
        rig.start();
        BoardDriver window(rig.connection());
        open(window, "buyers", 3);
        type(window, "objects", 0, 2, "Lovelace");
        window.clickRow("objects", 1);
        window.press("deleteRow");
        window.press("proposeEdits");
        VERIFY_SHOWS(window, "editRefusal", "calls");
        QVERIFY(!window.text("editRefusal").contains("Statement"));
    }

    void editsInSeveralTablesAreOneCard()
    {
        Rig rig;
        addPeople(rig);
        rig.start();
        BoardDriver window(rig.connection());
        open(window, "buyers", 3);
        type(window, "objects", 0, 2, "O'Hara");
        window.clickRow("objects", 2);
        window.press("deleteRow");
        window.press("addRow");
        type(window, "newRows", 0, 1, "Cy");
        window.photograph("data-edits");
        open(window, "stock", 3);
        type(window, "objects", 1, 1, "7");
        VERIFY_SHOWS(window, "editCount", "4 rows");
        window.press("proposeEdits");
        const Action card = onlyCard(rig);
        QCOMPARE(card.changeCount, 4);
        QCOMPARE(rig.quantityOf("nuts"), 100);
        must(rig.send(ApproveAction{card.id}));
        QVERIFY(waitUntil([&] { return rig.get(GetAction{card.id}).status == ActionStatus::Executed; }));
        QCOMPARE(rig.quantityOf("nuts"), 7);
        QCOMPARE(Database(rig.shopPath()).value("SELECT group_concat(first_name || ifnull(last_name, '')) FROM buyers"),
                 Json("AdaO'Hara,AdaKing,Cy"));
    }

    void aCellsEditorCoversItsOldText()
    {
        Rig rig;
        addPeople(rig);
        rig.start();
        BoardDriver window(rig.connection());
        open(window, "buyers", 3);
        auto& table = window.find<QAbstractItemView>("objects");
        table.setFocus();
        table.setCurrentIndex(table.model()->index(0, 2));
        QTest::keyClick(&table, Qt::Key_F2);
        auto* editor = qobject_cast<QLineEdit*>(table.indexWidget(table.currentIndex()));
        QVERIFY(editor);
        editor->clear();
        const QImage seen = table.viewport()->grab(editor->geometry().adjusted(space::m, 0, -space::m, 0)).toImage();
        QVERIFY(!seen.isNull());
        for (int x = 0; x < seen.width(); ++x)
            QCOMPARE(seen.pixelColor(x, seen.height() / 2), colorOf(Tone::Surface));
    }

    void aNullThatIsOnlyOpenedStaysNull()
    {
        Rig rig;
        addPeople(rig);
        Database(rig.shopPath()).run("UPDATE buyers SET last_name = NULL");
        rig.start();
        BoardDriver window(rig.connection());
        open(window, "buyers", 3);
        type(window, "objects", 0, 2, "NULL");
        type(window, "objects", 1, 2, "King");
        window.press("proposeEdits");
        QCOMPARE(onlyCard(rig).changeCount, 1);
    }

    void wordsMatchAcrossColumnsAndKeysHaveNames()
    {
        Rig rig;
        addPeople(rig);
        rig.start();
        BoardDriver window(rig.connection());
        open(window, "calls", 1);
        QCOMPARE(window.rows("objects"), QStringList{"5 | 2  Ada King"});
        open(window, "buyers", 3);
        window.fill("objectFilter", "king  ada");
        QVERIFY(waitUntil([&] { return window.rows("objects") == QStringList{"2 | Ada | King"}; }));
        window.fill("objectFilter", "king");
        QVERIFY(waitUntil([&] { return window.rows("objects").size() == 2; }));
        window.press("exportObjects");
        window.saveTo(rig.folder() + "/out.csv");
        QVERIFY(waitUntil([&] { return QFile::exists(rig.folder() + "/out.csv"); }));
        VERIFY_CONTAINS(QString(readFile(rig.folder() + "/out.csv")).remove('"'), "2,Ada,King\r\n3,'=Bo,King");
    }

    void aDroppedSpreadsheetIsCorrectedAndProposed()
    {
        Rig rig;
        rig.start();
        writeFile(rig.folder() + "/count.csv", "Item;On hand\nnuts;1.000\nwashers;3\n");
        BoardDriver window(rig.connection());
        open(window, "stock", 3);
        QMimeData file;
        file.setUrls({QUrl::fromLocalFile(rig.folder() + "/count.csv")});
        QDragEnterEvent entry({}, Qt::CopyAction, &file, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &file, Qt::LeftButton, {});
        QDropEvent move({}, Qt::MoveAction, &file, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(&window.find("dataPage"), &entry);
        QApplication::sendEvent(&window.find("dataPage"), &move);
        QVERIFY(!move.isAccepted() && !window.shown("importDialog"));
        QApplication::sendEvent(&window.find("dataPage"), &entry);
        QApplication::sendEvent(&window.find("dataPage"), &drop);
        VERIFY_SHOWS(window, "importProblems", "Line 3: No row of stock");
        window.choose("importColumn:On hand", "quantity");
        VERIFY_SHOWS(window, "importProblems", "could be 1 or 1000");
        window.photograph("import");
        QVERIFY(!window.canPress("confirm"));
        window.choose("importDecimal", "comma");
        QTest::keyClick(&window.find("importInsert"), Qt::Key_Space);
        VERIFY_SHOWS(window, "importSummary", "1 to update, 1 to add");
        window.press("confirm");
        QCOMPARE(onlyCard(rig).title, "Import count.csv into stock");
        QCOMPARE(onlyCard(rig).changeCount, 2);
        const QString reason = rig.get(GetAction{onlyCard(rig).id}).reason;
        VERIFY_CONTAINS(reason, "The file has 2 rows.");
        QVERIFY(!reason.contains("change nothing"));
    }
};

BELAY_TEST(DataTest)
#include "data_test.moc"
