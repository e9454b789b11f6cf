#pragma once

#include "app/sources/source.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

namespace belay::test {

/// For a time limit that no test is to reach, however busy the machine.
constexpr std::chrono::minutes patience(2);

/// A new SQLite file, a Source on it, and another program's connection to it.
struct Fixture
{
    explicit Fixture(const QString& schema, const QStringList& hide = {},
                     const Limits& limits = {.queryTime = patience, .lockTime = patience})
    {
        other.run("PRAGMA synchronous = OFF;" + schema);
        source = must(openSource({.name = "shop", .url = "sqlite:" + path, .hide = hide}, limits));
    }

    [[nodiscard]] Result<Rows> read(const QString& sql) const { return source->read({sql}); }
    [[nodiscard]] Json rows(const QString& sql) const { return must(read(sql)).rows; }

    /// As an agent's SQL.
    static Plan edit(const QStringList& effects) { return {.effects = effects, .declared = false}; }
    [[nodiscard]] Result<Preview> preview(const QString& sql) const { return source->preview(edit({sql})); }
    [[nodiscard]] RowChanges changes(const QString& sql) const { return must(preview(sql)).changes; }

    /// Previews and executes the plan, and returns the plan that undoes it.
    Plan carryOut(const Plan& plan);
    [[nodiscard]] QString advice() const { return must(source->advice(true)).join('\n'); }

    int actions = 0;
    QTemporaryDir folder;
    QString path = folder.filePath("shop.db");
    Database other{path};
    std::shared_ptr<Source> source;
};

/// A line for each row, such as "update stock 1: units 10>5, at *", with * for what is set when run and a leading
/// ~ for what is indirect.
inline QString outline(const RowChanges& changes)
{
    QStringList lines;
    for (const RowChange& change : changes) {
        QStringList cells;
        for (const QString& column : changedColumns(change)) {
            QStringList states;
            for (const Json* row : {&change.before, &change.after}) {
                if (!row->is_null())
                    states << cellText(row->at(column.toStdString()));
            }
            cells << column + ' ' + (change.generated.contains(column) ? "*" : states.join('>'));
        }
        const QString key = change.op == RowOperation::Insert ? QString() : ' ' + keyText(change.key);
        lines << (change.indirect ? "~" : "") + nameOf(change.op) + ' ' + change.table + key + ": " + cells.join(", ");
    }
    return lines.join("; ");
}

/// "written", or the kind of outcome and its reason.
inline QString outline(const Execution& execution)
{
    if (const auto* stale = std::get_if<execution::Stale>(&execution))
        return "stale: " + stale->reason;
    if (const auto* failed = std::get_if<execution::Failed>(&execution))
        return "failed: " + failed->reason;
    if (const auto* unavailable = std::get_if<execution::Unavailable>(&execution))
        return "unavailable: " + unavailable->reason;
    return "written";
}

inline Plan Fixture::carryOut(const Plan& plan)
{
    const Execution outcome = source->execute({QString::number(++actions)}, plan, must(source->preview(plan)).changes);
    if (!std::holds_alternative<execution::Written>(outcome))
        abortTest(outline(outcome));
    return {.undoes = std::get<execution::Written>(outcome).changes};
}

} // namespace belay::test
