#include "app/sources/relational/forecast.h"

#include "app/sources/relational/secret_names.h"
#include "app/sources/relational/writes.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::relational {
namespace {

/// Its own, and that of the function that it calls.
std::vector<Token> codeOf(const Trigger& trigger, const Layout& layout)
{
    std::vector<Token> code = trigger.code;
    for (const QString& name : callsIn(trigger.code)) {
        for (const Routine* routine : layout.routinesCalled(name))
            code.insert(code.end(), routine->code.begin(), routine->code.end());
    }
    return code;
}

bool has(Tokens code, Words words)
{
    return std::ranges::any_of(code, [words](const Token& token) { return isAt({&token, 1}, 0, words); });
}

bool alwaysRaises(Tokens code)
{
    return has(code, {"raise"})
        && !has(code, {"if", "when", "where", "notice", "warning", "log", "info", "debug", "ignore"});
}

/// As a soft delete does.
bool keepsRows(const Trigger& trigger, Tokens code)
{
    const bool skips = has(trigger.code, {"ignore", "instead"})
        || (has(trigger.code, {"before"})
            && std::ranges::adjacent_find(
                   code, [](const Token& first, const Token& next) { return first.is("return") && next.is("null"); })
                != code.end());
    return trigger.events.contains(RowOperation::Delete) && skips && !has(code, {"if", "when"});
}

/// As in version + 1 or crypt(password, …), but not lower(email), which settles.
bool neverSettles(Tokens value, const QString& column)
{
    return (mentions(value, column) && has(value, {"+", "-", "|", "crypt", "md5", "digest", "sha256", "hex", "encode"}))
        || has(value, {"random", "randomblob", "gen_random_uuid", "nextval"});
}

QStringList rewrittenColumns(Tokens code, const Relation& table, const Layout& layout)
{
    QStringList columns;
    for (std::size_t at = 3; at < code.size(); ++at) {
        const bool assigns =
            isAt(code, at, {":=", "="}) && code[at - 3].is("new") && isAt(code, at - 4, {";", "begin", "then", "else"});
        const Column* column = assigns ? table.columnCalled(code[at - 1].text) : nullptr;
        if (column && neverSettles(between(code, at + 1, findWord(code, {";"}, at)), column->name))
            columns << column->name;
    }
    for (const Write& write : writesIn(code, layout)) {
        for (const auto& [name, values] : write.values) {
            if (write.table == &table && write.op == RowOperation::Update && table.column(name)
                && neverSettles(values.front(), name))
                columns << name;
        }
    }
    return columns;
}

} // namespace

QString writesCalled(RowOperation operation, const QString& table)
{
    return std::array{"inserts into ", "updates of ", "deletes from "}.at(static_cast<std::size_t>(operation)) + table;
}

bool insertsMoveTotals(const Relation& table, const Layout& layout)
{
    return std::ranges::any_of(layout.triggersOn(table), [&](const Trigger* trigger) {
        const std::vector<Token> code = codeOf(*trigger, layout);
        return trigger->events.contains(RowOperation::Insert)
            && std::ranges::any_of(writesIn(code, layout), [&table](const Write& write) {
                   return write.op == RowOperation::Update && write.table != &table;
               });
    });
}

QStringList unknownEntries(const Layout& layout, const SourceConfig& config)
{
    QStringList remarks;
    for (const auto& [key, entries] : {std::pair("show", config.show), std::pair("ignore", config.ignore)}) {
        for (const QString& entry : entries) {
            const bool isKnown = std::ranges::any_of(layout.relations, [&entry](const auto& named) {
                const Relation& table = *named.second;
                return std::ranges::any_of(table.columns,
                                           [&](const Column& column) { return table.isAmong({entry}, column.name); });
            });
            if (!isKnown)
                remarks << QString(R"(The "%1" entry "%2" names no column, and so has no effect.)").arg(key, entry);
        }
    }
    return remarks;
}

QStringList obstaclesInTriggers(const Layout& layout, const SourceConfig& config)
{
    QStringList remarks;
    for (const auto& [name, trigger] : layout.triggers) {
        const Relation* table = layout.relation(name);
        if (!table || !table->isListed)
            continue;
        const std::vector<Token> code = codeOf(trigger, layout);
        for (const RowOperation event : alwaysRaises(code) ? trigger.events : std::set<RowOperation>()) {
            remarks << QString("The trigger %1 forbids %2").arg(trigger.name, writesCalled(event, name))
                    + (trigger.events.contains(inverseOf(event))
                           ? "."
                           : QString(", so %1 cannot be undone.").arg(writesCalled(inverseOf(event), name)));
        }
        if (!table->isView && keepsRows(trigger, code)) {
            remarks << QString("The trigger %1 keeps the rows of %2 from being deleted, so %3 cannot be undone.")
                           .arg(trigger.name, name, writesCalled(RowOperation::Insert, name));
        }
        for (const QString& column :
             trigger.events.contains(RowOperation::Update) ? rewrittenColumns(code, *table, layout) : QStringList()) {
            if (!table->isAmong(config.ignore, column) && !holdsNoSecret(table->column(column)->type)) {
                remarks << QString("The trigger %1 rewrites %2.%3 at each update, so an update that fires it cannot be "
                                   "undone unless that column is under \"ignore\".")
                               .arg(trigger.name, name, column);
            }
        }
    }
    static const QRegularExpression amount("int|real|double|numeric|decimal",
                                           QRegularExpression::CaseInsensitiveOption);
    for (const auto& [name, table] : layout.relations) {
        for (const Column& column : table->columns) {
            if (table->isListed && column.type.contains(amount)
                && column.defaultSql.contains("random()", Qt::CaseInsensitive)) {
                remarks
                    << QString(
                           "The default of %1.%2 is a random number, so an insert is refused unless it gives a value.")
                           .arg(name, column.name);
            }
        }
    }
    remarks.removeDuplicates();
    return remarks;
}

} // namespace belay::relational
