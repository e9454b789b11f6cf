#include "app/sources/sqlite/source_file.h"

#include "app/sources/sqlite/hiding.h"

namespace belay::sqlite {

std::unique_ptr<Lease> SourceFile::connect(Database::Mode mode, const Deadline& deadline)
{
    std::unique_ptr<Lease> lease = m_lingering.take(mode, deadline);
    return lease ? std::move(lease) : std::make_unique<Lease>(path, mode, deadline);
}

void SourceFile::refreshSchema(Lease& lease)
{
    Statement version = lease.database.prepare("PRAGMA schema_version");
    version.step();
    if (lease.schema && lease.schemaVersion == version.integer(0))
        return;
    // It is shared by its text, since a new connection may find another file with the same version number.
    const QByteArray digest = schemaDigest(lease.database);
    const QMutexLocker lock(&m_schemaMutex);
    if (digest != m_schemaDigest) {
        m_schema = governedSchema(lease.database, m_config);
        m_schemaDigest = digest;
    }
    lease.schema = m_schema;
    lease.schemaVersion = version.integer(0);
}

} // namespace belay::sqlite
