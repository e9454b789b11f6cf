#pragma once

#include "app/agents/steps/source_work.h"
#include "app/engine/store/history_readers.h"

namespace belay {

/// Previews and executes the actions of one kind. Any thread may call these, and none blocks. Each `done` is called
/// once, from any thread.
class Performer
{
public:
    using Progress = std::function<void(CallProgress)>;
    using Ended = std::function<void(Execution)>;

    virtual ~Performer() = default;

    /// The card for a person's proposal or edit. It changes nothing. By default it is refused.
    virtual void preview(const Asker& asker, const Intent& intent, const Callback<Proposal>& done);
    /// The card that takes back a `reversible` action, and is executed like any other. By default it is refused.
    virtual void previewUndo(const Asker& asker, const Action& original, const Callback<Proposal>& done);
    /// `Unavailable` holds the action for another try, unless it `mayHaveWritten` and runs at most once.
    virtual void execute(const Asker& asker, const Execute& step, const Progress& progress, const Ended& done) = 0;
};

/// An action's stored rows, which are read each time that they are asked for. That blocks.
ApprovedRows storedRows(HistoryReaders& readers, const ActionId& id, ChangeSet set);
/// All of them at once.
Result<RowChanges> storedChanges(HistoryReaders& readers, const ActionId& id, ChangeSet set);

/// For work that `SourceWork` has refused, or that has thrown and so may have written.
SourceWork::Refusal asUnavailable(Performer::Ended done);

} // namespace belay
