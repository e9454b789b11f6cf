#include "models/base/json.h"

#include <QStringDecoder>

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
    return QByteArray::fromStdString(value.dump(indent, ' ', false, Json::error_handler_t::replace));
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
    const auto found = object.find(key);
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
