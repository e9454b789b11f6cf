#include "app/agents/providers/json_excerpt.h"

#include "models/base/json.h"

#include <QByteArrayList>

#include <algorithm>
#include <utility>
#include <vector>

// Values are passed on as the bytes that they came in. Parsing them would sort their keys, round long numbers, and
// fail on a document of which only the start is at hand.

namespace belay {
namespace {

constexpr int deepestCut = 16;
constexpr qsizetype smallestValue = 48;
constexpr auto cutMark = "… [cut]\"";
constexpr auto excerptMember =
    R"("excerpt":"Too long, so lists end early, and text ends at [cut]. Do not treat it as complete. )"
    R"(To see more, ask for fewer rows or columns, or for a count or a sum."})";

/// A member of an object or an item of a list.
struct JsonPiece
{
    QByteArray key; ///< With its colon.
    QByteArray value;
    bool isWhole = true;

    [[nodiscard]] qsizetype size() const { return key.size() + value.size() + 1; }
};

/// Empty if more follows the closing bracket.
std::optional<std::vector<JsonPiece>> piecesOf(const QByteArray& container)
{
    std::vector<JsonPiece> pieces;
    QByteArray key;
    qsizetype start = 1;
    const auto take = [&](qsizetype end) {
        const qsizetype from = std::exchange(start, end + 1);
        return container.mid(from, end - from).trimmed();
    };
    int depth = 0;
    bool inString = false;
    for (qsizetype i = 1; i < container.size(); ++i) {
        const char byte = container[i];
        const bool closes = byte == ']' || byte == '}';
        if (inString && byte == '\\') {
            ++i;
        } else if (inString || byte == '"') {
            inString = inString != (byte == '"');
        } else if (byte == '[' || byte == '{' || (closes && depth > 0)) {
            depth += closes ? -1 : 1;
        } else if (depth == 0 && byte == ':') {
            key = take(i) + ':';
        } else if (depth == 0 && (byte == ',' || closes)) {
            if (const QByteArray value = take(i); !value.isEmpty())
                pieces.push_back({std::exchange(key, {}), value});
            if (closes)
                return take(container.size()).isEmpty() ? std::optional(pieces) : std::nullopt;
        }
    }
    if (const QByteArray rest = take(container.size()); !rest.isEmpty() && (container[0] == '[' || !key.isEmpty()))
        pieces.push_back({key, rest, false});
    return pieces;
}

QByteArray startOfString(const QByteArray& text, qsizetype limit)
{
    // Back to a place that splits no character, escape or pair of surrogates, which is never far.
    constexpr qsizetype longestEscape = 12;
    const qsizetype end = std::min(text.size() - 1, limit - QByteArrayView(cutMark).size());
    for (qsizetype length = end; length > std::max<qsizetype>(end - longestEscape, 0); --length) {
        if (QByteArray start = text.first(length) + cutMark; Json::accept(start.begin(), start.end()))
            return start;
    }
    return '"' + QByteArray(cutMark);
}

QByteArray shrunk(const JsonPiece& piece, qsizetype limit, int depth, bool isRow);

/// Every piece keeps its place, and what the short ones leave of their equal parts goes to the long ones.
QByteArrayList everyPiece(const std::vector<JsonPiece>& pieces, qsizetype room, int depth)
{
    std::vector<qsizetype> sizes;
    qsizetype left = room;
    for (const JsonPiece& piece : pieces) {
        sizes.push_back(piece.value.size());
        left -= piece.key.size() + 1;
    }
    std::sort(sizes.begin(), sizes.end());
    qsizetype part = left;
    for (qsizetype i = 0; i < std::ssize(sizes); left -= sizes[i++]) {
        part = left / (std::ssize(sizes) - i);
        if (sizes[i] > part)
            break;
    }
    QByteArrayList kept;
    for (const JsonPiece& piece : pieces) {
        kept << piece.key + shrunk(piece, std::max(part, smallestValue), depth, piece.key.isEmpty());
        room -= kept.last().size() + 1;
        if (room < 0) {
            kept.removeLast();
            break;
        }
    }
    return kept;
}

QByteArrayList firstPieces(const std::vector<JsonPiece>& pieces, qsizetype room, int depth)
{
    QByteArrayList kept;
    qsizetype left = room;
    for (const JsonPiece& piece : pieces) {
        left -= piece.size();
        if (left < 0 || !piece.isWhole)
            break;
        kept << piece.value;
    }
    // A row that is too long for any excerpt can be read in no other way.
    if (kept.isEmpty() && !pieces.empty() && room > 8 * smallestValue)
        kept << shrunk(pieces.front(), room, depth, true);
    return kept;
}

/// A list that `isRow` is one of cells, whose places give them their meaning.
QByteArray shrunk(const JsonPiece& piece, qsizetype limit, int depth, bool isRow)
{
    const QByteArray& value = piece.value;
    if (piece.isWhole && value.size() <= limit)
        return value;
    if (value.startsWith('"'))
        return startOfString(value, limit);
    const bool isList = value.startsWith('[');
    const auto pieces = depth < deepestCut && (isList || value.startsWith('{')) ? piecesOf(value) : std::nullopt;
    if (!pieces)
        return '"' + QByteArray(cutMark);
    const auto keep = isList && !isRow ? firstPieces : everyPiece;
    return value.front() + keep(*pieces, limit - 2, depth + 1).join(',') + (isList ? ']' : '}');
}

/// Whether it is JSON as far as it goes.
bool beginsAsJson(const QByteArray& text)
{
    try {
        std::ignore = Json::parse(text.begin(), text.end());
        return true;
    } catch (const Json::parse_error& failure) {
        return std::cmp_greater(failure.byte, text.size());
    } catch (const Json::exception&) {
        return false;
    }
}

} // namespace

std::optional<QByteArray> excerptOfJson(const QByteArray& text, qsizetype limit)
{
    const QByteArray document = text.trimmed();
    if ((!document.startsWith('{') && !document.startsWith('[')) || !beginsAsJson(document))
        return std::nullopt;
    auto members = piecesOf(document.startsWith('[') ? R"({"items":)" + document : document);
    if (!members)
        return std::nullopt;
    for (JsonPiece& piece : *members) {
        if (piece.key == R"("cut":)" && piece.value == "false")
            piece.value = "true";
    }
    const QByteArrayList kept = everyPiece(*members, limit - QByteArrayView(excerptMember).size() - 1, 0);
    QByteArray excerpt = '{' + (kept + QByteArrayList{excerptMember}).join(',');
    if (!Json::accept(excerpt.begin(), excerpt.end()))
        return std::nullopt;
    return excerpt;
}

} // namespace belay
