#pragma once

#include "app/sources/source.h"

#include <functional>

namespace belay {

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

    /// The source that a proposal would reach; empty if it would be refused for want of one. Reaches no source.
    [[nodiscard]] QString sourceOf(const QString& action, const Json& params) const;

    /// A copy that reaches each source through what `wrap` makes of it.
    [[nodiscard]] Catalog through(const std::function<std::shared_ptr<Source>(const Entry&)>& wrap) const;

    /// The names of the sources that allow `edit_rows`.
    [[nodiscard]] QStringList editableSources() const;

    /// What a service offers now, which only it can say. Beside other sources the names are "SOURCE.NAME".
    [[nodiscard]] Result<std::vector<ActionDefinition>> offeredActions(const Entry& service) const;

    /// Validates the parameters and fills in defaults. `edit_rows` takes its source from the parameter `source` when
    /// several allow edits. Reaches no source, so a service's action keeps the parameters that it was given.
    [[nodiscard]] Result<Proposal> outline(const QString& action, const Json& params) const;

    /// The same, with its preview.
    [[nodiscard]] Result<Proposal> propose(const QString& action, const Json& params) const;

    /// Previews the inverse of what the action has `written`. It needs only the source, not the action's definition.
    [[nodiscard]] Result<Proposal> proposeUndo(const Action& original, RowChanges written) const;

    /// Previews the writing of a card's `rows`, less those to `exclude`.
    [[nodiscard]] Result<Proposal> proposePart(const Action& card, RowChanges rows,
                                               const std::vector<RowName>& exclude) const;

    /// Runs an approved action, or for an undo puts back `undone`. If its definition has changed meanwhile, only its
    /// receipt is looked up.
    [[nodiscard]] Execution execute(const Action& action, const ApprovedRows& approved, RowChanges undone = {}) const;

    /// What `Proposal::definition` would be now; empty if there is no such action. Reaches no source.
    [[nodiscard]] QString definitionOf(const QString& action, const QString& source) const;
    [[nodiscard]] QString definitionOf(const Action& action) const;

    /// Compiles a declared action against its source.
    [[nodiscard]] Result<> validate(const ActionDefinition& action) const;

private:
    [[nodiscard]] const ActionDefinition* declared(const QString& action) const;
    [[nodiscard]] Result<QString> sourceFor(const QString& action, const Json& params) const;
    [[nodiscard]] QString prefixOf(const Entry& service) const;
    /// The service that the name belongs to, if any.
    [[nodiscard]] const Entry* serviceFor(const QString& action) const;
    [[nodiscard]] Result<Proposal> proposeOffered(const Entry& service, const QString& action,
                                                  const Json& params) const;
    [[nodiscard]] Plan planFor(const Entry& service, const QString& action, const Json& params) const;
    [[nodiscard]] Error unknownAction(const QString& action) const;

    std::vector<Entry> m_sources;
    std::vector<ActionDefinition> m_actions;
};

} // namespace belay
