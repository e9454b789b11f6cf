#pragma once

#include "models/client/connection.h"

namespace belay {

/// One session, action or dashboard as it stands now, through updates and lost connections.
template<class Query, class Record = typename Query::Reply>
class Watched : public QObject
{
public:
    using RecordId = decltype(Record::id);

    Watched(Connection& connection, std::vector<Record> Update::*records, std::function<void()> changed)
        : m_connection(connection), m_changed(std::move(changed))
    {
        connect(&connection, &Connection::updated, this, [this, records](const Update& update) {
            for (const Record& record : update.*records) {
                if (record.id == m_id)
                    take(record);
            }
            if (!deletedSessions(update).empty())
                read();
        });
        connect(&connection, &Connection::stateChanged, this, [this](ConnectionState state) {
            if (state == ConnectionState::Connected)
                read();
        });
    }

    /// An empty id means none. A `known` record is shown until the engine's answer comes.
    void watch(const RecordId& id, std::optional<Record> known = {})
    {
        m_id = id;
        m_record = std::move(known);
        m_error.clear();
        read();
        m_changed();
    }

    [[nodiscard]] const RecordId& id() const { return m_id; }
    [[nodiscard]] const std::optional<Record>& record() const { return m_record; }
    /// Why there is no record.
    [[nodiscard]] const QString& error() const { return m_error; }

private:
    void read()
    {
        if (m_id.isEmpty())
            return;
        m_connection.query(Query{m_id}, this, [this, id = m_id](const Result<Record>& record) {
            if (id == m_id)
                take(record);
        });
    }

    void take(const Result<Record>& record)
    {
        if (record)
            m_record = *record;
        else if (record.error().code == ErrorCode::NotFound)
            m_record.reset();
        m_error = m_record ? QString() : record.error().message;
        m_changed();
    }

    Connection& m_connection;
    std::function<void()> m_changed;
    RecordId m_id;
    std::optional<Record> m_record;
    QString m_error;
};

} // namespace belay
