#include "models/protocol/tool_arguments.h"

#include "models/base/name_lookup.h"

#include <algorithm>
#include <cmath>

namespace belay::arguments {
namespace {

const Json& valueOf(const Argument& argument, const Json& given)
{
    const char* chosen = argument.name;
    for (const char* alias : argument.aliases) {
        if (member(given, alias).is_null())
            continue;
        if (!member(given, chosen).is_null() && member(given, chosen) != member(given, alias))
            refuse(QString("%1 and %2 mean the same. Give only one.").arg(inQuotes(chosen), inQuotes(alias)));
        chosen = alias;
    }
    return member(given, chosen);
}

} // namespace

void refuse(const QString& message)
{
    throw Error{ErrorCode::Invalid, message};
}

void refuseValue(const QString& name, const QString& expected, const Json& given)
{
    if (given.is_null())
        refuse(QString("%1 is missing. It must be %2.").arg(inQuotes(name), expected));
    refuse(QString("%1 must be %2, not %3.").arg(inQuotes(name), expected, shown(given)));
}

Json typeSchema(const char* type, const char* about)
{
    Json schema = {{"type", type}};
    if (about)
        schema["description"] = about;
    return schema;
}

Json listSchema(const Json& items, const char* about)
{
    Json schema = typeSchema("array", about);
    schema["items"] = items;
    return schema;
}

Json choiceSchema(const QStringList& choices, const char* about)
{
    Json schema = typeSchema("string", about);
    schema["enum"] = choices;
    return schema;
}

Argument::Argument(const char* key, Need how, Json form, Reader reader)
    : name(key), need(how), schema(std::move(form)), read(std::move(reader))
{ }

Argument::Argument(const char* key, QString& text, Need how, const char* about)
    : Argument(key, how, typeSchema("string", about), [key, how, &text](const Json& value) {
          text = stringIn(value);
          if (how == Need::Required && text.isEmpty())
              refuseValue(key, "a string that is not empty", value);
          if (!value.is_string())
              refuseValue(key, "a string", value);
      })
{ }

Argument::Argument(const char* key, QByteArray& bytes, const char* about)
    : Argument(key, Need::Required, typeSchema("string", about), [key, &bytes](const Json& value) {
          if (!value.is_string())
              refuseValue(key, "a string", value);
          bytes = QByteArray::fromStdString(value.get<std::string>());
      })
{ }

Argument::Argument(const char* key, QStringList& texts, const char* about)
    : Argument(key, Need::Optional, listSchema(typeSchema("string"), about), [key, &texts](const Json& value) {
          if (!value.is_array() || !std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string)))
              refuseValue(key, "a list of strings", value);
          for (const Json& item : value)
              texts << stringIn(item);
      })
{ }

// Small models put flags and numbers in quotes.
Argument::Argument(const char* key, bool& flag, const char* about)
    : Argument(key, Need::Optional, typeSchema("boolean", about), [key, &flag](const Json& value) {
          flag = value == true || value == "true";
          if (!flag && value != false && value != "false")
              refuseValue(key, "true or false", value);
      })
{ }

Argument::Argument(const char* key, std::optional<qint64>& count, const char* about)
    : Argument(key, Need::Optional, typeSchema("integer", about), [key, &count](const Json& value) {
          bool isNumber = value.is_number();
          const double number = isNumber ? value.get<double>() : stringIn(value).toDouble(&isNumber);
          if (!isNumber || number < 0 || number > 1e15 || number != std::floor(number))
              refuseValue(key, "a whole number from 0", value);
          count = static_cast<qint64>(number);
      })
{ }

Argument::Argument(const char* key, Json& value, Need how, Json form, std::vector<const char*> otherKeys)
    : Argument(key, how, std::move(form), [&value](const Json& given) { value = given; })
{
    aliases = std::move(otherKeys);
}

Json objectSchema(const ArgumentList& list)
{
    Json schema = {{"type", "object"}, {"properties", Json::object()}};
    for (const Argument& argument : list) {
        if (!argument.schema.is_null())
            schema["properties"][argument.name] = argument.schema;
        if (argument.need != Need::Optional)
            schema["required"].push_back(argument.name);
    }
    return schema;
}

QStringList keysOf(const ArgumentList& list)
{
    QStringList keys = namesOf(list);
    for (const Argument& argument : list) {
        for (const char* alias : argument.aliases)
            keys << alias;
    }
    return keys;
}

void readKnown(const ArgumentList& list, const Json& given)
{
    for (const Argument& argument : list) {
        const Json& value = valueOf(argument, given);
        if (argument.read && (!value.is_null() || argument.need == Need::Required))
            argument.read(value);
    }
}

void readOnly(const ArgumentList& list, const Json& given, const QString& kind)
{
    const QStringList keys = keysOf(list);
    if (!given.is_object() && !given.is_null())
        refuse(QString("Expected an object with the keys %1, not %2.").arg(toText(keys), shown(given)));
    if (const auto unknown = firstUnknownKey(given, keys))
        throw unknownName(kind, *unknown, keys);
    readKnown(list, given);
}

} // namespace belay::arguments
