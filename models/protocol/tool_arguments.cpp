#include "models/protocol/tool_arguments.h"

#include "models/base/name_lookup.h"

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
    JsonReader::ofArgument(given, name).expected(expected);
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
    : Argument(key, how, typeSchema("string", about), [how, &text](const JsonReader& value) {
          if (how == Need::Required && stringIn(value.json()).isEmpty())
              value.expected("a string that is not empty");
          text = value.as<QString>();
      })
{ }

Argument::Argument(const char* key, QByteArray& bytes, const char* about)
    : Argument(key, Need::Required, typeSchema("string", about), [&bytes](const JsonReader& value) {
          if (!value.json().is_string())
              value.expected("a string");
          bytes = QByteArray::fromStdString(value.json().get<std::string>());
      })
{ }

Argument::Argument(const char* key, QStringList& texts, const char* about)
    : Argument(key, Need::Optional, listSchema(typeSchema("string"), about), [&texts](const JsonReader& value) {
          const Result<QStringList> given = decode<QStringList>(value.json());
          if (!given)
              value.expected("a list of strings");
          texts << *given;
      })
{ }

// Small models put flags and numbers in quotes.
Argument::Argument(const char* key, bool& flag, const char* about)
    : Argument(key, Need::Optional, typeSchema("boolean", about), [&flag](const JsonReader& value) {
          flag = value.json() == "true" || (value.json() != "false" && value.as<bool>());
      })
{ }

Argument::Argument(const char* key, std::optional<qint64>& count, const char* about)
    : Argument(key, Need::Optional, typeSchema("integer", about), [&count](const JsonReader& given) {
          const Json& value = given.json();
          bool isNumber = value.is_number();
          const double number = isNumber ? value.get<double>() : stringIn(value).toDouble(&isNumber);
          if (!isNumber || number < 0 || number > 1e15 || number != std::floor(number))
              given.expected("a whole number from 0");
          count = static_cast<qint64>(number);
      })
{ }

Argument::Argument(const char* key, Json& value, Need how, Json form, std::vector<const char*> otherKeys)
    : Argument(key, how, std::move(form), [&value](const JsonReader& given) { value = given.json(); })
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
            argument.read(JsonReader::ofArgument(value, argument.name));
    }
}

void readOnly(const ArgumentList& list, const Json& given, const QString& kind)
{
    JsonReader::ofArgument(given).allowKeys(keysOf(list), kind);
    readKnown(list, given);
}

} // namespace belay::arguments
