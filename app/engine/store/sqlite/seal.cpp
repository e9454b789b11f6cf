#include "app/engine/store/sqlite/seal.h"

#include "app/platform/logging/log.h"
#include "models/base/files.h"

#include <QDateTime>
#include <QFileInfo>

namespace belay::store {
namespace {

QByteArray sealFor(const QString& folder, qint64 events)
{
    const QFileInfo file(folder + "/store.db");
    return QString("%1 %2 %3 %4\n")
        .arg(events)
        .arg(file.metadataChangeTime().toMSecsSinceEpoch())
        .arg(file.size())
        .arg(QFileInfo(folder + "/store.db-wal").size())
        .toLatin1();
}

} // namespace

Seal::~Seal()
{
    QFile file(m_folder + "/seal");
    if (const QByteArray seal = sealFor(m_folder, m_events);
        m_renews && seal != m_found && !(file.open(QIODevice::WriteOnly) && file.write(seal) > 0 && file.flush()))
        qCWarning(lcStore) << "The seal was not renewed:" << file.errorString();
}

bool Seal::read()
{
    m_found = fileContent(m_folder + "/seal");
    m_events = m_found.split(' ').front().toLongLong();
    return m_found == sealFor(m_folder, m_events);
}

} // namespace belay::store
