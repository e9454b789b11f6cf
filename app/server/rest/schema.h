#pragma once

/// JSON Schemas made from the same `fields` lists that give a record its JSON, so that the two cannot drift apart.

#include "app/server/auth/tokens.h"

namespace belay {
namespace schema {

/// The records that the API's description names. Any other is written out where it is used.
constexpr const char* titleOf(const void* /*record*/)
{
    return nullptr;
}
constexpr const char* titleOf(const AccessToken* /*record*/)
{
    return "Token";
}
constexpr const char* titleOf(const Action* /*record*/)
{
    return "ActionWithoutChanges";
}
constexpr const char* titleOf(const Event* /*record*/)
{
    return "Event";
}
constexpr const char* titleOf(const Message* /*record*/)
{
    return "Message";
}
constexpr const char* titleOf(const RowChange* /*record*/)
{
    return "RowChange";
}
constexpr const char* titleOf(const TowerRow* /*record*/)
{
    return "TowerRow";
}
constexpr const char* titleOf(const Session* /*record*/)
{
    return "Session";
}

Json ofType(const char* type);
Json listOf(Json items);
Json orNull(Json schema);
Json withoutNull(Json schema);
/// Every member is always there, though some may be null.
void addProperty(Json& object, const char* name, Json schema);

template<class T>
Json of(const T& value);

/// A row holds rows, so the route that gives them describes one, and each list refers to that.
Json of(const std::vector<TowerRow>& rows);

template<class Tag>
Json of(const Id<Tag>& /*value*/)
{
    return orNull(ofType("string"));
}

template<class T>
Json of(const std::optional<T>& /*value*/)
{
    return orNull(of(T{}));
}

template<class T>
Json of(const T& value)
{
    if constexpr (std::is_same_v<T, Json>) {
        return value.is_object() ? ofType("object") : orNull(ofType("object"));
    } else if constexpr (std::is_same_v<T, QString>) {
        return ofType("string");
    } else if constexpr (std::is_same_v<T, bool>) {
        return ofType("boolean");
    } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, Milliseconds>) {
        return ofType("integer");
    } else if constexpr (std::is_floating_point_v<T>) {
        return ofType("number");
    } else if constexpr (std::is_same_v<T, Timestamp>) {
        return {{"type", "string"}, {"format", "date-time"}};
    } else if constexpr (NamedEnum<T>) {
        return {{"type", "string"}, {"enum", encode(allNames<T>())}};
    } else if constexpr (codec::List<T>) {
        return listOf(of(typename T::value_type{}));
    } else {
        Json object = ofType("object");
        if (const char* title = titleOf(&value))
            object["title"] = title;
        T::fields(value, [&object](const char* name, const auto& field) { addProperty(object, name, of(field)); });
        return object;
    }
}

} // namespace schema

template<class T>
Json schemaOf()
{
    return schema::of(T{});
}

} // namespace belay
