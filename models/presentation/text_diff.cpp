#include "models/presentation/text_diff.h"

#include "models/base/json.h"
#include "models/base/text.h"

#include <QHash>

#include <algorithm>
#include <span>

namespace belay {
namespace {

/// One round of the search keeps the square of this in memory.
constexpr int editsPerRound = 1'000;
constexpr qint64 mostSearchSteps = 10'000'000;

/// One of the two texts.
struct DiffSide
{
    explicit DiffSide(std::string_view text)
    {
        while (!text.empty()) {
            const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
            lines.push_back(text.substr(0, length));
            text.remove_prefix(length);
        }
        kept.resize(lines.size());
    }

    [[nodiscard]] bool hasBareLineFeed() const
    {
        return std::ranges::any_of(
            lines, [](std::string_view line) { return line.ends_with('\n') && !line.ends_with("\r\n"); });
    }

    std::vector<std::string_view> lines; ///< Each with its ending.
    std::vector<bool> kept;              ///< Whether the other text has that line in its place.
};

/// A line that both texts have somewhere. Equal lines have equal ids.
struct SharedLine
{
    int id;
    std::size_t index;
};

using SharedLines = std::span<const SharedLine>;

/// Marks the lines that two texts keep, by Myers' search for the shortest edit script.
class LineAligner
{
public:
    LineAligner(DiffSide& before, DiffSide& after) : m_before(before), m_after(after) { }

    void align()
    {
        QHash<QByteArrayView, int> ids;
        const auto idsOf = [&ids](const DiffSide& side) {
            std::vector<SharedLine> found;
            found.reserve(side.lines.size());
            for (const std::string_view line : side.lines) {
                int& id = ids[QByteArrayView(line.data(), std::ssize(line))];
                if (id == 0)
                    id = static_cast<int>(ids.size());
                found.push_back({id, found.size()});
            }
            return found;
        };
        std::vector<SharedLine> left = idsOf(m_before);
        std::vector<SharedLine> right = idsOf(m_after);
        // Lines that only one side has cannot match, and without them a rewrite costs the search nothing.
        dropUnshared(left, right, ids.size());
        dropUnshared(right, left, ids.size());

        for (m_left = left, m_right = right; !m_left.empty() && !m_right.empty();) {
            if (m_left.back().id != m_right.back().id)
                break;
            keep(m_left.back(), m_right.back());
            m_left = m_left.first(m_left.size() - 1);
            m_right = m_right.first(m_right.size() - 1);
        }
        while (!m_left.empty() && !m_right.empty() && m_steps < mostSearchSteps)
            searchOneRound();
    }

private:
    /// For each diagonal -d, -d+2 … d, how many left lines the best path of d edits has passed; -1 if there is none.
    using Front = std::vector<int>;

    static void dropUnshared(std::vector<SharedLine>& lines, const std::vector<SharedLine>& others, qsizetype idCount)
    {
        std::vector<bool> shared(static_cast<std::size_t>(idCount) + 1);
        for (const SharedLine& line : others)
            shared[line.id] = true;
        std::erase_if(lines, [&shared](const SharedLine& line) { return !shared[line.id]; });
    }

    void keep(const SharedLine& left, const SharedLine& right)
    {
        m_before.kept[left.index] = true;
        m_after.kept[right.index] = true;
    }

    /// Where a path enters `slot` of the front after `previous`, and the slot that it comes from.
    [[nodiscard]] std::pair<int, int> entryOf(const Front& previous, int slot) const
    {
        const int edits = static_cast<int>(previous.size());
        if (edits == 0)
            return {0, 0};
        const int diagonal = 2 * slot - edits;
        const bool canRemove = slot > 0 && previous[slot - 1] >= 0 && previous[slot - 1] < std::ssize(m_left);
        const bool canAdd = slot < edits && previous[slot] >= 0 && previous[slot] - diagonal <= std::ssize(m_right);
        const int byRemoving = canRemove ? previous[slot - 1] + 1 : -1;
        const int byAdding = canAdd ? previous[slot] : -1;
        return byRemoving > byAdding ? std::pair(byRemoving, slot - 1) : std::pair(byAdding, slot);
    }

