#pragma once

#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"
#include "models/records/actor.h"
#include "models/records/review.h"

#include <QStringList>

#include <array>

namespace belay {

/// In rising order of strength: of several rules that match a call, the strongest decides.
enum class Verdict { Allow, Ask, Deny };

constexpr auto enumNames(Verdict /*tag*/)
{
    return std::array{"allow", "ask", "deny"};
}

/// For a rule that allows, what a change may do at most. For the others, what it must do at least. Rows that triggers
/// and cascades change count like any other.
struct RuleEffect
{
    int maxRows = 0;
    /// "Table.Column" lets rows be updated in that column, and "Table.*" also inserted and deleted.
    QStringList columns;
    /// Instead of `columns`, what an approved card changed. No table may get more rows of any kind, or other columns.
    std::vector<TableTally> like;
    int minRows = 0;
    QStringList tables;            ///< Patterns.
    std::vector<RowOperation> ops; ///< Empty for all.

    static void fields(auto& self, auto field)
    {
        field("max_rows", self.maxRows);
        field("columns", self.columns);
        field("like", self.like);
        field("min_rows", self.minRows);
        field("tables", self.tables);
        field("ops", self.ops);
    }
};

/// A standing decision on agents' calls, and if it names people on their own proposals too.
struct Rule
{
    QString name;
    QString tool;                    ///< A pattern, for a tool's name or an action's.
    QString agent;                   ///< A pattern; empty for all.
    Json arguments = Json::object(); ///< Maps paths such as "params.depot" to values, patterns or ranges.
    Verdict decision = Verdict::Ask;
    std::optional<RuleEffect> effect;
    std::optional<int> maxPerHour; ///< The calls that it allows in any hour. Those beyond are cards.
    std::optional<Timestamp> expiresAt;
    SessionId sessionId;          ///< It holds only there.
    QString createdBy;            ///< Empty for a rule in `belay.json`.
    QString who;                  ///< The person or group that asked; empty for all.
    std::optional<int> approvals; ///< By people who did not ask.
    QString from;                 ///< The person or group that gives them.
    std::vector<Road> via;        ///< The only roads by which its cards can be approved; empty for all.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("tool", self.tool);
        field("agent", self.agent);
        field("arguments", self.arguments);
        field("decision", self.decision);
        field("effect", self.effect);
        field("max_per_hour", self.maxPerHour);
        field("expires_at", self.expiresAt);
        field("session_id", self.sessionId);
        field("created_by", self.createdBy);
        field("who", self.who);
        field("approvals", self.approvals);
        field("from", self.from);
        field("via", self.via);
    }
};

/// For changes of rows under a rule that has no `maxPerHour`.
constexpr int defaultChangesPerHour = 20;

constexpr int maxApprovals = 20;

inline int approvalsAskedBy(const Rule& rule)
{
    return rule.approvals.value_or(rule.from.isEmpty() ? 0 : 1);
}

/// Whether it says who must approve, or how.
inline bool namesApprovers(const Rule& rule)
{
    return rule.approvals || !rule.from.isEmpty() || !rule.via.empty();
}

/// As a rule that asks or denies reads a table's name: in any case, and with or without its schema.
bool namesTable(const QString& pattern, const QString& table);

/// Its form alone. The error names the member at fault.
Result<> checkRule(const Rule& rule);

/// Whether it would allow SQL by a pattern, in which a star can stand for `1 OR true`.
bool allowsSqlByPattern(const Rule& rule);

/// Whether a matcher is an object of numbers under "min", "max", "above" or "below".
bool isRange(const Json& matcher);
bool isInRange(const Json& range, const Json& number);

/// Such as `allow run_shell for ops with command "git status"`.
QString describeRule(const Rule& rule);

/// In a pattern, `*` stands for any text and everything else for itself. It never backtracks.
bool matchesPattern(const QString& pattern, const QString& text, Qt::CaseSensitivity sensitivity = Qt::CaseSensitive);

/// Whether one of these names or patterns covers the tool.
bool grants(const QStringList& tools, const QString& tool);

} // namespace belay
