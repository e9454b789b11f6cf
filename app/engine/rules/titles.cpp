#include "app/engine/rules/titles.h"

#include "app/engine/rules/verdicts.h"
#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/records/action_title.h"

namespace belay::rules {
namespace {

constexpr qsizetype longestTitle = 120;

QString fewOf(const QStringList& names, const char* noun)
{
    return names.size() > 2 ? counted(names.size(), noun) : names.join(" and ");
}

/// "customer 184", or "341 rows of film". A long text in a title would let a row speak with Belay's voice.
QString rowsNamedBy(const RowGist& gist)
{
    const QString key = gist.rows == 1 && gist.first.op != RowOperation::Insert ? keyText(gist.first.key) : QString();
    if (!key.isEmpty() && key.size() <= 40)
        return gist.first.table + ' ' + key;
    return counted(gist.rows, "row") + " of " + fewOf(gist.tables, "table");
}

QString titleOfSql(const RowGist& gist)
{
    const QString rows = rowsNamedBy(gist);
    if (gist.hasOneOperation && gist.first.op == RowOperation::Insert)
        return QString("Add %1 to %2").arg(counted(gist.rows, "row"), fewOf(gist.tables, "table"));
    if (gist.hasOneOperation && gist.first.op == RowOperation::Delete)
        return "Delete " + rows;
    if (!gist.hasOneOperation || gist.tables.size() > 1 || gist.columns.isEmpty())
        return "Change " + rows;
    const Json& value = cellAt(gist.first.after, gist.columns.front());
    const QString text = cellText(value);
    if (gist.columns.size() > 1 || !gist.setsOneValue || text.size() > 24)
        return QString("Change %1 in %2").arg(fewOf(gist.columns, "column"), rows);
    bool isNumber = false;
    text.toDouble(&isNumber);
    return QString("Set %1 to %2 in %3")
        .arg(gist.columns.front(), value.is_string() && !isNumber ? '"' + text + '"' : text, rows);
}

QString computedTitleOf(const State& state, const Action& action, const ReviewedProposal& proposal)
{
    if (!proposal.preview.title.trimmed().isEmpty())
        return proposal.preview.title;
    if (const ActionRecord* undone = action.undoes.isEmpty() ? nullptr : state.find(action.undoes)) {
        const Action& original = undone->action;
        const QString title = original.computedTitle.isEmpty() ? cardTitle(original) : original.computedTitle;
        return title.startsWith("Undo: ") ? "Redo: " + title.mid(6)
                                          : "Undo: " + (title.startsWith("Redo: ") ? title.mid(6) : title);
    }
    QString name = nameOfTool(action);
    if (!traitsOf(action.kind).hasRows || proposal.rows.count == 0)
        return name;
    const RowGist& gist = proposal.rows.gist;
    if (isSql(action))
        return titleOfSql(gist);
    return gist.hasOneOperation && gist.first.op == RowOperation::Insert ? name : name + ": " + rowsNamedBy(gist);
}

QString asTitle(const QString& text)
{
    return shortened(startOf(text, 1'000).simplified(), longestTitle);
}

} // namespace

void giveTitles(const State& state, Action& action, const ReviewedProposal& proposal)
{
    action.computedTitle = asTitle(computedTitleOf(state, action, proposal));
    action.title = asTitle(action.title);
    action.titleBy = action.title.isEmpty() ? QString() : action.proposedBy;
    if (action.title.isEmpty())
        action.title = action.computedTitle;
}

} // namespace belay::rules
