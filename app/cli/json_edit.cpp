#include "app/cli/json_edit.h"

#include "app/workspace/config_syntax.h"

namespace belay {
namespace {

struct Extent
{
    qsizetype end = 0;
    QByteArray comments; ///< Those inside, each with what ends it.
};

/// Past the string, comment or other single byte at `offset`.
qsizetype endOfPiece(const QByteArray& text, qsizetype offset)
{
    const QByteArrayView rest = QByteArrayView(text).sliced(offset);
    if (rest.startsWith("/*"))
        return offset + rest.indexOf("*/", 2) + 2;
    qsizetype length = 1;
    if (rest.startsWith("//")) {
        while (rest[length - 1] != '\n' && (rest[length - 1] != '\r' || rest[length] == '\n'))
            ++length;
    } else if (rest.startsWith('"')) {
        while (rest[length] != '"')
            length += rest[length] == '\\' ? 2 : 1;
        ++length;
    }
    return offset + length;
}

/// Of the value at `offset`, in a text that is known to be a valid object.
Extent extentOf(const QByteArray& text, qsizetype offset)
{
    Extent extent{offset};
    for (int depth = 0;
         depth > 0 || extent.end == offset || !QByteArrayView(",}/ \t\r\n").contains(text[extent.end]);) {
        const qsizetype start = std::exchange(extent.end, endOfPiece(text, extent.end));
        if (text[start] == '/')
            extent.comments += text.sliced(start, extent.end - start);
        else if (text[start] == '{' || text[start] == '[')
            ++depth;
        else if ((text[start] == '}' || text[start] == ']') && --depth == 0)
            break;
    }
    return extent;
}

QByteArray withKeyAdded(QByteArray text, const ConfigNode& root, const QString& key, const Json& value)
{
    const QByteArray lineBreak = text.contains("\r\n") ? "\r\n" : "\n";
    const qsizetype brace = extentOf(text, root.offset).end - 1;
    const qsizetype lastValueEnd = root.children.empty() ? 0 : extentOf(text, root.children.back().offset).end;
    const QByteArray opening = text[brace - 1] == '\n' ? QByteArray() : lineBreak;
    text.insert(brace, opening + "  " + toBytes(key) + ": " + toBytes(value) + lineBreak);
    return root.children.empty() ? text : text.insert(lastValueEnd, ',');
}

} // namespace

Result<QByteArray> withKeySet(QByteArray text, const QString& key, const Json& value)
{
    try {
        const ConfigNode root = parseConfigText(text);
        if (!root.value.is_object())
            throw ConfigFault{root.offset, "Expected an object."};
        const auto old = std::ranges::find(root.children, key, &ConfigNode::key);
        if (old == root.children.end())
            return value.is_null() ? text : withKeyAdded(text, root, key, value);
        const Extent extent = extentOf(text, old->offset);
        return text.replace(old->offset, extent.end - old->offset, extent.comments + toBytes(value));
    } catch (const ConfigFault& fault) {
        return Error{ErrorCode::Configuration, placeOf(text, fault.offset) + ": " + fault.message};
    }
}

} // namespace belay