    /// Follows the path that gets furthest within a round's edits, and leaves what lies beyond it to the next round.
    void searchOneRound()
    {
        const auto width = static_cast<int>(m_left.size());
        const auto height = static_cast<int>(m_right.size());
        std::vector<Front> fronts(1);
        int furthest = -1;
        int bestEdits = 0;
        int bestSlot = 0;
        for (int edits = 0; edits <= editsPerRound && furthest < width + height && m_steps < mostSearchSteps; ++edits) {
            Front front(edits + 1, -1);
            for (int slot = 0; slot <= edits; ++slot, ++m_steps) {
                int x = entryOf(fronts.back(), slot).first;
                if (x < 0)
                    continue;
                int y = x - (2 * slot - edits);
                for (; x < width && y < height && m_left[x].id == m_right[y].id; ++x, ++y)
                    ++m_steps;
                front[slot] = x;
                if (x + y > furthest)
                    std::tie(furthest, bestEdits, bestSlot) = std::tuple(x + y, edits, slot);
            }
            fronts.push_back(std::move(front));
        }

        const int passed = fronts[bestEdits + 1][bestSlot];
        for (int edits = bestEdits, slot = bestSlot; edits >= 0; --edits) {
            const auto [entry, from] = entryOf(fronts[edits], slot);
            for (int x = entry; x < fronts[edits + 1][slot]; ++x)
                keep(m_left[x], m_right[x - (2 * slot - edits)]);
            slot = from;
        }
        m_left = m_left.subspan(passed);
        m_right = m_right.subspan(furthest - passed);
    }

    DiffSide& m_before;
    DiffSide& m_after;
    SharedLines m_left;
    SharedLines m_right;
    qint64 m_steps = 0;
};

QString shownDiffLine(std::string_view line, bool marksCrLf)
{
    const bool endsInCrLf = line.ends_with("\r\n");
    line.remove_suffix(endsInCrLf ? 2 : line.ends_with('\n') ? 1 : 0);
    QString shown = revealInvisible(exactText({line.data(), std::ssize(line)}), LineBreaks::Keep);
    return shown.replace('\t', "→   ") + (endsInCrLf && marksCrLf ? "⟨CRLF⟩" : "");
}

} // namespace

QString signOf(DiffLine::Kind kind)
{
    return QStringView(u" -+⋮\\▸").at(static_cast<qsizetype>(kind));
}

std::vector<DiffLine> numberedLines(std::string_view text)
{
    const DiffSide side(text);
    std::vector<DiffLine> lines;
    lines.reserve(side.lines.size());
    for (const std::string_view line : side.lines)
        lines.push_back({.newNumber = static_cast<int>(lines.size()) + 1, .text = shownDiffLine(line, true)});
    return lines;
}

TextDiff diffText(std::string_view before, std::string_view after, int context)
{
    if (before == after)
        return {};
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; before.starts_with(mark) && after.starts_with(mark)) {
        before.remove_prefix(mark.size());
        after.remove_prefix(mark.size());
    }
    DiffSide left(before);
    DiffSide right(after);
    LineAligner(left, right).align();

    using Kind = DiffLine::Kind;
    const bool marksCrLf = left.hasBareLineFeed() || right.hasBareLineFeed();
    TextDiff diff;
    const auto add = [&](Kind kind, int oldNumber, int newNumber) {
        const std::string_view line = oldNumber > 0 ? left.lines[oldNumber - 1] : right.lines[newNumber - 1];
        diff.lines.push_back({kind, oldNumber, newNumber, shownDiffLine(line, marksCrLf)});
        if (kind != Kind::Same && !line.ends_with('\n'))
            diff.lines.push_back({.kind = Kind::Note, .text = "no line break at the end"});
    };
    const auto width = static_cast<int>(left.lines.size());
    const auto height = static_cast<int>(right.lines.size());
    for (int x = 0, y = 0; x < width || y < height;) {
        int same = 0;
        while (x + same < width && y + same < height && left.kept[x + same] && right.kept[y + same])
            ++same;
        const int leading = x + y == 0 ? 0 : context;
        const int trailing = x + same == width && y + same == height ? 0 : context;
        const int skipped = same - leading - trailing;
        for (int offset = 0; offset < same; ++offset) {
            // A gap takes a line itself, so a single line is shown instead.
            if (skipped < 2 || offset < leading || offset >= same - trailing)
                add(Kind::Same, x + offset + 1, y + offset + 1);
            else if (offset == leading)
                diff.lines.push_back({.kind = Kind::Gap, .text = counted(skipped, "unchanged line")});
        }
        for (x += same; x < width && !left.kept[x]; ++diff.removed)
            add(Kind::Removed, ++x, 0);
        for (y += same; y < height && !right.kept[y]; ++diff.added)
            add(Kind::Added, 0, ++y);
    }
    return diff;
}

} // namespace belay
