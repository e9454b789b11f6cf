#pragma once

/// All that the rules need to know of a change's rows. For a large change that takes seconds to work out, so it is
/// done once, by the thread that makes the input, and never by the engine's.

#include "app/engine/rules/records.h"
#include "app/engine/rules/row_gist.h"
#include "models/records/proposal.h"

#include <memory>

namespace belay {

/// Rows that are in the store already, and wait there for the commit that tells of them.
struct RowsAhead
{
    ActionId action; ///< For a preview's rows, the id that their card is to get.
    Json seals;      ///< The digests of their stored bytes, as their event has them.
};

struct RowSet
{
    RowSet() = default;
    explicit RowSet(RowChanges rows);

    RowChanges changes; ///< Only the first `rowsInReport`, once they are `ahead`.
    std::shared_ptr<const RowsAhead> ahead;

    qint64 count = 0;
    QString summary;
    QString digest; ///< See `contentDigest`.
    std::vector<TableTally> tally;
};

/// The rows of a preview, with the unusual ones marked.
struct ReviewedRows : RowSet
{
    ReviewedRows() = default;
    explicit ReviewedRows(RowChanges rows, ActionKind kind = ActionKind::Rows);

    qint64 direct = 0;
    bool hides = false;
    QString effect;       ///< See `effectDigest`.
    QByteArray movements; ///< See `movementsOf`.
    std::vector<Pattern> patterns;
    std::vector<Concern> concerns;
    RowGist gist;
};

/// Its preview's changes have moved to `rows`.
struct ReviewedProposal : Proposal
{
    ReviewedProposal(Proposal proposal = {});
    ReviewedProposal(Proposal proposal, ReviewedRows reviewed);

    ReviewedRows rows;
    QString effect; ///< See ActionRecord::effect.
    Likeness likeness;

private:
    void makeDigests();
};

} // namespace belay
