#include "app/tools/sheets/import_plan.h"
#include "models/client/importing.h"
#include "tests/sources/databases/backend.h"
#include "tests/support/files.h"
#include "tests/support/zip_archive.h"

#include <QStringEncoder>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto priceTable = R"(
    CREATE TABLE parts (sku TEXT PRIMARY KEY, name VARCHAR(20) NOT NULL, unit_price NUMERIC(8, 2), stock INT DEFAULT 5,
                        since DATE, api_key TEXT);
    INSERT INTO parts VALUES ('007', 'Nut', 1.5, 10, '2025-01-02', 'a'), ('7', 'Bolt', 2, 20, NULL, 'b'),
                             ('A1', 'Größe', 3, 30, '2025-01-02', 'c');)";

constexpr auto cleanPrices = "sku,name,unit_price,since\n007,Nut's,1234.5,2026-04-03\n7,Bolt,2,2026-12-25\n"
                             "A1,Größe,3,2025-01-02\n";

QByteArray workbookOf(const QByteArray& rows)
{
    const std::map<QByteArray, QByteArray> parts{
        {"xl/workbook.xml", "<workbook xmlns:r='r'><sheets><sheet name='Prices' r:id='a'/></sheets></workbook>"},
        {"xl/_rels/workbook.xml.rels",
         "<R><R Id='a' Type='x/worksheet' Target='s.xml'/><R Id='b' Type='x/sharedStrings' Target='/xl/t.xml'/>"
         "<R Id='c' Type='x/styles' Target='f.xml'/></R>"},
        {"xl/t.xml",
         "<sst><si><t>sku</t></si><si><r><rPr/><t>Nut</t></r><r><t>'s</t></r><rPh><t>x</t></rPh></si></sst>"},
        {"xl/f.xml",
         "<s><numFmt numFmtId='164' formatCode='000'/><cellStyleXfs><xf numFmtId='0'/></cellStyleXfs><cellXfs>"
         "<xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='14'/></cellXfs></s>"},
        {"xl/s.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"}};
    return zipOf(parts);
}

QByteArray workbookWithPrice(const QByteArray& price)
{
    const auto text = [](const QByteArray& words) { return "<c t='inlineStr'><is><t>" + words + "</t></is></c>"; };
    return workbookOf("<row r='3'><c t='s'><v>0</v></c>" + text("Name") + text("Unit price") + text("Since") + "</row>"
                      + "<row><c s='1'><v>7</v></c><c t='s'><v>1</v></c>" + price + "<c s='2'><v>46115</v></c></row>"
                      + "<row><c><v>7</v></c>" + text("Bolt") + "<c r='C5'><f>1+1</f><v>2</v></c><c s='2'><v>46381</v>"
                      + "</c></row>");
}

void addSavedForms()
{
    QTest::addColumn<QByteArray>("file");
    const auto row = [](const char* name, const QByteArray& file) { QTest::newRow(name) << file; };
    const QString german = "SKU;Name;Unit Price;Since\r\n007;Nut's;1.234,50 €;03.04.2026\r\n7;Bolt;2,00;25.12.2026\r\n";
    row("clean", cleanPrices);
    row("a mark and no last line end", "\xef\xbb\xbf" + QByteArray(cleanPrices).chopped(1));
    row("tabs and returns", QByteArray(cleanPrices).replace(',', '\t').replace('\n', '\r'));
    row("a title and empty rows",
        "sep=,\nPrices, for April\n,,,\n\n" + QByteArray(cleanPrices).replace("\n", ",\n,,,,\n"));
    row("German", german.toUtf8());
    row("UTF-16", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(german));
    row("Latin-1", QString(cleanPrices).toLatin1());
    row("American",
        "since,sku,name,unit_price,Notes\n4/3/2026,=\"007\",Nut's,\"$1,234.50\",\"two\nlines\"\n"
        "12/25/26 12:00 AM,7, Bolt ,2.0,\n");
    row("months by name",
        "sku,name,unit_price,since\n007,Nut's,1 234.5,3 Apr 2026\n7,Bolt,2,\"December 25th, 2026\"\n");
    row("an exponent", QByteArray(cleanPrices).replace("1234.5", "1.2345E+03"));
    row("a workbook", workbookWithPrice("<c><v>1234.5000000000002</v></c>"));
}

