#pragma once

/// A built-in tool is a struct with a `name`, a `description` and a member for each argument. Its `arguments` function
/// lists those once, and that list gives both the schema that a model sees and the reader of its calls.
///
/// The schemas use no references, formats or lists of types, since some providers refuse each of those. They show one
/// form of each argument, and a tool may accept more. A refusal is thrown as an `Error`, which `caught` turns back
/// into a Result.

#include "models/base/json_reader.h"
#include "models/records/message.h"

#include <functional>

namespace belay::arguments {

template<class Function>
auto caught(Function function) -> Result<decltype(function())>
{
    try {
        return function();
    } catch (const Error& error) {
        return error;
    }
}

template<class T>
T need(Result<T> result)
{
    if (!result)
        throw Error(result.error());
    return *std::move(result);
}

[[noreturn]] void refuse(const QString& message);
[[noreturn]] void refuseValue(const QString& name, const QString& expected, const Json& given);

Json typeSchema(const char* type, const char* about = nullptr);
Json listSchema(const Json& items, const char* about = nullptr);
Json choiceSchema(const QStringList& choices, const char* about = nullptr);

enum class Need {
    Optional,
    Required, ///< A call without it is refused, and so is one with an empty QString.
    Asked,    ///< The schema requires it, but the tool itself judges a call without it.
};

/// One line of a tool's list. It refers to the member that it fills.
struct Argument
{
    using Reader = std::function<void(const JsonReader& value)>;

    Argument(const char* key, QString& text, Need how, const char* about = nullptr);
    /// Byte for byte, and it may be empty.
    Argument(const char* key, QByteArray& bytes, const char* about);
    Argument(const char* key, QStringList& texts, const char* about);
    Argument(const char* key, bool& flag, const char* about);
    /// A whole number that is not negative.
    Argument(const char* key, std::optional<qint64>& count, const char* about);
    /// Any value, for the tool to judge. It may also be given under one of `otherKeys`.
    Argument(const char* key, Json& value, Need how, Json form, std::vector<const char*> otherKeys = {});
    Argument(const char* key, Need how, Json form, Reader reader = {});

    template<NamedEnum E>
    Argument(const char* key, E& choice, Need how, const char* about = nullptr)
        : Argument(key, how, choiceSchema(allNames<E>(), about),
                   [&choice](const JsonReader& value) { choice = value.as<E>(); })
    { }

    const char* name;
    Need need;
    Json schema; ///< Null for one that is accepted, but that no model is told of.
    Reader read;
    std::vector<const char*> aliases;
};

using ArgumentList = std::vector<Argument>;

Json objectSchema(const ArgumentList& list);
QStringList keysOf(const ArgumentList& list);

/// Fills the members, and passes over any other key.
void readKnown(const ArgumentList& list, const Json& given);
/// Refuses any other key. `kind` names one in the error.
void readOnly(const ArgumentList& list, const Json& given, const QString& kind);

template<class Tool>
ToolSpec specOf()
{
    return {Tool::name, Tool::description, objectSchema(Tool().arguments())};
}

template<class Tool>
Tool readAs(const Json& given, const QString& kind = "argument")
{
    Tool tool;
    readOnly(tool.arguments(), given, kind);
    return tool;
}

/// For the tools that pass over keys which they do not know.
template<class Tool>
Result<Tool> readLeniently(const Json& given)
{
    return caught([&given] {
        Tool tool;
        readKnown(tool.arguments(), given);
        return tool;
    });
}

} // namespace belay::arguments
