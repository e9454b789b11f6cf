#pragma once

#include "models/client/connection.h"

#include <QIODevice>

namespace belay {

enum class AuditFormat {
    JsonLines, ///< Each event whole. `action_proposed` and `action_executed` also have their `changes`.
    Csv,       ///< For spreadsheets: one row an event, and no cell is ever a formula.
};

constexpr auto enumNames(AuditFormat /*tag*/)
{
    return std::array{"jsonl", "csv"};
}

/// Writes the audit, oldest event first, holding one page in memory. It starts when it is made and emits nothing
/// before the event loop runs again. Deleting it cancels the export.
class AuditExport : public QObject
{
    Q_OBJECT

public:
    /// `output` must be open, and both it and `connection` must outlive the export. The filter's order and page
    /// size are ignored.
    AuditExport(Connection& connection, QIODevice& output, AuditFormat format, ListEvents filter,
                QObject* parent = nullptr);

signals:
    void progressed(qint64 events);
    /// The last signal, with the number of events written. A file has been flushed, but not closed or committed.
    void finished(const belay::Result<qint64>& events);

private:
    void readPage();
    void writePage();
    void writeWithChanges(const Event& event);
    /// On failure it has emitted `finished`.
    [[nodiscard]] bool write(const QByteArray& bytes);
    void failToWrite();

    Connection& m_connection;
    QIODevice& m_output;
    AuditFormat m_format;
    ListEvents m_filter;
    Page<Event> m_page;
    std::size_t m_nextInPage = 0;
    qint64 m_written = 0;
    QByteArray m_header;
};

} // namespace belay
