#include "app/engine/store/stored.h"

namespace belay::store {

Failure damaged(const QString& detail)
{
    return {0, detail};
}

Json readJson(QByteArrayView bytes)
{
    // A record wraps values that came in at the depth limit for input.
    constexpr int maxRecordDepth = 128;
    Result<Json> parsed = parseJson(bytes, maxRecordDepth);
    if (!parsed)
        throw damaged("a record is not valid JSON"); // The parser's own words would quote it, also in the log.
    return *std::move(parsed);
}

void RecordWriter::write(const QString& text)
{
    const auto isPlain = [](QChar letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    if (!std::ranges::all_of(text, isPlain))
        return write(Json(text));
    m_bytes += '"';
    std::ranges::transform(text, std::back_inserter(m_bytes), &QChar::toLatin1);
    m_bytes += '"';
}

void RecordWriter::write(const Json& value)
{
    if (value.is_null())
        return writeNull();
    const QByteArray bytes = toBytes(value);
    m_bytes.append(bytes.constData(), bytes.size());
}

void RecordWriter::write(qint64 value)
{
    m_bytes += std::to_string(value);
}

void RecordWriter::beginMember(const char* name)
{
    m_bytes.append("\"").append(name).append("\":");
}

void RecordWriter::close(char bracket)
{
    if (m_bytes.back() == ',')
        m_bytes.pop_back();
    m_bytes += bracket;
}

} // namespace belay::store
