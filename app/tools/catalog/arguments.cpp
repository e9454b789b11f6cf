#include "app/tools/catalog/arguments.h"

#include "app/config/parameters.h"
#include "app/tools/catalog/field_kinds.h"
#include "models/base/name_lookup.h"

#include <algorithm>
#include <cctype>

namespace belay::arguments {
namespace {

constexpr std::size_t mostItems = 1'000;

bool isHex(const Json& value)
{
    if (!value.is_string())
        return false;
    const auto& digits = value.get_ref<const std::string&>();
    return digits.size() % 2 == 0 && std::ranges::all_of(digits, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

Json cellFrom(const Json& value, const QString& name)
{
    if (value.is_boolean())
        return value.get<bool>() ? 1 : 0;
    if (value.is_number_integer()) {
        const auto whole = wholeNumberIn(value);
        if (!whole)
            refuseValue(name, "a number that fits 64 bits", value);
        return *whole;
    }
    const Json& real = member(value, "real");
    const bool isSpecial = value.size() == 1
        && (isHex(member(value, "blob")) || isHex(member(value, "text_bytes")) || real == "Inf" || real == "-Inf");
    if (value.is_structured() && !isSpecial)
        refuseValue(name, R"(a string, a number, null or {"blob": HEX})", value);
    return value;
}

} // namespace

Json unwrapped(const Json& value)
{
    if (!value.is_string())
        return value;
    const Result<Json> inner = parseJson(value.get_ref<const std::string&>());
    return inner && inner->is_structured() ? *inner : value;
}

std::vector<Json> itemsOf(const Json& value)
{
    const Json list = unwrapped(value);
    if (list.size() > mostItems)
        throw Error{ErrorCode::LimitExceeded, "A list in the arguments has more than the limit of 1,000 items."};
    if (list.is_array())
        return list.get<std::vector<Json>>();
    std::vector<Json> items;
    if (list.is_string() ? !stringIn(list).isEmpty() : !list.empty())
        items.push_back(list);
    return items;
}

Json cellFor(const Field& field, const Json& value, const QString& name)
{
    if (const QString word = stringIn(value).toLower();
        (word == "true" || word == "false") && (holdsTruths(field) || holdsIntegers(field)))
        return word == "true" ? 1 : 0;
    const Json number = value.is_string() && holdsPlainNumbers(field) ? otherSpelling(value) : Json();
    return cellFrom(number.is_null() ? value : number, name);
}

Json otherSpelling(const Json& cell)
{
    if (cell.is_number())
        return toText(cell);
    const Result<Json> number = parseJson(stringIn(cell).toUtf8());
    return number && number->is_number() && toText(*number) == stringIn(cell) ? *number : Json();
}

std::optional<qint64> positiveNumberIn(const Json& value, const QString& name)
{
    if (value.is_null())
        return std::nullopt;
    const auto number = wholeNumberIn(value.is_string() ? otherSpelling(value) : value);
    if (!number || *number < 1)
        refuseValue(name, "a whole number from 1 up", value);
    return number;
}

const ObjectType& typeNamed(const Ontology& ontology, const QString& name)
{
    const QStringList names = namesOf(ontology.types);
    const auto index = indexOfName(names, name);
    if (!index)
        throw unknownName("type", name, names, ErrorCode::NotFound);
    return ontology.types[*index];
}

const Field& fieldNamed(const ObjectType& type, const QString& name)
{
    const QStringList names = namesOf(type.columns);
    const auto index = indexOfName(names, name);
    if (!index)
        throw unknownName(type.name + " field", name, names);
    return type.columns[*index];
}

} // namespace belay::arguments
