#pragma once

#include "models/records/findings.h"
#include "views/common/banner.h"
#include "views/common/choice.h"
#include "views/common/filter_field.h"

namespace belay {

/// The fields that narrow the audit.
class AuditFilterBar : public QWidget
{
    Q_OBJECT

public:
    AuditFilterBar();

    /// Takes the names, and any time.
    void setFilter(const AuditFilter& filter);
    [[nodiscard]] const AuditFilter& filter() const { return m_filter; }

signals:
    void changed();

private:
    void apply();

    AuditFilter m_filter;
    FilterField* m_actor = new FilterField("auditActor", tr("Actor"));
    FilterField* m_action = new FilterField("auditAction", tr("Action"));
    FilterField* m_table = new FilterField("auditTable", tr("Table"));
    FilterField* m_row = new FilterField("auditRow", tr("Row's key"));
    FilterField* m_since = new FilterField("auditSince", tr("From, as 2026-03-01 14:30"));
    FilterField* m_until = new FilterField("auditUntil", tr("To, as 2026-03-31"));
    Choice* m_period = new Choice("auditPeriod", tr("Time"));
    QWidget* m_range = nullptr;
    QAction* m_clear;
    Banner* m_mistake = new Banner("auditMistake");
};

} // namespace belay
