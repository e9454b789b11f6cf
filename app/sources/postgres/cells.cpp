#include "app/sources/postgres/cells.h"

#include "app/sources/relational/failure.h"

#include <charconv>
#include <utility>

namespace belay::postgres {
namespace {

template<class Number>
Json numberOrText(std::string_view text)
{
    Number number{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number);
    return parsed.ec == std::errc() && parsed.ptr == end ? Json(number) : Json(text);
}

} // namespace

Json cellOf(Oid type, QByteArrayView text)
{
    const std::string_view value(text.data(), text.size());
    switch (type) {
    case types::boolean:
        return value == "t";
    case types::bytea:
        return {{"blob", value.substr(2)}};
    case types::int2:
    case types::int4:
    case types::int8:
    case types::oid:
    case types::numeric:
        return numberOrText<qint64>(value);
    case types::float4:
    case types::float8:
        if (value.ends_with("Infinity"))
            return {{"real", value.starts_with('-') ? "-Inf" : "Inf"}};
        // As numbers, one equals nothing and the other equals 0.
        return value == "NaN" || value == "-0" ? Json(value) : numberOrText<double>(value);
    default:
        return value;
    }
}

std::vector<std::optional<QByteArray>> fieldsOf(QByteArrayView record)
{
    std::vector<std::optional<QByteArray>> fields(1);
    bool isQuoted = false;
    for (qsizetype at = 1; at + 1 < record.size(); ++at) {
        const char letter = record[at];
        if (letter == ',' && !isQuoted) {
            fields.emplace_back();
            continue;
        }
        QByteArray& text = fields.back() ? *fields.back() : fields.back().emplace("");
        if (isQuoted && (letter == '\\' || (letter == '"' && record[at + 1] == '"')))
            text += record[++at];
        else if (letter == '"')
            isQuoted = !isQuoted;
        else
            text += letter;
    }
    return fields;
}

QByteArray textOf(const Json& cell)
{
    if (cell.is_boolean() || cell.is_number())
        return toBytes(cell);
    if (const Json& blob = member(cell, "blob"); blob.is_string())
        return "\\x" + stringIn(blob).toLatin1();
    if (const Json& real = member(cell, "real"); real == "Inf" || real == "-Inf")
        return stringIn(real).toLatin1() + "inity";
    if (!cell.is_string() || cell.get_ref<const std::string&>().find('\0') != std::string::npos) {
        relational::fail(ErrorCode::Invalid,
                         "A value must be null, a boolean, a number, a blob, or text without a NUL character.");
    }
    return QByteArray::fromStdString(cell.get_ref<const std::string&>());
}

Oid literalType(const Json& cell)
{
    if (cell.is_boolean())
        return types::boolean;
    if (cell.is_number_float() || (cell.is_number_unsigned() && !std::in_range<qint64>(cell.get<quint64>())))
        return types::numeric;
    if (cell.is_number())
        return std::in_range<qint32>(cell.get<qint64>()) ? types::int4 : types::int8;
    return member(cell, "blob").is_string() ? types::bytea : types::inferred;
}

} // namespace belay::postgres
