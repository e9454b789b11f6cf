#include "app/tools/catalog/row_tools.h"

#include "app/tools/catalog/read_notes.h"
#include "app/tools/catalog/row_output.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

using namespace arguments;

ToolOutput outputOf(const Rows& rows, const QString& remark)
{
    Json table = tableForModel(rows);
    const bool isCut = table["cut"] == true;
    QStringList notes{isCut ? "There are more rows than these. Filter or aggregate to learn about the rest, or ask "
                              "for fewer columns."
                            : "",
                      remark, stringIn(member(table, "note"))};
    notes.removeAll(QString());
    if (!notes.isEmpty())
        table["note"] = notes.join(' ');
    return {toText(table),
            counted(std::ssize(table["rows"]), "row") + (isCut ? ", cut" : "")
                + (rows.filtered.isEmpty() ? "" : ", under row-level security")};
}

ToolOutput outputOfPlan(const Rows& rows)
{
    Json table = tableForModel(rows);
    Json plan = {{"plan", Json::array()}};
    for (Json& row : table["rows"])
        plan["plan"].push_back(std::move(row.front()));
    if (table["cut"] == true)
        plan["cut"] = true;
    return {toText(plan), "a plan"};
}

} // namespace

ToolOutput queryObjects(Source& source, const QueryObjectsTool& given)
{
    const ObjectQuery query = objectQueryFrom(need(source.describe()), given);
    const Rows rows = need(runQuery(source, query));
    return outputOf(rows, noteOnComparisons(source, rows, comparedIn(query)));
}

ToolOutput runSql(Source& source, const RunSqlTool& given)
{
    static const QRegularExpression explain(R"(\A\s*EXPLAIN(\s+QUERY\s+PLAN)?\s+(?=SELECT|WITH))",
                                            QRegularExpression::CaseInsensitiveOption);
    if (!given.explain.is_null() && !given.explain.is_boolean())
        refuseValue("explain", "true or false", given.explain);
    const qint64 limit =
        std::min<qint64>(positiveNumberIn(given.limit, "limit").value_or(maxRowsForModel), maxRowsForModel);
    const Read read{.sql = QString(given.sql).remove(explain),
                    .maxRows = static_cast<int>(limit),
                    .explain = given.explain == true || given.sql.contains(explain)};
    const Rows rows = need(source.read(read));
    return read.explain ? outputOfPlan(rows) : outputOf(rows, noteOnComparisons(source, rows, rows.compared));
}

} // namespace belay
