#pragma once

/// The performers of the kinds that are calls to a tool.

#include "app/agents/steps/outside_tools.h"
#include "app/agents/steps/performer.h"

namespace belay {

/// Has one family of outside tools perform its calls, and hands it the changes that are stored with them.
class ToolPerformer : public Performer
{
public:
    ToolPerformer(OutsideTools& family, SourceWork& sources, HistoryReaders& readers)
        : m_family(family), m_sources(sources), m_readers(readers)
    { }

    void preview(const Asker& asker, const Intent& intent, const Callback<Proposal>& done) override;
    void previewUndo(const Asker& asker, const Action& original, const Callback<Proposal>& done) override;
    void execute(const Asker& asker, const Execute& step, const Progress& progress, const Ended& done) override;

private:
    OutsideTools& m_family;
    SourceWork& m_sources;
    HistoryReaders& m_readers;
};

/// Runs a read that a rule has asked about.
class ReadPerformer : public Performer
{
public:
    /// Runs the call as it would without the rule.
    using Read = std::function<void(const Asker&, const RunTool&, Callback<OutsideTools::Prepared>)>;

    explicit ReadPerformer(Read read) : m_read(std::move(read)) { }

    void execute(const Asker& asker, const Execute& step, const Progress& progress, const Ended& done) override;

private:
    Read m_read;
};

/// An approval hands a coding agent's call back to that agent, so Belay must never run one.
class DelegatedPerformer : public Performer
{
public:
    void execute(const Asker& asker, const Execute& step, const Progress& progress, const Ended& done) override;
};

} // namespace belay
