#include "app/platform/json_rpc/headers.h"

#include <QRegularExpression>

#include <cmath>
#include <set>

namespace belay::mcp {
namespace {

constexpr QByteArrayView base64Start = "=?base64?";
constexpr QByteArrayView base64End = "?=";
constexpr auto headerMark = "x-mcp-header";

bool claimsBase64(const QByteArray& value)
{
    return value.size() >= base64Start.size() + base64End.size() && value.startsWith(base64Start)
        && value.endsWith(base64End);
}

bool holdsMark(const Json& json)
{
    return json.is_structured() && (member(json, headerMark).is_string() || std::ranges::any_of(json, holdsMark));
}

QString argumentText(const Json& value)
{
    // JSON Schema takes 3.0 for an integer, and the server will compare the header with "3".
    if (value.is_number_float() && std::trunc(value.get<double>()) == value.get<double>())
        return QString::number(value.get<double>(), 'f', 0);
    return value.is_string() ? stringIn(value) : toText(value);
}

/// Walks a schema and the arguments together.
struct MarkReader
{
    Result<> readProperty(const Json& schema, const Json& value)
    {
        if (schema.contains(headerMark)) {
            const QString name = stringIn(member(schema, headerMark));
            const Json& type = member(schema, "type");
            if (!isHeaderName(name))
                return Error{ErrorCode::Invalid, "An x-mcp-header is not a valid header name."};
            if (type != "string" && type != "integer" && type != "boolean")
                return Error{ErrorCode::Invalid, "An x-mcp-header is not on a string, an integer or a boolean."};
            if (!names.insert(name.toLower()).second)
                return Error{ErrorCode::Invalid, "Two properties have the same x-mcp-header."};
            if (!value.is_null())
                headers[header::parameterPrefix + name.toLower().toLatin1()] = encodeHeaderValue(argumentText(value));
        }
        return readBelow(schema, value);
    }

    Result<> readBelow(const Json& schema, const Json& value)
    {
        if (!schema.is_object())
            return Done{};
        for (const auto& keyword : schema.items()) {
            if (keyword.key() != "properties" && holdsMark(keyword.value()))
                return Error{ErrorCode::Invalid, "An x-mcp-header is not reached through \"properties\" alone."};
        }
        for (const auto& property : member(schema, "properties").items()) {
            if (const Result<> read = readProperty(property.value(), member(value, property.key().c_str())); !read)
                return read.error();
        }
        return Done{};
    }

    std::set<QString> names;
    Headers headers;
};

} // namespace

bool isHeaderName(const QString& name)
{
    static const QRegularExpression token(R"(\A[-!#$%&'*+.^_`|~0-9A-Za-z]+\z)");
    return token.match(name).hasMatch();
}

QByteArray encodeHeaderValue(const QString& text)
{
    QByteArray bytes = text.toUtf8();
    const bool printable = std::ranges::all_of(bytes, [](char byte) { return byte >= ' ' && byte <= '~'; });
    if (printable && bytes == bytes.trimmed() && !claimsBase64(bytes))
        return bytes;
    return bytes.toBase64().prepend(base64Start).append(base64End);
}

std::optional<QString> decodeHeaderValue(const QByteArray& value)
{
    if (!claimsBase64(value))
        return QString::fromUtf8(value);
    const auto decoded = QByteArray::fromBase64Encoding(value.sliced(base64Start.size()).chopped(base64End.size()),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    return decoded ? std::optional(QString::fromUtf8(*decoded)) : std::nullopt;
}

Result<Headers> parameterHeaders(const Json& inputSchema, const Json& arguments)
{
    MarkReader reader;
    if (const Result<> read = reader.readBelow(inputSchema, arguments); !read)
        return read.error();
    return std::move(reader.headers);
}

} // namespace belay::mcp
