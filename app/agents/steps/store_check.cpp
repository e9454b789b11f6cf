#include "app/agents/steps/store_check.h"

#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"

namespace belay {
namespace {

constexpr std::chrono::seconds patienceAtStart{2};
// Receipts bear the time of the database's clock.
constexpr std::chrono::hours mostClockSkew{24};
constexpr Milliseconds patienceAtTakeover{300};
constexpr std::chrono::minutes clockSkewAtTakeover{2};

/// All that a receipt tells.
LaterOutcome laterOutcomeFrom(const Receipt& receipt, const QString& source, RowChanges written)
{
    Action action{.id = receipt.id,
                  .status = ActionStatus::Executed,
                  .action = "recovered",
                  .description = "Known only from its receipt, which does not say who proposed or approved it.",
                  .source = source,
                  .changeCount = std::ssize(written),
                  .summary = summarize(written),
                  .reversible = true,
                  .createdAt = receipt.executedAt,
                  .expiresAt = receipt.executedAt};
    return {std::move(action), receipt.executedAt, std::move(written)};
}

/// Whether a receipt would be news to a store that has its action with this status, or not at all.
bool wouldBeNews(const ActionId& id, std::optional<ActionStatus> status, const Lineage& lineage)
{
    constexpr qsizetype untaggedLength = 16;
    if (!status) {
        return id.text.size() > untaggedLength
            && std::ranges::any_of(lineage.tags, [&id](const QString& tag) { return id.text.endsWith(tag); });
    }
    // A crash leaves the first, and a person who resolves it the last.
    const bool wasSent =
        status == ActionStatus::Executing || status == ActionStatus::Unknown || status == ActionStatus::Failed;
    return status != ActionStatus::Executed && (!wasSent || lineage.known.isBackup);
}

/// The actions whose receipts are worth reading.
Result<std::vector<Receipt>> suspectsAmong(std::vector<Receipt> receipts, const QString& source, const Lineage& lineage,
                                           History& history)
{
    // A service cannot list its receipts, but it can be asked about each card.
    ListActions open{.statuses = {ActionStatus::Proposed, ActionStatus::Approved, ActionStatus::Executing}};
    for (bool hasMore = lineage.known.isBackup; hasMore; hasMore = open.after.has_value()) {
        const Result<Page<Action>> page = history.page(open, {});
        if (!page)
            return page.error();
        for (const Action& card : page->items) {
            if (traitsOf(card.kind).hasRows && card.source == source
                && std::ranges::count(receipts, card.id, &Receipt::id) == 0)
                receipts.push_back({card.id, currentTime()});
        }
        open.after = page->next;
    }
    std::vector<Receipt> suspects;
    for (const Receipt& receipt : receipts) {
        const Result<std::optional<ActionStatus>> status = history.statusOf(receipt.id);
        if (!status)
            return status.error();
        if (wouldBeNews(receipt.id, *status, lineage))
            suspects.push_back(receipt);
    }
    return suspects;
}

} // namespace

void StoreCheck::begin(const std::shared_ptr<const Toolkit>& toolkit, Lineage lineage, bool isTakeover, Report report)
{
    m_report = std::move(report);
    m_lineage = std::move(lineage);
    m_margin = isTakeover ? clockSkewAtTakeover : mostClockSkew;
    std::unique_lock lock(m_mutex);
    m_gathered = std::exchange(m_lineage.known, {.isBackup = m_lineage.known.isBackup});
    for (const Catalog::Entry& entry : toolkit->catalog.sources()) {
        if (entry.config.receipts) {
            m_unchecked << entry.config.name;
            m_progress.try_emplace(entry.config.name);
        }
    }
    for (const Catalog::Entry& entry : toolkit->catalog.sources()) {
        if (!entry.config.receipts)
            continue;
        m_threads.emplace_back([this, entry] {
            if (const Result<> asked = guarded("reading receipts", [&] { return ask(entry); }); !asked)
                qCWarning(lcSources) << "The receipts of" << entry.config.name << "were not read:" << asked.error();
            const std::scoped_lock counting(m_mutex);
            ++m_answers;
            m_answered.notify_all();
        });
    }
    const auto allAnswered = [this] { return m_answers == m_progress.size(); };
    if (m_gathered->isBackup)
        m_answered.wait(lock, allAnswered);
    else
        m_answered.wait_for(lock, isTakeover ? patienceAtTakeover : patienceAtStart, allAnswered);
    m_gathered->unchecked = m_unchecked;
    m_report(*std::exchange(m_gathered, std::nullopt));
}

Result<> StoreCheck::clear(const Catalog& catalog, const QString& source)
{
    const Result<const Catalog::Entry*> entry = catalog.source(source);
    if (!entry || !(*entry)->config.receipts || !isUnchecked(source))
        return Done{};
    if (const Result<> asked = ask(**entry); !asked)
        return asked.error();
    if (m_progress.at(source).hadNews)
        return Error{ErrorCode::Unavailable, "Its source's receipts must first be compared with the store."};
    return Done{};
}

bool StoreCheck::isUnchecked(const QString& source)
{
    const std::scoped_lock lock(m_mutex);
    return m_unchecked.contains(source);
}

Result<> StoreCheck::ask(const Catalog::Entry& entry)
{
    Progress& progress = m_progress.at(entry.config.name);
    const std::scoped_lock turn(progress.asking);
    if (!isUnchecked(entry.config.name))
        return Done{};
    Result<std::vector<LaterOutcome>> missed = runsMissedOn(entry);
    if (!missed)
        return missed.error();
    progress.hadNews = !missed->empty();

    const std::scoped_lock lock(m_mutex);
    m_unchecked.removeAll(entry.config.name);
    if (m_gathered)
        std::ranges::move(*missed, std::back_inserter(m_gathered->laterOutcomes));
    else
        m_report(StoreChecked{.laterOutcomes = *std::move(missed), .unchecked = m_unchecked});
    return Done{};
}

Result<std::vector<LaterOutcome>> StoreCheck::runsMissedOn(const Catalog::Entry& entry)
{
    const Result<std::vector<Receipt>> recent =
        entry.source->receiptsSince(std::max<Timestamp>(m_lineage.since - m_margin, {}));
    if (!recent)
        return recent.error();
    Result<std::vector<Receipt>> suspects = std::vector<Receipt>();
    m_readers.readHere(
        [&](History& history) { suspects = suspectsAmong(*recent, entry.config.name, m_lineage, history); });
    if (!suspects)
        return suspects.error();

    std::vector<LaterOutcome> laterOutcomes;
    for (const Receipt& receipt : *suspects) {
        Result<std::optional<RowChanges>> written = entry.source->receipt(receipt.id);
        if (!written)
            return written.error();
        if (std::optional<RowChanges>& rows = *written)
            laterOutcomes.push_back(laterOutcomeFrom(receipt, entry.config.name, *std::move(rows)));
    }
    return laterOutcomes;
}

} // namespace belay
