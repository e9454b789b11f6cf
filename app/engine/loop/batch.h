#pragma once

#include "app/engine/rules/decide.h"
#include "app/engine/store/store.h"

namespace belay {

struct Arrival
{
    Input input;
    QString key; ///< Of the command, or of the step that this input ends.
};

struct Outcome
{
    QString key;
    Actor actor;
    Command command;
    Result<Subject> subject;
};

/// The inputs that share one commit, and what they decided. The live state is untouched until that has succeeded.
class Batch
{
public:
    explicit Batch(const State& live);
    Q_DISABLE_COPY_MOVE(Batch)

    /// Brings in the finished record that the command names, if any. Returns its work, for Scheduler::isDormant.
    Result<QString> loadWorkNamedBy(const CommandInput& request, Store& store);
    /// The same for a step's result. If the store cannot be read, the result becomes that error.
    void loadDashboardNamedBy(Input& result, Store& store);

    /// Brings in the actions that bear on the input, and that are finished and so not in memory.
    Result<> loadActionsBehind(const Input& input, Store& store);

    /// Ask once the whole batch is decided, so that no reply is older than the update that goes before it.
    Json replyAbout(const Subject& subject, const Actor& actor);

    // After the commit, in this order:
    Update takeUpdate();
    /// What it loaded and what it changed.
    State takeRecords();

    Change change;
    std::vector<Outcome> outcomes;              ///< Of its commands.
    std::vector<Arrival> results;               ///< Its other inputs, kept in case the commit fails.
    std::vector<std::function<void()>> putBack; ///< For each file that it has written, in that case too.

private:
    Result<> loadAll(const RetentionDue& due, Store& store);
    Result<> loadUndoneBy(const ActionId& id, Store& store);

    State m_loaded;
};

} // namespace belay