void addFaultyForms()
{
    QTest::addColumn<QByteArray>("file");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* name, const QByteArray& file, const char* message) {
        QTest::newRow(name) << file << message;
    };
    row("either date", "sku,since\n\n007,03/04/2026", R"(Line 3: "03/04/2026" under since could be 2026-04-03 or)");
    row("either number", "sku;unit_price\n007;1,234", "could be 1234 or 1.234.\ndecimal");
    row("dates of both orders", "sku,since\n007,25/12/2026\n7,12/25/2026", "Line 3: \"12/25/2026\" under since is not");
    row("a short year at either end", "sku,since\n007,26-03-15", "is no date");
    row("no such day", "sku,since\n007,2026-02-30", "is no date");
    row("a fraction", "sku,stock\n007,1.5", "is no whole number");
    row("digits that were dropped", "sku,stock\n007,1.2E+11", "is no whole number");
    row("too long", "sku,name\n007," + QByteArray(21, 'x'), "is longer than 20 characters");
    row("a repeated key", "sku,stock\n7,1\n\"0\n7\",1\n7,2", R"(Line 5: sku "7" is on line 2 too.)");
    row("an unknown key", "sku,stock\n07,1", "Line 2: No row of parts has sku \"07\".\ninsert");
    row("no key", "name,stock\nNut,1", "Rows are matched by sku");
    row("a cell too many", "sku,unit_price\n7,2,50", "Line 2: It has 3 cells");
    row("a cell too many before an empty one", "sku,unit_price,stock\n007,1,\n7,2,50,", "Line 3: It has 4 cells");
    row("a stray quote", "sku,name\n007,\"A\" b\n7,9\"\nA1,x", "Line 2: A quotation mark");
    row("a long number cut short", workbookWithPrice("<c><v>1.23456789012346E+18</v></c>"), "under Unit price is no");
    row("a cell too few", "sku,name,stock\n7,Bolt", "Line 2: It has 2 cells");
    row("an open quote", "sku,name\n007,Nut\n7,\"Bolt\nA1,x", "Line 3: A quotation mark");
    row("a hidden column", "api_key\na", "No heading names a field");
    row("nothing new", "sku,unit_price\n007,1.50", "has these values already");
    row("a formula's error", workbookWithPrice("<c t='e'><v>#N/A</v></c>"), "Line 4: \"#N/A\" under Unit price is no");
}

} // namespace

class ImportTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

    static Catalog catalogOf(const Backend& shop)
    {
        SourceConfig config = shop.config;
        config.edits = true;
        return must(Catalog::open({config}, {}, patientLimits));
    }

    static Result<ImportPlan> plan(const Backend& shop, const QByteArray& file, PlanImport request = {})
    {
        request.table = request.table.isEmpty() ? "parts" : request.table;
        request.content = file.toBase64();
        return planImport(catalogOf(shop), request);
    }

    static QString refusal(const ImportPlan& found)
    {
        return found.proposal ? QString() : refusalOf(found, [](const QString& setting) { return setting; }).message;
    }

    /// Runs the import, and gives the plan that undoes it.
    static Plan carryOut(Backend& shop, const QByteArray& file, const PlanImport& request = {})
    {
        const ImportPlan found = must(plan(shop, file, request));
        if (!found.proposal)
            abortTest(refusal(found));
        return shop.carryOut(Fixture::edit(must(decode<QStringList>(found.proposal->params["sql"]))));
    }

    static QString listed(Backend& shop)
    {
        return toText(
                   shop.rows("SELECT sku, name, CAST(unit_price * 100 AS INT), stock, CAST(since AS TEXT) FROM parts "
                             "ORDER BY sku"))
            .remove('"');
    }

