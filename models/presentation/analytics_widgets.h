#pragma once

#include "models/records/analytics.h"
#include "models/records/dashboard.h"

#include <QCoreApplication>

namespace belay {

/// Lays analytics out as a dashboard, so that whatever can show one can show them.
class AnalyticsWidgets
{
    Q_DECLARE_TR_FUNCTIONS(AnalyticsWidgets)

public:
    static LiveDashboard of(const Analytics& analytics, bool ofOneSession);

private:
    explicit AnalyticsWidgets(const Analytics& analytics) : m_analytics(analytics) { }

    void add(WidgetSpec widget, WidgetData data);
    void addStat(const QString& title, const Json& value, const QString& unit = {});
    /// The first column is x, and the others are series.
    void addBars(const QString& title, WidgetData data);
    void addSpending();
    void addDecisions();
    void addTimeline(bool byTurn);
    void addSpeeches();
    void addTools();
    void addModels();

    const Analytics& m_analytics;
    LiveDashboard m_live;
};

} // namespace belay
