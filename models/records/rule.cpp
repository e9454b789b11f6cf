#include "models/records/rule.h"

#include "models/base/enum_names.h"
#include "models/base/limits.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

Error invalidRule(const QString& problem)
{
    return {ErrorCode::Invalid, problem};
}

Result<> checkEffect(const Rule& rule)
{
    const RuleEffect& effect = *rule.effect;
    const auto isColumn = [](const QString& name) { return name.indexOf('.') > 0 && !name.endsWith('.'); };
    const bool namesPlaces = !effect.columns.isEmpty() || !effect.tables.isEmpty();
    if (!std::ranges::all_of(effect.columns, isColumn))
        return invalidRule(R"("effect.columns" must list what may change, each as "Table.Column" or "Table.*".)");
    if (effect.tables.contains(QString()))
        return invalidRule(R"("effect.tables" must list tables' names.)");
    if (rule.decision != Verdict::Allow) {
        if (effect.maxRows != 0 || !effect.like.empty())
            return invalidRule(R"(Only a rule that allows can have "effect.max_rows". The others take "min_rows".)");
        if (effect.minRows < 0 || (effect.minRows == 0 && effect.ops.empty() && !namesPlaces))
            return invalidRule(R"("effect" must have "ops", "tables", "columns", or a "min_rows" of 1 or more.)");
        return Done{};
    }
    if (effect.minRows != 0)
        return invalidRule(R"(A rule that allows takes "effect.max_rows", and not "min_rows".)");
    if (effect.maxRows < 1)
        return invalidRule(R"("effect.max_rows" must be 1 or more.)");
    if (effect.like.empty() && !namesPlaces)
        return invalidRule(R"("effect.columns" must list what may change, each as "Table.Column" or "Table.*".)");
    if (!effect.like.empty() && (namesPlaces || !effect.ops.empty()))
        return invalidRule(R"("effect" takes "columns" or "like", not both.)");
    return Done{};
}

Result<> checkPeople(const Rule& rule)
{
    if (namesApprovers(rule) && rule.decision != Verdict::Ask)
        return invalidRule(R"(Only a rule that asks can have "approvals", "from" or "via".)");
    if (rule.approvals && (*rule.approvals < 1 || *rule.approvals > maxApprovals))
        return invalidRule(QString(R"("approvals" must be from 1 to %1.)").arg(maxApprovals));
    for (const QString& name : {rule.who, rule.from}) {
        if (name.contains('*') || name != name.trimmed())
            return invalidRule(R"("who" and "from" each name one person or group, and take no pattern.)");
    }
    return Done{};
}

QString matcherInWords(const Json& matcher)
{
    if (!isRange(matcher))
        return toText(matcher);
    constexpr std::array<std::pair<const char*, const char*>, 4> bounds{
        {{"min", "at least "}, {"above", "above "}, {"max", "at most "}, {"below", "below "}}};
    QStringList words;
    for (const auto& [key, wording] : bounds) {
        if (matcher.contains(key))
            words << wording + toText(member(matcher, key));
    }
    return words.join(" and ");
}

Result<> checkMatcher(const QString& path, const Json& matcher)
{
    const QString subject = QString("\"arguments.%1\"").arg(shortened(path, 80));
    if (matcher.is_array())
        return invalidRule(subject + " is a list, which is no matcher. Write one rule for each value.");
    if (!matcher.is_object())
        return Done{};
    if (!isRange(matcher)) {
        return invalidRule(subject
                           + R"( must be a value, a pattern with *, or numbers under "min", "max", "above" or "below".)"
                             R"( To look inside an object, join the names with a dot, as in "params.depot".)");
    }
    const auto excludes = [&matcher](const char* low, const char* high, bool isClosed) {
        const Json& from = member(matcher, low);
        const Json& to = member(matcher, high);
        return from.is_number() && to.is_number() && (isClosed ? from > to : from >= to);
    };
    if (excludes("min", "max", true) || excludes("min", "below", false) || excludes("above", "max", false)
        || excludes("above", "below", false))
        return invalidRule(subject + " is a range that holds no number.");
    return Done{};
}

Result<> checkConditions(const Rule& rule)
{
    for (const auto& [path, matcher] : rule.arguments.items()) {
        if (const Result<> valid = checkMatcher(exactText(path), matcher); !valid)
            return valid.error();
    }
    if (allowsSqlByPattern(rule)) {
        return invalidRule(R"(SQL is allowed by its "effect", never by a pattern: a * can stand for "1 OR true". )"
                           "Give the rule the rows and columns that may change, or leave such calls to a person.");
    }
    if (rule.maxPerHour && rule.decision != Verdict::Allow)
        return invalidRule(R"(Only a rule that allows can have "max_per_hour".)");
    if (rule.maxPerHour.value_or(1) < 1)
        return invalidRule(R"("max_per_hour" must be 1 or more.)");
    return rule.effect ? checkEffect(rule) : Done{};
}

