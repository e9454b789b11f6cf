#pragma once

/// Reads a tool's arguments. It accepts the forms that models send for one meaning, and refuses whatever it would
/// otherwise have to ignore or guess. A refusal is thrown as an `Error`, which `caught` turns back into a Result
/// before it leaves this folder.

#include "models/base/json.h"
#include "models/records/ontology.h"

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

/// Refuses anything but an object with only those keys. `kind` names a key in the error.
void allowOnly(const Json& object, const QStringList& keys, const QString& kind = "argument");

/// The member with one of these names, which all mean the same; null if there is none.
const Json& memberCalled(const Json& object, std::initializer_list<const char*> names);

QString requiredText(const Json& object, const char* key);
/// Empty when it is absent or null.
QString optionalText(const Json& object, const char* key);

/// The list or object that a string holds as JSON; any other value as it is.
Json unwrapped(const Json& value);

/// The items of a list. One item may stand for a list of it, and null or "" for none.
std::vector<Json> itemsOf(const Json& value);

/// A value to compare with, as a cell (see cell.h).
Json cellFrom(const Json& value, const QString& name);

const ObjectType& typeNamed(const Ontology& ontology, const QString& name);
const Field& fieldNamed(const ObjectType& type, const QString& name);

} // namespace belay::arguments
