#include "app/config/json_edit.h"

#include "app/config/config.h"
#include "app/config/config_file.h"
#include "models/base/files.h"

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

QByteArray withKeyAdded(QByteArray text, const JsonLayout& object, qsizetype depth, const QString& key,
                        const Json& value)
{
    const QByteArray lineBreak = text.contains("\r\n") ? "\r\n" : "\n";
    const QByteArray indent(2 * depth, ' ');
    qsizetype end = extentOf(text, object.offset).end - 1;
    const qsizetype lastValueEnd = object.children.empty() ? 0 : extentOf(text, object.children.back().offset).end;
    while (text[end - 1] == ' ')
        text.remove(--end, 1);
    const QByteArray opening = text[end - 1] == '\n' ? QByteArray() : lineBreak;
    const QByteArray written =
        toBytes(value, value.is_object() ? 2 : -1).replace('\n', QByteArray(lineBreak + indent + "  "));
    text.insert(end, opening + indent + "  " + toBytes(key) + ": " + written + lineBreak + indent);
    return object.children.empty() ? text : text.insert(lastValueEnd, ',');
}

/// The value inside an object for each of the keys.
Json nestedIn(const QStringList& keys, const Json& value)
{
    return keys.isEmpty() ? value : Json{{keys.front().toStdString(), nestedIn(keys.mid(1), value)}};
}

QByteArray withMemberSet(QByteArray text, const JsonLayout& object, const QStringList& path, qsizetype depth,
                         const Json& value)
{
    const QStringList rest = path.mid(depth + 1);
    const auto old = std::ranges::find(object.children, path[depth], &JsonLayout::key);
    if (old == object.children.end())
        return value.is_null() ? text : withKeyAdded(text, object, depth, path[depth], nestedIn(rest, value));
    if (!rest.isEmpty() && text[old->offset] == '{')
        return withMemberSet(text, *old, path, depth + 1, value);
    const Extent extent = extentOf(text, old->offset);
    return text.replace(old->offset, extent.end - old->offset, extent.comments + toBytes(nestedIn(rest, value)));
}

QByteArray withMemberRemoved(QByteArray text, const JsonLayout& object, const QStringList& path)
{
    const auto old = std::ranges::find(object.children, path.front(), &JsonLayout::key);
    if (old == object.children.end())
        return text;
    if (path.size() > 1)
        return withMemberRemoved(text, *old, path.mid(1));
    qsizetype start = old->keyOffset;
    qsizetype end = extentOf(text, old->offset).end;
    if (object.children.size() > 1) {
        // Its own comma goes, or for the last member the one before it.
        const bool isLast = old + 1 == object.children.end();
        qsizetype comma = isLast ? extentOf(text, (old - 1)->offset).end : end;
        while (text[comma] != ',')
            comma = endOfPiece(text, comma);
        text.remove(comma, 1);
        start -= isLast ? 1 : 0;
        end -= isLast ? 1 : 0;
    }
    text.remove(start, end - start);
    const qsizetype line = text.lastIndexOf('\n', start - 1) + 1;
    const qsizetype length = text.indexOf('\n', start) + 1 - line;
    return length > 0 && text.mid(line, length).trimmed().isEmpty() ? text.remove(line, length) : text;
}

} // namespace

Result<> writeSettings(const QString& workspace, const QByteArray& text)
{
    return replaceFile(configPath(workspace), text);
}

Result<QByteArray> withKeySet(const QByteArray& text, const QStringList& path, const Json& value)
{
    try {
        const ConfigText root = parseConfigText(text);
        if (!root.value.is_object())
            throw JsonFault{root.layout.offset, "Expected an object."};
        return withMemberSet(text, root.layout, path, 0, value);
    } catch (const JsonFault& fault) {
        return Error{ErrorCode::Configuration, placeOf(text, fault.offset) + ": " + fault.message};
    }
}

Result<> changeSettings(const QString& workspace, const std::vector<SettingChange>& changes)
{
    Result<QByteArray> text = readConfigFile(configPath(workspace));
    for (auto change = changes.begin(); text && change != changes.end(); ++change)
        text = withKeySet(*text, change->path, change->value);
    return text ? writeSettings(workspace, *text) : text.error();
}

Result<QByteArray> withKeyRemoved(const QByteArray& text, const QStringList& path)
{
    try {
        return withMemberRemoved(text, parseConfigText(text).layout, path);
    } catch (const JsonFault& fault) {
        return Error{ErrorCode::Configuration, placeOf(text, fault.offset) + ": " + fault.message};
    }
}

Result<> removeSetting(const QString& workspace, const QStringList& path)
{
    Result<QByteArray> text = readConfigFile(configPath(workspace));
    if (text)
        text = withKeyRemoved(*text, path);
    return text ? writeSettings(workspace, *text) : text.error();
}

Result<> extendList(const QString& workspace, const QStringList& path, const QStringList& items)
{
    const Result<QByteArray> text = readConfigFile(configPath(workspace));
    if (!text)
        return text.error();
    Result<QStringList> list = readSettings<QStringList>(configPath(workspace), *text, [&path](Setting holder) {
        for (const QString& key : path.first(path.size() - 1))
            holder = holder[key];
        if (!holder)
            holder.expected("an object");
        QStringList present;
        for (const Setting& item : holder[path.back()].items())
            present << item.text({});
        return present;
    });
    if (!list)
        return list.error();
    *list << items;
    list->removeDuplicates();
    return changeSettings(workspace, {{path, *list}});
}

} // namespace belay
