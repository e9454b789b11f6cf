#include "models/domain/rule.h"

#include "models/domain/enum_names.h"
#include "models/domain/limits.h"
#include "models/domain/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

Error invalidRule(const QString& problem)
{
    return {ErrorCode::Invalid, problem};
}

Result<> checkEffect(const Rule& rule)
{
    if (rule.decision != Verdict::Allow)
        return invalidRule(R"(Only a rule that allows can have an "effect".)");
    if (rule.effect->maxRows < 1)
        return invalidRule(R"("effect.max_rows" must be 1 or more.)");
    const auto isColumn = [](const QString& name) { return name.indexOf('.') > 0 && !name.endsWith('.'); };
    if (rule.effect->columns.isEmpty() || !std::ranges::all_of(rule.effect->columns, isColumn))
        return invalidRule(R"("effect.columns" must list what may change, each as "Table.Column" or "Table.*".)");
    return Done{};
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
    return rule.effect ? checkEffect(rule) : Done{};
}

QString describeRule(const Rule& rule)
{
    QString text = nameOf(rule.decision) + ' ' + rule.tool;
    if (!rule.agent.isEmpty())
        text += " for " + rule.agent;
    QStringList conditions;
    for (const auto& [path, pattern] : rule.arguments.items())
        conditions << exactText(path) + ' ' + toText(pattern);
    if (!conditions.isEmpty())
        text += " with " + conditions.join(", ");
    if (rule.effect)
        text += ", at most " + counted(rule.effect->maxRows, "row") + " of " + rule.effect->columns.join(", ");
    return text;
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
