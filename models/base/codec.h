#pragma once

/// Converts records to and from JSON. A record lists its members once, in a static `fields` function, and
/// that list gives the stored form, the wire form and the form that scripts see. A missing or null member
/// keeps its default, so a record can gain fields without a migration.

#include "models/base/enum_names.h"
#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"

#include <optional>
#include <vector>

namespace belay {
namespace codec {

struct AnyField
{
    void operator()(const char* /*name*/, const auto& /*value*/) const { }
};

template<class T>
concept Record = requires(T& record)
{
    T::fields(record, AnyField{});
};

template<class T>
concept List = requires(T& list)
{
    list.emplace_back();
}
&&!std::is_same_v<T, Json>;

/// Thrown while reading and caught by `decode`.
struct Mismatch
{
    QString path;
    QString expected;
};

void write(Json& out, const Json& value);
void write(Json& out, const QString& value);
void write(Json& out, bool value);
void write(Json& out, int value);
void write(Json& out, qint64 value);
void write(Json& out, double value);
void write(Json& out, Timestamp value);
void write(Json& out, Milliseconds value);
Json& addMember(Json& object, const char* name);

void read(const Json& in, Json& value);
void read(const Json& in, QString& value);
void read(const Json& in, bool& value);
void read(const Json& in, int& value);
void read(const Json& in, qint64& value);
void read(const Json& in, double& value);
void read(const Json& in, Timestamp& value);
void read(const Json& in, Milliseconds& value);

Error toError(const Mismatch& mismatch);

template<Record T>
void write(Json& out, const T& record);
template<List T>
void write(Json& out, const T& list);
template<Record T>
void read(const Json& in, T& record);
template<List T>
void read(const Json& in, T& list);

template<NamedEnum E>
void write(Json& out, E value)
{
    write(out, nameOf(value));
}

template<NamedEnum E>
void read(const Json& in, E& value)
{
    const std::optional<E> found = enumNamed<E>(stringIn(in));
    if (!found)
        throw Mismatch{{}, "one of " + allNames<E>().join(", ")};
    value = *found;
}

template<class Tag>
void write(Json& out, const Id<Tag>& id)
{
    if (!id.isEmpty())
        write(out, id.text);
}

template<class Tag>
void read(const Json& in, Id<Tag>& id)
{
    read(in, id.text);
}

template<class T>
void write(Json& out, const std::optional<T>& value)
{
    if (value)
        write(out, *value);
}

template<class T>
void read(const Json& in, std::optional<T>& value)
{
    T content{};
    read(in, content);
    value = std::move(content);
}

template<Record T>
void write(Json& out, const T& record)
{
    out = Json(Json::value_t::object);
    T::fields(record, [&out](const char* name, const auto& value) { write(addMember(out, name), value); });
}

template<List T>
void write(Json& out, const T& list)
{
    out = Json(Json::value_t::array);
    for (const auto& item : list)
        write(out.emplace_back(), item);
}

template<Record T>
void read(const Json& in, T& record)
{
    if (!in.is_object())
        throw Mismatch{{}, "an object"};
    T::fields(record, [&in](const char* name, auto& value) {
        try {
            if (const Json& given = member(in, name); !given.is_null())
                read(given, value);
        } catch (Mismatch& mismatch) {
            mismatch.path = mismatch.path.isEmpty() ? QString(name) : name + ("." + mismatch.path);
            throw;
        }
    });
}

template<List T>
void read(const Json& in, T& list)
{
    if (!in.is_array())
        throw Mismatch{{}, "a list"};
    list.clear();
    for (const Json& item : in)
        read(item, list.emplace_back());
}

} // namespace codec

template<class T>
Json encode(const T& value)
{
    Json out;
    codec::write(out, value);
    return out;
}

/// The error names the member at fault and what was expected. Unknown members are ignored.
template<class T>
Result<T> decode(const Json& json)
{
    try {
        T value{};
        codec::read(json, value);
        return value;
    } catch (const codec::Mismatch& mismatch) {
        return codec::toError(mismatch);
    }
}

} // namespace belay
