#include "app/tools/sheets/import_plan.h"
#include "app/tools/sheets/spellings.h"
#include "tests/fuzz/targets/shop.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/support/zip_archive.h"

#include <QRegularExpression>

namespace belay::test {
namespace {

/// No cell may become SQL: what Belay writes from a file compiles, and changes only the rows that the plan counts.
bool fuzzImport(const QByteArray& bytes)
{
    static const Catalog catalog = shopCatalog();
    const Result<ImportPlan> plan = planImport(
        catalog, {.table = "parts", .file = "parts", .content = QString::fromLatin1(bytes.toBase64()), .insert = true});
    if (!plan || !plan->proposal)
        return false;
    require(plan->problemCount == 0, "A file with problems is proposed.");
    const Result<Proposal> card = catalog.propose(plan->proposal->action, plan->proposal->params);
    requireShopUnchanged();
    if (!card) {
        static const QRegularExpression badSql("syntax error|unrecognized token|no such column");
        require(!card.error().message.contains(badSql), "The SQL of an import does not compile.");
        return false;
    }
    const RowChanges& changes = card->preview.changes;
    require(std::ssize(changes) <= plan->updates + plan->inserts, "An import changes more rows than it says.");
    for (const RowChange& change : changes)
        require(change.table == "parts" && change.op != RowOperation::Delete, "An import does more than write rows.");
    return true;
}

/// The input is a workbook's parts, one a line, since a fuzzer would hardly get past an archive's checksums.
bool fuzzWorkbook(const QByteArray& bytes)
{
    const QByteArrayList lines = bytes.split('\n');
    std::map<QByteArray, QByteArray> parts;
    for (const char* name : {"xl/_rels/workbook.xml.rels", "xl/workbook.xml", "xl/strings", "xl/styles", "xl/sheet"})
        parts.emplace(name, lines.value(std::ssize(parts)));
    return fuzzImport(zipOf(parts));
}

bool fuzzNumber(const QByteArray& bytes)
{
    static const QRegularExpression plain(R"(\A-?(0|[1-9]\d*)(\.\d*[1-9])?\z)");
    bool isNumber = false;
    for (const DecimalMark mark : {DecimalMark::Point, DecimalMark::Comma}) {
        if (const std::optional<QString> number = sheets::plainNumber(QString::fromUtf8(bytes).trimmed(), mark)) {
            require(number->contains(plain), "A number is not plain.");
            require(sheets::plainNumber(*number, DecimalMark::Point) == number, "A number changes when read again.");
            isNumber = true;
        }
    }
    return isNumber;
}

bool fuzzDate(const QByteArray& bytes)
{
    static const QRegularExpression iso(R"(\A\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d[-+.:Z\d]*)?\z)");
    bool isDate = false;
    for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst}) {
        if (const std::optional<QString> time = sheets::isoTime(QString::fromUtf8(bytes).trimmed(), order)) {
            require(time->contains(iso), "A date is not in ISO form.");
            require(sheets::isoTime(*time, order) == time, "A date changes when it is read again.");
            isDate = true;
        }
    }
    return isDate;
}

} // namespace

FuzzTargets sheetTargets()
{
    return {{"csv", fuzzImport}, {"xlsx", fuzzWorkbook}, {"number", fuzzNumber}, {"date", fuzzDate}};
}

} // namespace belay::test
