#include "app/programs/cli/dialogue/card_output.h"
#include "models/client/importing.h"

namespace belay {
namespace {

QString optionThatSettles(const QString& setting)
{
    const QMap<QString, QString> advice{
        {"dates", "Say which comes first with --dates dmy or --dates mdy."},
        {"decimal", "Say which mark is the decimal one with --decimal point or --decimal comma."},
        {"insert", "To add such rows, give --insert."},
        {"key", "Name a column that tells rows apart with --key."},
        {"sheet", "Choose one with --sheet."},
        {"columns", "Match a column with --map HEADING=FIELD, or leave it out with --map HEADING=."}};
    return advice.value(setting);
}

void importFile(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    if (!arguments.has("table"))
        return invocation.failUsage("Name the table with --table.");
    Result<PlanImport> request = importOfFile(arguments.operands.front());
    if (!request)
        return invocation.fail(request.error());
    request->source = arguments.value("source");
    request->table = arguments.value("table");
    request->key = arguments.values("key");
    request->insert = arguments.has("insert");
    request->sheet = arguments.value("sheet");
    request->encoding = arguments.value("encoding");
    for (const QString& pair : arguments.values("map")) {
        if (!pair.contains('='))
            return invocation.failUsage("--map takes HEADING=FIELD, or HEADING= to leave a column out.");
        request->columns[pair.section('=', 0, -2).toStdString()] = pair.section('=', -1);
    }
    if (!invocation.readChoice("dates", request->dates) || !invocation.readChoice("decimal", request->decimal)
        || !invocation.openConnection())
        return;
    invocation.console().setProgress("Reading the file");
    invocation.query(*request, [&invocation](const ImportPlan& plan) {
        if (!plan.proposal)
            return invocation.fail(refusalOf(plan, optionThatSettles));
        invocation.send(*plan.proposal,
                        [&invocation](const Action& action) { finishWithProposal(invocation, action); });
    });
}

} // namespace

Verbs importVerbs()
{
    return {{.name = "import",
             .operands = {"FILE"},
             .summary = "Propose the rows of a CSV, TSV or xlsx file",
             .options = {{"table", "TABLE", "The table to change"},
                         {"key", "COLUMN", "What to match rows by, instead of the primary key", true},
                         {"insert", {}, "Also add the rows that the table lacks"},
                         {"source", "NAME", "The source, if there are several"},
                         {"map", "HEADING=FIELD", "The field for a column; with none, it is left out", true},
                         {"dates", "ORDER", "dmy or mdy, where the file leaves it open"},
                         {"decimal", "MARK", "point or comma, where the file leaves it open"},
                         {"sheet", "NAME", "The sheet of a workbook"},
                         {"encoding", "NAME", "Such as windows-1252, if the wrong one is detected"}},
             .run = importFile,
             .details = "The result is an ordinary card. If any line is wrong or ambiguous, it is named and nothing "
                        "is proposed."}};
}

} // namespace belay
