#pragma once

#include "app/sources/source.h"
#include "app/sources/sqlite/lingering.h"
#include "app/sources/sqlite/locking.h"

namespace belay::sqlite {

/// What the sessions of one source share. Any thread may use it.
class SourceFile
{
public:
    SourceFile(QString file, SourceConfig config, const Limits& limits)
        : path(std::move(file)), lockTime(limits.lockTime), m_config(std::move(config))
    { }

    const QString path;
    const Milliseconds lockTime;
    LockQueue locks;

    /// A file that was replaced or deleted is seen as it now is.
    std::unique_ptr<Lease> connect(Database::Mode mode, const Deadline& deadline);
    void release(std::unique_ptr<Lease> lease) { m_lingering.keep(std::move(lease)); }

    /// Only at the start of a transaction, since a version number that is rolled back can be given to another schema.
    void refreshSchema(Lease& lease);

private:
    const SourceConfig m_config;
    QMutex m_schemaMutex;
    QByteArray m_schemaDigest;
    std::shared_ptr<const Schema> m_schema;
    Lingering m_lingering;
};

} // namespace belay::sqlite
