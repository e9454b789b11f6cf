#include "app/sources/postgres/marks.h"

#include "models/domain/cell.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::postgres {
namespace {

/// PostgreSQL does not say which statement of which trigger wrote a row.
bool couldCause(const Write& write, const CapturedRow& row)
{
    if (write.inserts && !row.before.is_null())
        return false;
    if (write.routine)
        return write.table == row.table;
    return row.effects.contains(write.effect)
        && (write.table == row.table || write.table->hasRules || !write.table->relatives.empty());
}

const Json& cellAfter(const CapturedRow& row, const QString& column)
{
    return row.after.at(column.toStdString());
}

/// Remembers the values that are marked so far, in order to know their copies.
class Tracer
{
public:
    Tracer(const std::vector<Write>& writes, const Routines& routines) : m_writes(writes)
    {
        for (const auto& [column, sql] : routines.defaults) {
            Recipe recipe;
            recipe.addFromRoutine(parseExpression(sql), routines);
            if (recipe.isUnsteady)
                m_unsteadyDefaults.insert(column);
        }
    }

    /// Whether it marked anything new.
    bool trace(CapturedRow& row)
    {
        const std::size_t known = row.setWhenRun.size();
        const auto isMarked = [&row](const QString& name) { return row.setWhenRun.contains(name); };
        for (const Column& column : row.table->columns) {
            if (isMarked(column.name) || !row.gained(column.name))
                continue;
            if (column.computed ? std::ranges::any_of(column.inputs, isMarked) : isSetWhenRun(row, column.name)) {
                row.setWhenRun.insert(column.name);
                m_values[column.name].insert(cellText(cellAfter(row, column.name)));
                m_tables.insert(row.table);
            }
        }
        return row.setWhenRun.size() != known;
    }

private:
    [[nodiscard]] bool isSetWhenRun(const CapturedRow& row, const QString& column) const
    {
        const bool hasUnsteadyDefault = m_unsteadyDefaults.contains({row.table->oid, column});
        const QString text = cellText(cellAfter(row, column));
        bool insertIsKnown = false;
        bool found = false;
        for (const Write& write : m_writes) {
            if (!couldCause(write, row))
                continue;
            insertIsKnown = insertIsKnown || write.inserts;
            const auto given = write.recipes.find(column);
            if (given == write.recipes.end()) {
                found = found || (write.inserts && hasUnsteadyDefault);
                continue;
            }
            const Recipe& recipe = given->second;
            const bool copies = recipe.isComputed && isCopy(text, recipe, write);
            // What an effect spells out or computes is what the operator approves, whatever a trigger might do.
            if (!copies && !write.routine && (recipe.isComputed || recipe.constants.contains(text)))
                return false;
            found = found || copies
                || (!recipe.constants.contains(text)
                    && (recipe.isUnsteady || (recipe.isDefault && hasUnsteadyDefault)));
        }
        return found || (row.before.is_null() && !insertIsKnown && hasUnsteadyDefault);
    }

    /// It takes both the name and the value, since small numbers are often equal by chance.
    [[nodiscard]] bool isCopy(const QString& text, const Recipe& recipe, const Write& write) const
    {
        const Routine* routine = write.routine;
        if (routine && recipe.names.contains("new") && m_tables.contains(routine->firedBy))
            return true;
        // A plain function knows a value only by its parameter's name.
        const bool takesAnyName =
            recipe.names.contains("currval") || recipe.names.contains("lastval") || (routine && !routine->isTrigger);
        for (const auto& [column, values] : m_values) {
            if ((takesAnyName || recipe.names.contains(column))
                && (values.contains(text) || (routine && isWorkedInto(text, values))))
                return true;
        }
        return false;
    }

    /// As in 'Order ' || NEW.id. All of a transaction's timestamps are one value.
    static bool isWorkedInto(const QString& text, const std::set<QString>& values)
    {
        static const QRegularExpression word(R"([[:xdigit:]]{8}-[[:xdigit:]-]{27}|[1-9]\d*)");
        for (auto words = word.globalMatch(text); words.hasNext();) {
            if (values.contains(words.next().captured()))
                return true;
        }
        return values.begin()->contains(' ') && text.contains(*values.begin());
    }

    const std::vector<Write>& m_writes;
    std::set<std::pair<Oid, QString>> m_unsteadyDefaults;
    std::map<QString, std::set<QString>> m_values; ///< By column name.
    std::set<const Table*> m_tables;
};

bool comesNearHidden(const Routines& routines, const std::vector<Statement>& effects, const Schema& schema)
{
    std::set<QString> hiding;
    for (const auto& [oid, table] : schema.tables) {
        if (!table.hiddenColumns().isEmpty())
            hiding.insert(table.ownName);
    }
    const auto reaches = [&hiding](const Token& token) { return token.is("execute") || hiding.contains(token.text); };
    const auto routineReaches = [&](const Routine& routine) {
        return routine.tokens.empty() || (routine.firedBy && hiding.contains(routine.firedBy->ownName))
            || std::ranges::any_of(routine.tokens, reaches);
    };
    const auto effectReaches = [&](const Statement& effect) {
        return tableAt(member(effect.body(), "relation"), schema)->hasRules
            || std::ranges::any_of(*tokenize(effect.command.sql.toUtf8()), reaches);
    };
    return !hiding.empty()
        && (std::ranges::any_of(routines.functions, routineReaches) || std::ranges::any_of(effects, effectReaches));
}

/// Whether the value can only have come from constants, defaults and the column's own old value.
bool isPlain(const CapturedRow& row, const QString& column, const std::vector<Write>& writes, bool routinesRan)
{
    bool isSpelledOut = false;
    bool readsData = row.effects.empty() || routinesRan;
    for (const Write& write : writes) {
        if (write.routine || !couldCause(write, row))
            continue;
        const auto given = write.recipes.find(column);
        if (given == write.recipes.end()) {
            // A view may call the column something else, and a rule may fill it with anything.
            readsData = readsData || write.table->hasRules;
            continue;
        }
        const Recipe& recipe = given->second;
        isSpelledOut = isSpelledOut || recipe.constants.contains(cellText(cellAfter(row, column)));
        readsData = readsData || recipe.names.size() > (write.inserts ? 0 : recipe.names.count(column));
    }
    return isSpelledOut || !readsData;
}

} // namespace

void markSetWhenRun(std::vector<CapturedRow>& rows, const std::vector<Write>& writes, const Routines& routines)
{
    Tracer tracer(writes, routines);
    for (bool found = true; std::exchange(found, false);) {
        for (CapturedRow& row : rows)
            found = tracer.trace(row) || found;
    }
}

void markHiddenCopies(std::vector<CapturedRow>& rows, const std::vector<Write>& writes, const Routines& routines,
                      const std::vector<Statement>& effects, const Schema& schema)
{
    if (!comesNearHidden(routines, effects, schema))
        return;
    for (CapturedRow& row : rows) {
        for (const Column& column : row.table->columns) {
            if (row.gained(column.name)
                && (column.computed || !isPlain(row, column.name, writes, !routines.functions.empty())))
                row.mayHoldHidden.insert(column.name);
        }
    }
}

} // namespace belay::postgres
