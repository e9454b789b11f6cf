#include "app/engine/rules/reviewed_rows.h"

#include "app/engine/rules/duplicates.h"
#include "models/base/digest.h"

#include <future>

namespace belay {

RowSet::RowSet(RowChanges rows)
    : changes(std::move(rows)),
      count(std::ssize(changes)),
      summary(summarize(changes)),
      digest(contentDigest(changes)),
      tally(tallyByTable(changes))
{ }

ReviewedRows::ReviewedRows(RowChanges rows, ActionKind kind)
    : RowSet(std::move(rows)),
      direct(std::ranges::count(changes, false, &RowChange::indirect)),
      hides(!std::ranges::all_of(changes, &QStringList::isEmpty, &RowChange::hidden))
{
    // The digests read nothing of what the patterns mark.
    constexpr qint64 rowsWorthAThread = 1'000;
    const std::launch when = count < rowsWorthAThread ? std::launch::deferred : std::launch::async;
    std::future<QString> digested = std::async(when, effectDigest, std::cref(changes));
    if (traitsOf(kind).hasRows) {
        std::future<QByteArray> moved = std::async(when, rules::movementsOf, std::cref(changes));
        patterns = markPatterns(changes);
        concerns = concernsAbout(changes, {});
        gist = gistOf(changes);
        movements = moved.get();
    }
    effect = digested.get();
}

ReviewedProposal::ReviewedProposal(Proposal proposal)
    : Proposal(std::move(proposal)), rows(std::exchange(preview.changes, {}), kind)
{
    makeDigests();
}

ReviewedProposal::ReviewedProposal(Proposal proposal, ReviewedRows reviewed)
    : Proposal(std::move(proposal)), rows(std::move(reviewed))
{
    makeDigests();
}

void ReviewedProposal::makeDigests()
{
    effect = digestOf(toBytes(Json::array({action, source, params, rows.effect})));
    if (!harmless)
        likeness =
            rules::likenessOf({.kind = kind, .action = action, .source = source, .params = params}, rows.movements);
}

} // namespace belay
