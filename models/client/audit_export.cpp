#include "models/client/audit_export.h"

#include "models/client/replies.h"
#include "models/presentation/csv.h"

#include <QFileDevice>

namespace belay {
namespace {

// Without the byte order mark, Excel reads UTF-8 as a local code page.
constexpr auto csvHeader = "\xEF\xBB\xBF"
                           "seq,time,type,severity,actor,session_id,action_id,summary,details,hash\r\n";

QByteArray csvRow(const Event& event)
{
    // The name of a type that this version does not know is somebody else's text.
    const QString type = event.type == EventType::Unknown ? csvCell(event.unknownType) : nameOf(event.type);
    QStringList cells{QString::number(event.seq), toIsoText(event.time), type, nameOf(event.severity)};
    for (const QString& text :
         {event.actor, event.sessionId.text, event.actionId.text, event.summary, toText(event.details), event.hash})
        cells << csvCell(text);
    return cells.join(',').toUtf8() + "\r\n";
}

} // namespace

AuditExport::AuditExport(Connection& connection, QIODevice& output, AuditFormat format, ListEvents filter,
                         QObject* parent)
    : QObject(parent),
      m_connection(connection),
      m_output(output),
      m_format(format),
      m_filter(std::move(filter)),
      m_header(format == AuditFormat::Csv ? csvHeader : "")
{
    m_filter.order = Order::OldestFirst;
    m_filter.limit = maxPageSize;
    readPage();
}

void AuditExport::readPage()
{
    m_connection.query(m_filter, this, [this](Result<Page<Event>> page) {
        if (!page)
            return emit finished(page.error());
        m_page = *std::move(page);
        m_nextInPage = 0;
        if (write(std::exchange(m_header, {})))
            writePage();
    });
}

void AuditExport::writePage()
{
    while (m_nextInPage < m_page.items.size()) {
        const Event& event = m_page.items[m_nextInPage++];
        ++m_written;
        const bool hasChanges = event.type == EventType::ActionProposed || event.type == EventType::ActionExecuted;
        if (m_format == AuditFormat::JsonLines && hasChanges)
            return writeWithChanges(event);
        if (!write(m_format == AuditFormat::Csv ? csvRow(event) : toBytes(encode(event)) + '\n'))
            return;
    }
    if (m_page.next) {
        m_filter.after = m_page.next;
        readPage();
        return emit progressed(m_written);
    }
    if (auto* file = qobject_cast<QFileDevice*>(&m_output); file && !file->flush())
        return failToWrite();
    emit finished(m_written);
}

void AuditExport::writeWithChanges(const Event& event)
{
    const ListChanges query{.id = event.actionId,
                            .set = event.type == EventType::ActionExecuted ? ChangeSet::Written : ChangeSet::Previewed};
    queryAll(m_connection, query, this, [this, event](const Result<RowChanges>& changes) {
        if (!changes)
            return emit finished(changes.error());
        Json line = encode(event);
        line["changes"] = encode(*changes);
        if (write(toBytes(line) + '\n'))
            writePage();
    });
}

bool AuditExport::write(const QByteArray& bytes)
{
    if (m_output.write(bytes) == bytes.size())
        return true;
    failToWrite();
    return false;
}

void AuditExport::failToWrite()
{
    emit finished(Error{ErrorCode::Storage,
                        QString("Cannot write the export: %1. Free some space, or export to another place.")
                            .arg(m_output.errorString())});
}

} // namespace belay
