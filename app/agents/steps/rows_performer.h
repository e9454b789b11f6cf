#pragma once

#include "app/agents/steps/performer.h"
#include "app/agents/steps/store_check.h"

namespace belay {

/// Changes the rows of a source.
class RowsPerformer : public Performer
{
public:
    RowsPerformer(const LiveConfiguration& configuration, SourceWork& sources, HistoryReaders& readers,
                  StoreCheck& storeCheck)
        : m_configuration(configuration), m_sources(sources), m_readers(readers), m_storeCheck(storeCheck)
    { }

    void preview(const Asker& asker, const Intent& intent, const Callback<Proposal>& done) override;
    void previewUndo(const Asker& asker, const Action& original, const Callback<Proposal>& done) override;
    void execute(const Asker& asker, const Execute& step, const Progress& progress, const Ended& done) override;

private:
    Execution executeHere(const Catalog& catalog, const Action& action);

    const LiveConfiguration& m_configuration;
    SourceWork& m_sources;
    HistoryReaders& m_readers;
    StoreCheck& m_storeCheck;
};

} // namespace belay
