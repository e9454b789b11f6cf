#include "app/engine/store/row_slices.h"

#include "app/engine/store/open_rows.h"
#include "app/engine/store/row_context.h"
#include "app/engine/store/stored.h"
#include "models/base/cell.h"

namespace belay::store {
namespace {

/// Roughly the bytes that take as long to write.
std::size_t weightOf(const Json& value)
{
    constexpr std::size_t costOfValue = 64;
    std::size_t weight = costOfValue + (value.is_string() ? value.get_ref<const std::string&>().size() : 0);
    for (auto part = value.begin(); value.is_structured() && part != value.end(); ++part)
        weight += weightOf(*part);
    return weight;
}

std::span<const RowChange> firstSliceOf(std::span<const RowChange> rows)
{
    constexpr std::size_t weightOfSlice = 768 * kibibyte;
    constexpr std::size_t weightOfRow = kibibyte;
    std::size_t count = 0;
    for (std::size_t weight = 0; count < rows.size() && weight < weightOfSlice; ++count)
        weight += weightOfRow + weightOf(rows[count].before) + weightOf(rows[count].after);
    return rows.first(count);
}

} // namespace

void addRows(Commit& commit, ActionRows& rows, const QString& source)
{
    addOpenRows(commit.openRows, rows, source);
    StoredChanges& kept = commit.rows.emplace_back(StoredChanges{rows.action, rows.set});
    kept.rows.reserve(rows.changes.size());
    for (RowChange& row : rows.changes) {
        QByteArray context = takeContext(row);
        kept.rows.push_back({stored(row), row.table.toUtf8(), keyText(row.key).toUtf8(), std::move(context)});
    }
}

bool fitsOneSlice(const RowChanges& rows)
{
    return firstSliceOf(rows).size() == rows.size();
}

Result<> RowSlices::writeNext(Store& store, qint64 lastNumber)
{
    if (m_encoding.empty())
        encodeNext();
    Commit commit = m_encoding.front().get();
    if (m_encoding.size() == 1 && m_taken < m_rows.changes.size())
        encodeNext();
    commit.lastNumber = lastNumber;
    commit.rows.front().aheadAfter = static_cast<qint64>(m_written);
    if (const Result<> written = store.write(commit); !written)
        return written.error();
    for (const StoredChange& row : commit.rows.front().rows)
        m_digest.add(row);
    m_written += commit.rows.front().rows.size();
    m_encoding.pop_front();
    return Done{};
}

void RowSlices::encodeNext()
{
    const std::span<RowChange> left = std::span(m_rows.changes).subspan(m_taken);
    const std::span<RowChange> next = left.first(firstSliceOf(left).size());
    m_taken += next.size();
    const auto encode = [](ActionRows slice, const QString& source) {
        static const Change nothing;
        static const std::vector<StoredReply> noReplies;
        Commit commit{nothing, noReplies};
        addRows(commit, slice, source);
        return commit;
    };
    RowChanges rows(std::make_move_iterator(next.begin()), std::make_move_iterator(next.end()));
    m_encoding.emplace_back(
        std::async(std::launch::async, encode, ActionRows{m_rows.action, m_rows.set, std::move(rows)}, m_source));
}

} // namespace belay::store
