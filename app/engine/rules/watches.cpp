#include "app/engine/rules/watches.h"

#include "app/engine/rules/automations.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <QSet>

namespace belay::rules {
namespace {

// The rest stay new, for the next run.
constexpr std::size_t maxRowsForRun = 100;
constexpr qsizetype maxBytesForRun = 64 * kibibyte;

using RowKeys = QSet<QString>;

QString keyOfRow(const Json& row)
{
    return digestOf(toBytes(row.front())).left(20);
}

RowKeys keysOfRows(const WidgetData& data)
{
    RowKeys keys;
    for (const Json& row : data.rows)
        keys << keyOfRow(row);
    return keys;
}

QString digestOfWatch(const WatchQuery& watch)
{
    return digestOf(toBytes(Json::array({watch.source, watch.sql})));
}

void noteFailedRead(Draft& draft, const QString& name, const Error& error)
{
    const QString problem = "Its watch cannot be read. " + shortened(error.message, 500);
    // A database that is away comes back by itself, and the rows are then still new.
    const bool counts = error.code != ErrorCode::Unavailable;
    if (!counts && draft.records().automation(name).readProblem == problem)
        return;
    AutomationRecord& record = draft.records().editAutomation(name);
    record.readProblem = problem;
    if (counts && ++record.failedReads >= failuresBeforePause)
        pauseAutomation(draft, name, problem);
}

/// Forgets the rows that have left, and marks those that one of its own changes has just brought.
void followRows(AutomationRecord& record, const WatchRead& input)
{
    const RowKeys present = keysOfRows(*input.rows);
    const auto hasLeft = [&present](const QString& key) { return !present.contains(key); };
    record.seen.removeIf(hasLeft);
    // During a run, this reading may be from before a change that has been reported already.
    if (input.before || record.runs.empty())
        record.own.removeIf(hasLeft);
    if (input.before) {
        record.own << (present - keysOfRows(*input.before)).values();
        record.own.sort();
        record.own.removeDuplicates();
    }
}

/// Starts a run if somebody else has brought a row. The automation's own rows then go along, after those.
void fireForNewRows(Draft& draft, const AutomationPlan& plan, const WidgetData& data)
{
    const AutomationRecord& record = draft.records().automation(plan.name);
    const RowKeys seen(record.seen.begin(), record.seen.end());
    const RowKeys own(record.own.begin(), record.own.end());
    // Rows that share a first column are one piece of news, and go together.
    std::vector<QString> order;
    std::map<QString, std::vector<const Json*>> fresh;
    for (const Json& row : data.rows) {
        const QString key = keyOfRow(row);
        if (seen.contains(key))
            continue;
        if (!fresh.contains(key))
            order.push_back(key);
        fresh[key].push_back(&row);
    }
    std::stable_partition(order.begin(), order.end(), [&own](const QString& key) { return !own.contains(key); });
    if (order.empty() || own.contains(order.front()))
        return;

    Occasion occasion{.trigger = RunTrigger::Watch};
    QStringList taken;
    qsizetype bytes = 0;
    for (auto key = order.begin();
         key != order.end() && occasion.items.size() < maxRowsForRun && bytes < maxBytesForRun; ++key) {
        taken << *key;
        for (const Json* row : fresh[*key]) {
            Json& item = occasion.items.emplace_back(Json::object());
            for (qsizetype column = 0; column < data.columns.size(); ++column)
                item.emplace(data.columns[column].toStdString(), row->at(static_cast<std::size_t>(column)));
            bytes += toBytes(item).size();
        }
    }
    occasion.data = toText(Json{{"new_rows", occasion.items}});
    if (!fireUnattended(draft, plan, occasion))
        return;
    AutomationRecord& fired = draft.records().editAutomation(plan.name);
    fired.seen << taken;
    fired.own.removeIf([&taken](const QString& key) { return taken.contains(key); });
}

} // namespace

Result<> handle(Draft& draft, const WatchRead& input)
{
    const QString& name = input.id.text;
    const AutomationPlan* plan = planOf(draft.context().setup, name);
    if (!plan || !plan->watch || digestOfWatch(*plan->watch) != digestOfWatch(input.watch))
        return Done{};
    AutomationRecord record = draft.records().automation(name);
    if (!input.rows) {
        if (isOnDuty(record) && !input.before)
            noteFailedRead(draft, name, input.rows.error());
        return Done{};
    }

    if (const QString digest = digestOfWatch(input.watch); std::exchange(record.watch, digest) != digest)
        record.seen = record.own = QStringList();
    record.failedReads = 0;
    record.readProblem.clear();
    followRows(record, input);
    if (record != draft.records().automation(name))
        draft.records().editAutomation(name) = record;
    if (!input.before && isOnDuty(record) && record.runs.empty() && roomAt(*plan, record) <= draft.now())
        fireForNewRows(draft, *plan, *input.rows);
    return Done{};
}

} // namespace belay::rules
