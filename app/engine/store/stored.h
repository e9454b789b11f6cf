#pragma once

#include "models/base/codec.h"

namespace belay::store {

/// Thrown inside a store, and turned into an Error at its edge.
struct Failure
{
    int code = 0; ///< The database's own, or 0 for `damaged`.
    QString detail;
    /// The error itself, for a failure that says nothing about what is stored.
    std::optional<Error> verdict;
};

/// A stored record that cannot be read back.
Failure damaged(const QString& detail);

// These three throw a Failure.
Json readJson(QByteArrayView bytes);

template<class T>
T decodedRecord(const Json& json)
{
    Result<T> decoded = decode<T>(json);
    if (!decoded)
        throw damaged(decoded.error().message);
    return *std::move(decoded);
}

template<class T>
T readRecord(QByteArrayView bytes)
{
    return decodedRecord<T>(readJson(bytes));
}

/// Writes the JSON that `encode` gives, but straight to bytes and with a record's members in their own order. Building
/// the tree first would take a third of each commit.
class RecordWriter
{
public:
    void write(const QString& text);
    void write(const Json& value);
    void write(bool value) { m_bytes += value ? "true" : "false"; }
    void write(qint64 value);
    void write(int value) { write(qint64{value}); }
    void write(double value) { write(Json(value)); }
    void write(Timestamp value) { write(toIsoText(value)); }
    void write(Milliseconds value) { write(qint64{value.count()}); }
    void write(NamedEnum auto value) { write(nameOf(value)); }

    template<class Tag>
    void write(const Id<Tag>& id)
    {
        id.isEmpty() ? writeNull() : write(id.text);
    }

    template<class T>
    void write(const std::optional<T>& value)
    {
        value ? write(*value) : writeNull();
    }

    template<codec::Record T>
    void write(const T& record)
    {
        m_bytes += '{';
        T::fields(record, [this](const char* name, const auto& value) {
            beginMember(name);
            this->write(value);
            m_bytes += ',';
        });
        close('}');
    }

    template<codec::List T>
    void write(const T& list)
    {
        m_bytes += '[';
        for (const auto& item : list) {
            write(item);
            m_bytes += ',';
        }
        close(']');
    }

    [[nodiscard]] QByteArray bytes() const { return QByteArray::fromStdString(m_bytes); }

private:
    void writeNull() { m_bytes += "null"; }
    void beginMember(const char* name);
    void close(char bracket);

    std::string m_bytes;
};

QByteArray stored(const auto& record)
{
    RecordWriter writer;
    writer.write(record);
    return writer.bytes();
}

} // namespace belay::store
