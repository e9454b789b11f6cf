#include "app/engine/rules/reports.h"

#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/limits.h"

namespace belay::rules {
namespace {

Json onlyColumns(const Json& row, const QStringList& columns)
{
    if (row.is_null())
        return row;
    Json cells = Json::object();
    for (const QString& column : columns)
        cells[column.toStdString()] = cellAt(row, column);
    return cells;
}

/// The rows of a `Trial` are there to be checked by the model, so they come with their names.
enum class ReportedRows { Trial, Previewed, Written };

Json rowsForModel(const RowChanges& changes, ReportedRows kind)
{
    constexpr qsizetype maxBytes = 32 * kibibyte;
    Json rows = Json::array();
    qsizetype bytes = 0;
    for (const RowChange& whole : changes) {
        const RowChange change = withoutHiddenColumns(whole);
        const QStringList changed = changedColumns(change);
        Json row = {{"table", change.table},
                    {"op", nameOf(change.op)},
                    {"key", change.key},
                    {"before", onlyColumns(change.before, changed)},
                    {"after", onlyColumns(change.after, changed)}};
        if (kind == ReportedRows::Trial && !change.label.isEmpty())
            row["label"] = change.label;
        if (change.indirect)
            row["indirect"] = true;
        // A model would otherwise go on to use the id that a preview happened to get.
        if (kind != ReportedRows::Written && !change.generated.isEmpty())
            row["set_when_run"] = encode(change.generated);
        bytes += toBytes(row).size();
        if (std::ssize(rows) == rowsInReport || bytes > maxBytes)
            break;
        rows.push_back(std::move(row));
    }
    return rows;
}

void addDiscussion(Json& report, const Action& action)
{
    for (const CardEdit& edit : action.edits)
        report["edits"].push_back(edit.by + ' ' + edit.what);
    for (const Comment& comment : action.comments) {
        if (comment.kind == Comment::Kind::Approval)
            report["approval_notes"].push_back({{"by", comment.by}, {"text", comment.text}});
        else if (comment.kind == Comment::Kind::Answer)
            report.erase("questions");
        else if (comment.kind == Comment::Kind::Question && action.status == ActionStatus::Proposed)
            report["questions"].push_back({{"by", comment.by}, {"text", comment.text}});
    }
    if (report.contains("questions") && !action.guestOwner.isEmpty())
        report["note"] = "A person asks before deciding. Answer with comment_action, or replace or withdraw the card.";
}

} // namespace

Json reportForModel(const ActionRecord& record, const RowChanges& changes)
{
    const Action& action = record.action;
    const ReportedRows kind = action.status == ActionStatus::Executed ? ReportedRows::Written
        : action.status == ActionStatus::Proposed                     ? ReportedRows::Trial
                                                                      : ReportedRows::Previewed;
    Json report = {{"id", action.id.text},
                   {"status", nameOf(action.status)},
                   {"action", action.action},
                   {"params", action.params},
                   {"summary", action.summary},
                   {"note", action.note},
                   {"edited", record.edited},
                   {"decided_by", action.decidedBy()},
                   {"changes", rowsForModel(changes, kind)},
                   {"change_count", action.changeCount}};
    if (!action.replacedBy.isEmpty())
        report["replaced_by"] = action.replacedBy.text;
    if (!action.undoneBy.isEmpty())
        report["undone_by"] = action.undoneBy.text;
    if (action.leftOut > 0)
        report["rows_left_out"] = action.leftOut;
    if (kind == ReportedRows::Trial && !std::ranges::all_of(changes, &QStringList::isEmpty, &RowChange::generated))
        report["about_set_when_run"] = "Those columns hold only a trial's values. The real ids and times will differ.";
    addDiscussion(report, action);
    // The model wrote the text itself, and two copies of the file would only fill its context.
    if (traitsOf(action.kind).writesFile) {
        report.erase("changes");
        if (!record.edited)
            report.erase("params");
    }
    return report;
}

Json reportForModel(const ReviewedProposal& proposal)
{
    const RowSet& rows = proposal.rows;
    Json report = {{"action", proposal.action},
                   {"summary", rows.summary},
                   {"changes", rowsForModel(rows.changes, ReportedRows::Trial)},
                   {"change_count", rows.count}};
    if (!proposal.preview.whyIrreversible.isEmpty())
        report["cannot_be_undone"] = proposal.preview.whyIrreversible;
    return report;
}

QString verdictFirst(const Json& report)
{
    const QStringList first{"status", "id", "change_count", "edited", "replaced_by", "summary", "note"};
    const QStringList last{"result", "output", "changes", "params"};
    QStringList keys = first;
    for (const auto& item : report.items()) {
        if (const QString key = exactText(item.key()); !first.contains(key) && !last.contains(key))
            keys << key;
    }
    QStringList members;
    for (const QString& key : keys + last) {
        if (const auto value = report.find(key.toStdString()); value != report.end())
            members << toText(key) + ':' + toText(*value);
    }
    return '{' + members.join(',') + '}';
}

bool isVisibleTo(const Action& action, const SessionId& session, const QString& guestOwner)
{
    return action.sessionId == session || (!guestOwner.isEmpty() && ownerOf(action) == guestOwner);
}

} // namespace belay::rules
