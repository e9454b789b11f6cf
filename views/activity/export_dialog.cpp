#include "views/activity/export_dialog.h"

#include "models/items/wording.h"
#include "views/common/saving.h"

namespace belay {

ExportDialog::ExportDialog(Connection& connection, const ListEvents& filter, const QString& path, QWidget* parent)
    : Dialog("exportDialog", tr("Export the audit"), parent), m_file(path)
{
    body()->addWidget(m_progress);
    if (!m_file.open(QIODevice::WriteOnly)) {
        failToWrite();
        return;
    }
    if (!filter.text.isEmpty() || filter.minSeverity != Severity::Info || filter.filter != AuditFilter{})
        addText(tr("Only the events that match the filter are included."));
    const AuditFormat format = path.endsWith(".csv", Qt::CaseInsensitive) ? AuditFormat::Csv : AuditFormat::JsonLines;
    m_export = std::make_unique<AuditExport>(connection, m_file, format, filter);
    const auto showProgress = [this](qint64 events) {
        m_progress->display(tr("Writing: %1 so far. Closing cancels the export.")
                                .arg(Wording::count(events, tr("%1 event"), tr("%1 events"))));
    };
    connect(m_export.get(), &AuditExport::progressed, this, showProgress);
    connect(m_export.get(), &AuditExport::finished, this, &ExportDialog::finish);
    showProgress(0);
}

void ExportDialog::finish(const Result<qint64>& events)
{
    m_progress->display({});
    if (!events)
        refuse(events.error().message);
    else if (!m_file.commit())
        failToWrite();
    else
        m_progress->display(
            tr("Wrote %1 to %2").arg(Wording::count(*events, tr("%1 event"), tr("%1 events")), m_file.fileName()));
}

void ExportDialog::failToWrite()
{
    refuse(tr("Cannot write %1: %2. Choose another place.").arg(m_file.fileName(), m_file.errorString()));
}

void exportAudit(Connection& connection, const ListEvents& filter, QWidget* parent)
{
    askWhereToSave(parent, ExportDialog::tr("Export the audit"), "audit",
                   {{ExportDialog::tr("JSON Lines, with changed rows"), "jsonl"}, {"CSV", "csv"}},
                   [&connection, filter, parent](const QString& path) {
                       (new ExportDialog(connection, filter, path, parent))->open();
                   });
}

} // namespace belay