private slots:
    void initTestCase_data() { addBackendRows(); }

    void aFileAsPeopleSaveItGivesTheSameRows_data() { addSavedForms(); }

    void aFileAsPeopleSaveItGivesTheSameRows()
    {
        QFETCH(QByteArray, file);
        Backend shop(m_server, priceTable);
        const QString before = listed(shop);
        const Plan undo = carryOut(shop, file);
        QCOMPARE(undo.undoes.size(), 2U);
        QCOMPARE(listed(shop),
                 "[[007,Nut's,123450,10,2026-04-03],[7,Bolt,200,20,2026-12-25],[A1,Größe,300,30,2025-01-02]]");
        shop.carryOut(undo);
        QCOMPARE(listed(shop), before);
    }

    void whatIsWrongOrAmbiguousIsNamedWithItsLine_data() { addFaultyForms(); }

    void whatIsWrongOrAmbiguousIsNamedWithItsLine()
    {
        QFETCH(QByteArray, file);
        QFETCH(QString, message);
        VERIFY_CONTAINS(refusal(must(plan(Backend(m_server, priceTable), file))), message);
    }

    void aPersonCanSayWhatIsMeant()
    {
        Backend shop(m_server, priceTable);
        carryOut(shop, "Part;Count;since;unit_price\nNut;1.000;03/04/2026;9",
                 {.key = {"Part"},
                  .columns = {{"Part", "name"}, {"count", "stock"}, {"unit_price", ""}},
                  .dates = DateOrder::MonthFirst,
                  .decimal = DecimalMark::Comma});
        VERIFY_CONTAINS(listed(shop), "[007,Nut,150,1000,2026-03-04]");
    }

    void newRowsGetTheirDefaultsAndIds()
    {
        Backend shop(m_server,
                     priceTable + QString("CREATE TABLE sheet (id AUTO PRIMARY KEY, word TEXT, ok BOOLEAN);"));
        carryOut(shop, "sku,name,stock\n7,Bolt,\n08,'); DROP TABLE parts,\n9,:x %1,1", {.insert = true});
        VERIFY_CONTAINS(listed(shop), "[08,'); DROP TABLE parts,null,5,null],[7,Bolt,200,null,null],[9,:x %1,null,1,");
        carryOut(shop, "word,ok\na,Yes\na,0", {.table = "sheet", .insert = true});
        carryOut(shop, "id,word\n,c", {.table = "sheet", .insert = true});
        QCOMPARE(toText(shop.rows("SELECT word FROM sheet WHERE ok OR word = 'c' ORDER BY id")), "[[\"a\"],[\"c\"]]");
        VERIFY_CONTAINS(refusal(must(plan(shop, "word,ok\na,1", {.table = "sheet", .key = {"word"}}))),
                        "2 rows have word");
    }

    void manyRowsShareAStatement()
    {
        Backend shop(m_server, priceTable);
        QByteArray first = "sku,name,unit_price,since\n";
        QByteArray second = first;
        for (int index = 100; index < 130; ++index) {
            first += QByteArray::number(index) + ",a,1,\n";
            second += QByteArray::number(index) + ",O'Neil,2.5,2026-04-03\n";
        }
        carryOut(shop, first, {.insert = true});
        QCOMPARE(toText(must(plan(shop, second)).proposal->params).count("UPDATE"), 1);
        QCOMPARE(carryOut(shop, second).undoes.size(), 30U);
        VERIFY_CONTAINS(listed(shop), "[129,O'Neil,250,5,2026-04-03],[7,Bolt,200,20,null]");
    }

    void proseAndLongNumbersArriveAsWritten()
    {
        Backend shop(m_server, "CREATE TABLE parts (sku TEXT PRIMARY KEY, name TEXT)");
        const auto sqlFor = [&shop](const QByteArray& file) {
            const ImportPlan found = must(plan(shop, file, {.insert = true}));
            return found.proposal ? toText(found.proposal->params) : refusal(found);
        };
        const QByteArray prose = "The best of the coffee that we sell in the ";
        VERIFY_CONTAINS(sqlFor("sku,name\n1," + prose + "café"), "the café");
        VERIFY_CONTAINS(sqlFor("sku,name\n1,\xe9 " + prose.repeated(300) + "\x80"), "the €");
        VERIFY_CONTAINS(
            sqlFor(workbookOf("<row><c t='s'><v>0</v></c></row><row><c><v>1234567890123456789</v></c></row>")),
            "'1234567890123456789'");
    }

    void aTimeTakesTheFormOfItsColumn()
    {
        Backend shop(m_server,
                     "CREATE TABLE parts (id INT PRIMARY KEY, at TEXT);"
                     "INSERT INTO parts VALUES (1, '2025-01-02T08:00:00.000'), (2, '2025-01-02T00:00:00.000')");
        QCOMPARE(carryOut(shop, "id,at\n1,25.12.2026 5:30 pm\n2,2.1.2025").undoes.size(), 1U);
        QCOMPARE(shop.rows("SELECT at FROM parts WHERE id = 1")[0][0], Json("2026-12-25T17:30:00.000"));
    }

    void whatIsTooLargeOrNoSheetIsRefused()
    {
        const Backend shop(m_server, priceTable);
        VERIFY_ERROR(plan(shop, QByteArray(maxImportBytes + 1, 'x')), ErrorCode::LimitExceeded, "3,000,000 bytes");
        VERIFY_ERROR(plan(shop, QByteArray("7\n").repeated(50'001)), ErrorCode::LimitExceeded, "50,000 lines");
        VERIFY_ERROR(plan(shop, workbookOf(QByteArray(65 * mebibyte, ' '))), ErrorCode::LimitExceeded, "Unpacked");
        VERIFY_ERROR(plan(shop, workbookOf(QByteArray("<row><c r='XFD'><v>1</v></c></row>").repeated(130))),
                     ErrorCode::LimitExceeded, "Unpacked");
        VERIFY_ERROR(plan(shop, workbookWithPrice("<c>")), ErrorCode::Invalid, "damaged");
        VERIFY_ERROR(plan(shop, workbookWithPrice("").left(200)), ErrorCode::Invalid, "damaged");
        VERIFY_ERROR(plan(shop, {}), ErrorCode::Invalid, "empty");
        VERIFY_ERROR(plan(shop, "sku\n\xe9", {.encoding = "UTF-8"}), ErrorCode::Invalid, "no text");
    }
};

BELAY_TEST(ImportTest)
#include "import_test.moc"
