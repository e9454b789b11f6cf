#include "app/sources/relational/script.h"

#include "app/sources/relational/failure.h"

#include <algorithm>

namespace belay::relational {
namespace {

bool onlyMarksTransaction(Tokens statement)
{
    const auto isPart = [](const Token& token) {
        return isAt({&token, 1}, 0,
                    {"transaction", "work", "immediate", "deferred", "exclusive", "isolation", "level", "serializable",
                     "repeatable", "read", "committed", "write", ","});
    };
    return isAt(statement, 0, {"begin", "start", "commit", "end"}) && std::ranges::all_of(statement.subspan(1), isPart);
}

void refuseWhatIsNoChangeOfRows(Tokens statement)
{
    const auto refuseIf = [statement](Words words, const char* advice) {
        if (isAt(statement, 0, words))
            fail(ErrorCode::Refused, QString("%1 cannot be proposed. %2").arg(statement[0].text.toUpper(), advice));
    };
    refuseIf({"create", "alter", "drop", "comment", "grant", "revoke", "refresh", "reindex"},
             "Belay changes rows only. A change of schema belongs in your application's migrations.");
    refuseIf({"truncate"}, "Write DELETE FROM, whose rows can be shown and put back.");
    refuseIf({"copy"}, "Write INSERT INTO … VALUES.");
    refuseIf({"do", "declare"},
             "Write its INSERT, UPDATE and DELETE statements one after another. RETURNING id AS name gives :name to "
             "those that follow.");
    refuseIf({"rollback", "abort", "savepoint", "release", "begin", "start", "lock"},
             "Leave it out: the statements are one transaction, which is previewed before anything is kept.");
    refuseIf({"set", "pragma"}, R"(Leave it out. What each transaction needs belongs in the source's "settings".)");
}

/// The names after AS in the RETURNING list, or in the final SELECT of a WITH that writes.
QStringList namesBoundBy(Tokens statement)
{
    std::size_t list = findWord(statement, {"returning"});
    if (list == statement.size() && findWord(statement, {"insert", "replace", "update", "delete"}) == statement.size())
        list = findWord(statement, {"select"});
    QStringList names;
    for (const Tokens item : split(between(statement, list + 1, findWord(statement, {"from"}, list)), {","})) {
        if (isAt(item, item.size() - 2, {"as"}))
            names << item.back().text;
    }
    return names;
}

} // namespace

Script::Script(const Plan& source, Lexicon lexicon) : plan(source), bindings(source, lexicon)
{
    const auto stepFor = [this](const QString& sql, const QString& label) {
        Step step{.label = label};
        blaming(label, [&] { step.sql = plan.declared ? bindings.rewrite(sql, lets.size()) : sql; });
        return step;
    };
    for (const Let& let : plan.lets) {
        // The one that looks for a list's unknown keys is called LIST$COLUMN.
        const char* label = let.name.contains('$') ? "Parameter \"%1\": " : "Let \"%1\": ";
        lets.push_back(stepFor(let.sql, QString(label).arg(let.name.section('$', 0, 0))));
    }
    for (const Check& check : plan.checks) {
        checks.push_back(stepFor(check.sql, QString("Check \"%1\": ").arg(check.name)));
        bindings.note(check.otherwise);
    }
    bindings.note(plan.title);
    for (qsizetype index = 0; index < plan.effects.size(); ++index) {
        const QString& sql = plan.effects[index];
        const std::vector<Token> tokens = tokenize(sql, lexicon);
        for (const Tokens statement : split(tokens, {";"})) {
            if (statement.empty() || onlyMarksTransaction(statement))
                continue;
            if (isAt(statement, 1, {"constraints"}) && statement[0].is("set") && statement.back().is("deferred")) {
                defersConstraints = true;
                continue;
            }
            Step& step = effects.emplace_back(
                stepFor(sql.mid(statement.front().start, statement.back().end - statement.front().start),
                        plan.declared ? QString("Effect %1: ").arg(index + 1)
                                      : QString("Statement %1: ").arg(effects.size() + 1)));
            step.binds = namesBoundBy(statement);
            blaming(plan.declared ? step.label : QString(), [statement] { refuseWhatIsNoChangeOfRows(statement); });
            step.binds.removeIf([this](const QString& name) { return plan.values.contains(name.toStdString()); });
            for (const QString& name : step.binds)
                blanks[name.toStdString()] = nullptr;
            for (const Token& token : statement) {
                if (token.kind == Token::Kind::Parameter)
                    step.parameters.insert(token.text.mid(1));
                else if (token.isName())
                    names.insert(token.name);
            }
        }
    }
    if (effects.empty() && !plan.effects.isEmpty())
        fail(ErrorCode::Invalid, "The SQL is empty. Give an INSERT, UPDATE or DELETE.");
    if (effects.size() == 1 && !plan.declared)
        effects.front().label.clear();
}

std::set<QString> Script::hiddenParameters(const Layout& layout) const
{
    std::set<QString> hidden;
    for (std::size_t index = 0; index < lets.size(); ++index) {
        const std::vector<Token> query = tokenize(lets[index].sql, layout.lexicon);
        for (const auto& [parameter, used] : bindings.letColumns()) {
            if (used.let == plan.lets[index].name && mayGiveHidden(layout, query, used.column, hidden))
                hidden.insert(parameter);
        }
    }
    return hidden;
}

} // namespace belay::relational
