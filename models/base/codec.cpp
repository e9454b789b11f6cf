#include "models/base/codec.h"

#include <algorithm>
#include <utility>

namespace belay::codec {

void Mismatch::isWithin(const char* name)
{
    path = path.isEmpty() ? QString(name) : name + ("." + path);
}

void write(Json& out, const Json& value)
{
    out = value;
}

void write(Json& out, const QString& value)
{
    out = value;
}

void write(Json& out, bool value)
{
    out = value;
}

void write(Json& out, int value)
{
    out = value;
}

void write(Json& out, qint64 value)
{
    out = value;
}

void write(Json& out, double value)
{
    out = value;
}

void write(Json& out, Timestamp value)
{
    out = toIsoText(value);
}

void write(Json& out, Milliseconds value)
{
    out = value.count();
}

void startObject(Json& out)
{
    out = Json(Json::value_t::object);
}

void startList(Json& out)
{
    out = Json(Json::value_t::array);
}

Json& addMember(Json& object, const char* name)
{
    return object[name];
}

Json& addItem(Json& list)
{
    return list.emplace_back();
}

void requireObject(const Json& in)
{
    if (!in.is_object())
        throw Mismatch{{}, "an object"};
}

std::span<const Json> itemsOf(const Json& in)
{
    if (!in.is_array())
        throw Mismatch{{}, "a list"};
    return in.get_ref<const Json::array_t&>();
}

std::size_t indexAmong(std::span<const char* const> names, const Json& in)
{
    const auto found =
        in.is_string() ? std::find(names.begin(), names.end(), in.get_ref<const std::string&>()) : names.end();
    if (found == names.end())
        throw Mismatch{{}, "one of " + QStringList(names.begin(), names.end()).join(", ")};
    return found - names.begin();
}

void read(const Json& in, Json& value)
{
    value = in;
}

void read(const Json& in, QString& value)
{
    if (!in.is_string())
        throw Mismatch{{}, "a string"};
    value = in.get<QString>();
}

void read(const Json& in, bool& value)
{
    if (!in.is_boolean())
        throw Mismatch{{}, "true or false"};
    value = in.get<bool>();
}

void read(const Json& in, int& value)
{
    qint64 wide = 0;
    read(in, wide);
    if (!std::in_range<int>(wide))
        throw Mismatch{{}, "a whole number that fits 32 bits"};
    value = static_cast<int>(wide);
}

void read(const Json& in, qint64& value)
{
    if (!in.is_number_integer() || (in.is_number_unsigned() && !std::in_range<qint64>(in.get<quint64>())))
        throw Mismatch{{}, "a whole number"};
    value = in.get<qint64>();
}

void read(const Json& in, double& value)
{
    if (!in.is_number())
        throw Mismatch{{}, "a number"};
    value = in.get<double>();
}

void read(const Json& in, Timestamp& value)
{
    const std::optional<Timestamp> time = fromIsoText(stringIn(in));
    if (!time)
        throw Mismatch{{}, "a time in ISO 8601"};
    value = *time;
}

void read(const Json& in, Milliseconds& value)
{
    qint64 count = 0;
    read(in, count);
    value = Milliseconds(count);
}

Error toError(const Mismatch& mismatch)
{
    if (mismatch.path.isEmpty())
        return {ErrorCode::Invalid, QString("Expected %1.").arg(mismatch.expected)};
    return {ErrorCode::Invalid, QString("\"%1\" must be %2.").arg(mismatch.path, mismatch.expected)};
}

} // namespace belay::codec
