#pragma once

/// Converts records to and from JSON. A record lists its members once, in a static `fields` function, and
/// that list gives the stored form, the wire form and the form that scripts see. A missing or null member
/// keeps its default, so a record can gain fields without a migration.

#include "models/base/enum_names.h"
#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"

#include <optional>
#include <span>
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

    /// Notes that the fault is inside the member of this name.
    void isWithin(const char* name);
};

void write(Json& out, const Json& value);
void write(Json& out, const QString& value);
void write(Json& out, bool value);
void write(Json& out, int value);
void write(Json& out, qint64 value);
void write(Json& out, double value);
void write(Json& out, Timestamp value);
void write(Json& out, Milliseconds value);

// Each record and list has code of its own, so what they do to JSON is kept out of it.
void startObject(Json& out);
void startList(Json& out);
Json& addMember(Json& object, const char* name);
Json& addItem(Json& list);
void requireObject(const Json& in);
std::span<const Json> itemsOf(const Json& in);
std::size_t indexAmong(std::span<const char* const> names, const Json& in);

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
    value = static_cast<E>(indexAmong(enumNames(value), in));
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

/// Unlike a lambda's, its call is compiled once for each type of member, and not again for each record.
struct MemberWriter
{
    Json& object;

    [[gnu::noinline]] void operator()(const char* name, const auto& value) const
    {
        write(addMember(object, name), value);
    }
};

struct MemberReader
{
    const Json& object;

    [[gnu::noinline]] void operator()(const char* name, auto& value) const
    {
        try {
            if (const Json& given = member(object, name); !given.is_null())
                read(given, value);
        } catch (Mismatch& mismatch) {
            mismatch.isWithin(name);
            throw;
        }
    }
};

template<Record T>
void write(Json& out, const T& record)
{
    startObject(out);
    T::fields(record, MemberWriter{out});
}

template<List T>
void write(Json& out, const T& list)
{
    startList(out);
    for (const auto& item : list)
        write(addItem(out), item);
}

template<Record T>
void read(const Json& in, T& record)
{
    requireObject(in);
    T::fields(record, MemberReader{in});
}

template<List T>
void read(const Json& in, T& list)
{
    list.clear();
    for (const Json& item : itemsOf(in))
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
