#include "models/base/codec.h"

#include <utility>

namespace belay::codec {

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

Json& addMember(Json& object, const char* name)
{
    return object[name];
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