QString describeEffect(const RuleEffect& effect)
{
    if (effect.like.empty()) {
        QStringList ops;
        for (const RowOperation op : effect.ops)
            ops << nameOf(op);
        const QStringList places = effect.tables + effect.columns;
        return (effect.maxRows > 0 ? "at most " + counted(effect.maxRows, "row")
                                   : "at least " + counted(std::max(effect.minRows, 1), "row"))
            + (places.isEmpty() ? QString() : " of " + places.join(", "))
            + (ops.isEmpty() ? QString() : " by " + ops.join(" or "));
    }
    QStringList tables;
    for (const TableTally& table : effect.like)
        tables << tallyText(table);
    return "no more than " + tables.join(" and ");
}

} // namespace

Result<> checkRule(const Rule& rule)
{
    static const QRegularExpression name(R"(\A[^\p{C}/]{0,64}\z)");
    if (!name.match(rule.name).hasMatch())
        return invalidRule(R"("name" must be at most 64 visible characters, without "/".)");
    if (rule.tool.trimmed().isEmpty())
        return invalidRule(R"("tool" must be a tool's name, or a pattern such as "files__read_*".)");
    if (!rule.arguments.is_object())
        return invalidRule(R"("arguments" must be an object that maps names to patterns.)");
    if (rule.decision == Verdict::Ask && QStringList{"spawn_agent", "call_tower", "remember"}.contains(rule.tool))
        return invalidRule(QString("%1 acts only inside Belay and makes no card. Allow or deny it.").arg(rule.tool));
    if (describeRule(rule).size() > 4 * kibibyte)
        return Error{ErrorCode::LimitExceeded, "The rule is larger than the limit of 4 KiB."};
    if (const Result<> valid = checkPeople(rule); !valid)
        return valid.error();
    return checkConditions(rule);
}

bool allowsSqlByPattern(const Rule& rule)
{
    static const QRegularExpression statement(
        R"(\b(select\s.*\sfrom|insert\s+into|update\s.*\sset|delete\s+from|merge\s+into)\s)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption);
    if (rule.decision != Verdict::Allow || rule.effect)
        return false;
    for (auto argument = rule.arguments.begin(); argument != rule.arguments.end(); ++argument) {
        const QString pattern = stringIn(*argument);
        const bool isNamedSql = exactText(argument.key()).section('.', -1).toLower() == "sql";
        if (pattern.contains('*') && (isNamedSql || pattern.contains(statement)))
            return true;
    }
    return false;
}

bool isRange(const Json& matcher)
{
    const auto isGiven = [&matcher](const char* bound) { return member(matcher, bound).is_number(); };
    const auto bounds = std::ranges::count_if(std::array{"min", "max", "above", "below"}, isGiven);
    return bounds > 0 && bounds == std::ssize(matcher);
}

bool isInRange(const Json& range, const Json& number)
{
    return !(range.contains("min") && number < range["min"]) && !(range.contains("max") && number > range["max"])
        && !(range.contains("above") && number <= range["above"])
        && !(range.contains("below") && number >= range["below"]);
}

QString describeRule(const Rule& rule)
{
    QString text = nameOf(rule.decision) + ' ' + rule.tool;
    if (!rule.agent.isEmpty())
        text += " for " + rule.agent;
    if (!rule.who.isEmpty())
        text += " asked by " + rule.who;
    QStringList conditions;
    for (const auto& [path, pattern] : rule.arguments.items())
        conditions << exactText(path) + ' ' + matcherInWords(pattern);
    if (!conditions.isEmpty())
        text += " with " + conditions.join(", ");
    if (rule.maxPerHour)
        text += ", " + counted(*rule.maxPerHour, "time") + " an hour";
    if (rule.effect)
        text += ", " + describeEffect(*rule.effect);
    if (approvalsAskedBy(rule) > 0)
        text += ", " + counted(approvalsAskedBy(rule), "approval") + (rule.from.isEmpty() ? "" : " from " + rule.from);
    QStringList roads;
    for (const Road road : rule.via)
        roads << roadInWords(road);
    return roads.isEmpty() ? text : text + ", approved only " + roads.join(" or ");
}

bool namesTable(const QString& pattern, const QString& table)
{
    const auto bare = [](const QString& name) { return name.section('.', -1); };
    return pattern.contains('.') && table.contains('.')
        ? matchesPattern(pattern, table, Qt::CaseInsensitive)
        : matchesPattern(bare(pattern), bare(table), Qt::CaseInsensitive);
}

bool matchesPattern(const QString& pattern, const QString& text, Qt::CaseSensitivity sensitivity)
{
    const QList<QStringView> parts = QStringView(pattern).split('*');
    if (parts.size() == 1)
        return text.compare(pattern, sensitivity) == 0;
    if (!parts.front().isEmpty() && !text.startsWith(parts.front(), sensitivity))
        return false;
    QStringView rest = QStringView(text).mid(parts.front().size());
    for (const QStringView part : parts.mid(1, parts.size() - 2)) {
        const qsizetype found = part.isEmpty() ? 0 : rest.indexOf(part, 0, sensitivity);
        if (found < 0)
            return false;
        rest = rest.mid(found + part.size());
    }
    return parts.back().isEmpty() || rest.endsWith(parts.back(), sensitivity);
}

bool grants(const QStringList& tools, const QString& tool)
{
    return std::ranges::any_of(tools, [&tool](const QString& pattern) { return matchesPattern(pattern, tool); });
}

} // namespace belay
