#pragma once

#include "app/sources/source.h"

#include <map>

namespace belay {

enum class ParameterType { String, Integer, Number, Boolean };

constexpr auto enumNames(ParameterType /*tag*/)
{
    return std::array{"string", "integer", "number", "boolean"};
}

/// A parameter of a declared action. A member that is null sets no rule.
struct Parameter
{
    QString name;
    ParameterType type = ParameterType::String;
    QString description;
    std::optional<Json> defaultValue; ///< Without one the parameter is required. With null it may be left null.
    Json minimum;
    Json maximum;
    Json minLength;
    Json maxLength;
    Json choices; ///< The list under "enum".
};

/// One entry under `actions` in `belay.json`.
struct ActionDefinition
{
    QString name;
    QString description;
    QString source;                ///< Never empty: the configuration fills in the only source.
    std::vector<Parameter> params; ///< In the order of the file.
    std::vector<Check> checks;
    QStringList effects;
};

/// The value as it will be bound, or an error that names the parameter and what was expected.
Result<Json> checkParameter(const Parameter& parameter, const Json& value);

/// A workspace's sources and the actions that can be proposed on them. It never changes once made, and any thread
/// may use it. The calls that reach a source block as Source's do.
class Catalog
{
public:
    struct Entry
    {
        SourceConfig config;
        std::shared_ptr<Source> source;
    };

    static Result<Catalog> open(const std::vector<SourceConfig>& sources, std::vector<ActionDefinition> actions,
                                const Limits& limits);

    [[nodiscard]] const std::vector<Entry>& sources() const { return m_sources; }
    [[nodiscard]] const std::vector<ActionDefinition>& actions() const { return m_actions; }

    /// An empty name means the only source.
    [[nodiscard]] Result<const Entry*> source(const QString& name) const;

    /// Validates the parameters, fills in defaults and previews the action. `edit_rows` takes its source from the
    /// parameter `source` when several allow edits.
    [[nodiscard]] Result<Proposal> propose(const QString& action, const Json& params) const;

    /// Runs an approved action. If its definition has changed meanwhile, only its receipt is looked up.
    [[nodiscard]] Execution execute(const Action& action, const RowChanges& approved) const;

    /// What `Proposal::definition` would be now; empty if there is no such action. Reaches no source.
    [[nodiscard]] QString definitionOf(const QString& action, const QString& source) const;

    /// Compiles a declared action against its source.
    [[nodiscard]] Result<> validate(const ActionDefinition& action) const;

private:
    std::vector<Entry> m_sources;
    std::vector<ActionDefinition> m_actions;
};

} // namespace belay
