#include "models/base/json.h"

#include <QStringDecoder>

#include <algorithm>

namespace belay {
namespace {

// A pass of its own, since the parser's callback hook takes quadratic time on a long list of objects.
bool nestsDeeperThan(QByteArrayView text, int maxDepth)
{
    int depth = 0;
    bool inString = false;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const char byte = text[i];
        if (inString && byte == '\\')
            ++i;
        else if (byte == '"')
            inString = !inString;
        else if (!inString && (byte == ']' || byte == '}'))
            --depth;
        else if (!inString && (byte == '[' || byte == '{') && ++depth > maxDepth)
            return true;
    }
    return false;
}

std::string dumped(const Json& value, int indent = -1)
{
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void appendString(std::string& out, const std::string& text)
{
    const auto isPlain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
    const std::size_t start = out.size();
    out += '"';
    for (auto next = text.begin(); next != text.end();) {
        const auto odd = std::find_if_not(next, text.end(), isPlain);
        out.append(&*next, odd - next);
        if (odd == text.end())
            break;
        if (*odd != '"' && *odd != '\\' && *odd != '\n') {
            out.replace(start, std::string::npos, dumped(text));
            return;
        }
        out += '\\';
        out += *odd == '\n' ? 'n' : *odd;
        next = odd + 1;
    }
    out += '"';
}

/// Gives the library's very bytes, several times as fast, and leaves it whatever is not plain.
void appendValue(std::string& out, const Json& value)
{
    if (value.is_string()) {
        appendString(out, value.get_ref<const std::string&>());
    } else if (value.is_structured() && !value.empty()) {
        const bool isObject = value.is_object();
        out += isObject ? '{' : '[';
        for (auto item = value.begin(); item != value.end(); ++item) {
            if (isObject) {
                appendString(out, item.key());
                out += ':';
            }
            appendValue(out, *item);
            out += ',';
        }
        out.back() = isObject ? '}' : ']';
    } else if (value.is_number_integer()) {
        out += value.is_number_unsigned() ? std::to_string(value.get<quint64>()) : std::to_string(value.get<qint64>());
    } else if (value.is_boolean()) {
        out += value.get<bool>() ? "true" : "false";
    } else if (value.is_structured()) {
        out += value.is_object() ? "{}" : "[]";
    } else {
        out += value.is_null() ? "null" : dumped(value);
    }
}

} // namespace

Result<Json> parseJson(QByteArrayView text, int maxDepth)
{
    if (nestsDeeperThan(text, maxDepth))
        return Error{ErrorCode::LimitExceeded, QString("JSON is nested deeper than the limit of %1.").arg(maxDepth)};
    // The parser would take a NUL for the end of the text and ignore the rest.
    if (text.contains('\0'))
        return Error{ErrorCode::Invalid, "Not valid JSON: it holds a NUL byte."};
    try {
        return Json::parse(text.begin(), text.end());
    } catch (const Json::exception& failure) {
        const QString detail = QString::fromUtf8(failure.what()).section("] ", 1);
        return Error{ErrorCode::Invalid, "Not valid JSON: " + detail.left(300)};
    }
}

QByteArray toBytes(const Json& value, int indent)
{
    if (indent >= 0)
        return QByteArray::fromStdString(dumped(value, indent));
    std::string text;
    appendValue(text, value);
    return QByteArray::fromStdString(text);
}

QString toText(const Json& value, int indent)
{
    return QString::fromUtf8(toBytes(value, indent));
}

QString exactText(QByteArrayView utf8)
{
    using enum QStringConverter::Flag;
    return QStringDecoder(QStringConverter::Utf8, Stateless | ConvertInitialBom).decode(utf8);
}

const Json& member(const Json& object, const char* key)
{
    static const Json null;
    const auto found = object.find(std::string_view(key));
    return found == object.end() ? null : *found;
}

QString stringIn(const Json& value)
{
    return value.is_string() ? value.get<QString>() : QString();
}

} // namespace belay

void nlohmann::adl_serializer<QString>::to_json(json& out, const QString& text)
{
    out = text.toStdString();
}

void nlohmann::adl_serializer<QString>::from_json(const json& in, QString& text)
{
    text = belay::exactText(in.get_ref<const std::string&>());
}
