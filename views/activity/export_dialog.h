#pragma once

#include "models/base/private_file.h"
#include "models/client/audit_export.h"
#include "views/common/dialog.h"

namespace belay {

/// Writes the audit to `path`, as CSV if it is named so and otherwise as JSON Lines. Closing it early leaves
/// whatever was at that path untouched.
class ExportDialog : public Dialog
{
    Q_OBJECT

public:
    ExportDialog(Connection& connection, const ListEvents& filter, const QString& path, QWidget* parent);

private:
    void finish(const Result<qint64>& events);
    void failToWrite();

    Paragraph* m_progress = new Paragraph("exportProgress", Type::Body);
    PrivateFile m_file;
    std::unique_ptr<AuditExport> m_export;
};

/// Asks where to, and writes the events that match the filter.
void exportAudit(Connection& connection, const ListEvents& filter, QWidget* parent);

} // namespace belay
