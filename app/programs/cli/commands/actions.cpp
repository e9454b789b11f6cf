#include "app/programs/cli/dialogue/card_output.h"
#include "app/programs/cli/dialogue/listing.h"
#include "app/programs/cli/text/card.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/csv.h"
#include "models/presentation/team_wording.h"

namespace belay {
namespace {

std::optional<Json> readParams(Invocation& invocation)
{
    if (!invocation.arguments().has("params"))
        return Json::object();
    const Result<Json> params = parseJson(invocation.arguments().value("params").toUtf8());
    if (params && params->is_object())
        return *params;
    invocation.failUsage(QString(R"(--params must be a JSON object, quoted for the shell: '{"amount": 5}'. %1)")
                             .arg(params ? QString() : sentence(params.error().message))
                             .trimmed());
    return std::nullopt;
}

Line needsMark(const Action& action)
{
    const QString needs = TeamWording::needs(action);
    return {needs.isEmpty() ? needs : '(' + needs + (isMine(action) ? ", such as you) " : ") "), Style::Attention};
}

Lines actionCells(const Action& action, bool sharesRows)
{
    const bool isNamed = action.action != "edit_rows" && action.undoes.isEmpty();
    return {action.id.text,
            statusOf(action),
            isNamed ? action.action : shortened(action.computedTitle, 44),
            CardWording::authors(action.proposedBy, action.editedBy),
            action.approvals.size() > 1 && action.status == ActionStatus::Executed ? TeamWording::approvers(action)
                                                                                   : action.decidedBy(),
            Line(localTime(action.createdAt), Style::Muted),
            needsMark(action) + Line(sharesRows ? "(shares rows) " : "", Style::Attention) + action.summary};
}

QString whyNoActions(const ListActions& query)
{
    if (query.mine)
        return "Nothing waits for you.";
    return query.statuses.empty() ? "Nothing has been proposed yet." : "No action has that status.";
}

void listActions(Invocation& invocation)
{
    ListActions query{.mine = invocation.arguments().has("mine")};
    if (query.mine)
        query.statuses = {ActionStatus::Proposed};
    for (const QString& name : invocation.arguments().value("status").split(',', Qt::SkipEmptyParts)) {
        const std::optional<ActionStatus> status = enumNamed<ActionStatus>(name.trimmed());
        if (!status) {
            return invocation.failUsage(
                QString("--status cannot be \"%1\". %2").arg(name, suggestion(name, allNames<ActionStatus>())));
        }
        query.statuses.push_back(*status);
    }
    if (!readPaging(invocation, query) || !invocation.openConnection())
        return;
    const QStringList titles{"ID", "STATUS", "ACTION", "BY", "DECIDED BY", "PROPOSED", "CHANGES"};
    if (invocation.arguments().has("search")) {
        if (query.mine)
            return invocation.failUsage("--mine does not go with --search.");
        return printList(
            invocation, SearchActions{invocation.arguments().value("search"), query.statuses, query.after, query.limit},
            Listing<Action>{.titles = titles,
                            .cells = [](const Action& action) { return actionCells(action, false); },
                            .whenEmpty = "No action holds those words."});
    }
    if (invocation.wantsJson()) {
        return actionsAsJson(invocation.connection(), query, &invocation,
                             invocation.then<Json>([&invocation](const Json& page) { invocation.finish(page); }));
    }
    findOverlaps(invocation, {}, [&invocation, query, titles](const std::vector<Overlap>& overlaps) {
        std::set<ActionId> sharing;
        for (const Overlap& overlap : overlaps)
            sharing.insert(overlap.id);
        printList(
            invocation, query,
            Listing<Action>{
                .titles = titles,
                .cells = [sharing](const Action& action) { return actionCells(action, sharing.contains(action.id)); },
                .whenEmpty = whyNoActions(query)});
    });
}

/// All of them, or with --unusual those that fit no pattern.
void withRowsOfAction(Invocation& invocation, const std::function<void(const RowChanges&, ChangeSet)>& use)
{
    if (!invocation.openConnection())
        return;
    invocation.query(GetAction{namedAction(invocation)}, [&invocation, use](const Action& action) {
        ListChanges query = changesOf(action);
        query.unusual = invocation.arguments().has("unusual");
        queryAll(invocation.connection(), query, &invocation,
                 invocation.then<RowChanges>([use, set = query.set](const RowChanges& rows) { use(rows, set); }));
    });
}

void exportAction(Invocation& invocation)
{
    withRowsOfAction(invocation, [&invocation](const RowChanges& rows, ChangeSet set) {
        keepOutputPrivate();
        if (!invocation.wantsJson())
            invocation.console().printData(csvOf(rows, set));
        invocation.finish({{"changes", encode(rows)}});
    });
}

void showAction(Invocation& invocation)
{
    if (invocation.arguments().has("unusual")) {
        return withRowsOfAction(invocation, [&invocation](const RowChanges& rows, ChangeSet set) {
            invocation.console().printLines(rows.empty() ? Lines{Line("No row is unusual.")}
                                                         : renderDiff(rows, set, Detail::Full).lines);
            invocation.finish({{"changes", encode(rows)}});
        });
    }
    if (invocation.openConnection()) {
        invocation.query(GetAction{namedAction(invocation)},
                         [&invocation](const Action& action) { finishWithCard(invocation, action, Detail::Full); });
    }
}

template<class C>
void putForward(Invocation& invocation, const C& command)
{
    if (!invocation.openConnection())
        return;
    invocation.console().setProgress("Previewing the change");
    invocation.send(command, [&invocation](const Action& action) { finishWithProposal(invocation, action); });
}

void proposeAction(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    if (const std::optional<Json> params = readParams(invocation))
        putForward(
            invocation,
            ProposeAction{arguments.operands.front(), *params, arguments.value("reason"), arguments.value("title")});
}

void excludeRows(Invocation& invocation)
{
    const Result<Json> given = parseJson(invocation.arguments().value("exclude").toUtf8());
    const Result<std::vector<RowName>> rows = given ? decode<std::vector<RowName>>(*given) : given.error();
    if (rows && !rows->empty())
        return putForward(invocation, EditAction{.id = namedAction(invocation), .exclude = *rows});
    invocation.failUsage(
        R"(--exclude must be a JSON list of rows, quoted for the shell: '[{"table": "film", "key": {"film_id": 7}}]'.)");
}

void editAction(Invocation& invocation)
{
    const bool hasParams = invocation.arguments().has("params");
    if (invocation.arguments().has("exclude"))
        return hasParams ? invocation.failUsage("Give --params or --exclude, not both.") : excludeRows(invocation);
    if (!hasParams)
        return invocation.failUsage("--params is missing. To leave rows out, give --exclude instead.");
    if (const std::optional<Json> params = readParams(invocation))
        putForward(invocation, EditAction{namedAction(invocation), *params});
}

void undoAction(Invocation& invocation)
{
    putForward(invocation, UndoAction{namedAction(invocation), invocation.arguments().value("reason")});
}

} // namespace

Verbs actionsVerbs()
{
    return {
        {.name = "actions list",
         .summary = "List proposals and what became of them, newest first",
         .options =
             withPaging({{"status", "STATUS", "Only these, as in proposed or stale,failed"},
                         {"mine", "", "Only the cards that you can approve now"},
                         {"search", "WORDS", "Only those that hold them all: in a title, a name, a comment, …"}}),
         .run = listActions},
        {.name = "actions show",
         .operands = {"ID"},
         .summary = "Show an action with all of its rows",
         .options = {{"unusual", "", "Only the rows that fit no pattern"}},
         .run = showAction},
        {.name = "actions export",
         .operands = {"ID"},
         .summary = "Print an action's rows as CSV",
         .options = {{"unusual", "", "Only the rows that fit no pattern"}},
         .run = exportAction},
        {.name = "actions propose",
         .operands = {"NAME"},
         .summary = "Preview an action and leave it for a decision",
         .options = {{"params", "JSON", R"(Its parameters, as in '{"amount": 5}')"},
                     {"reason", "TEXT", "Why, for whoever decides"},
                     {"title", "TEXT", "What to call it"}},
         .run = proposeAction},
        {.name = "actions edit",
         .operands = {"ID"},
         .summary = "Replace a proposal with one that has other parameters or fewer rows",
         .options = {{"params", "JSON", "The parameters to change; the others keep their values"},
                     {"exclude", "JSON", R"(Rows to leave out, as in '[{"table": "film", "key": {"film_id": 7}}]')"}},
         .run = editAction},
        {.name = "actions undo",
         .operands = {"ID"},
         .summary = "Propose to put back what an executed action wrote",
         .options = {{"reason", "TEXT", "Why, for whoever decides"}},
         .run = undoAction,
         .details = "It is refused, naming the row, if later work would be lost."},
    };
}

} // namespace belay
