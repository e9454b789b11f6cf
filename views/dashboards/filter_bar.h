#pragma once

#include "models/records/dashboard.h"
#include "views/common/banner.h"

#include <QAction>
#include <QBoxLayout>

#include <map>

namespace belay {

/// A dashboard's filters, as this viewer has set them. It is hidden while there are none.
class FilterBar : public QWidget
{
    Q_OBJECT

public:
    FilterBar();

    /// While they are the same filters, their values stay.
    void setFilters(const Filters& filters);
    [[nodiscard]] const Filters& filters() const { return m_filters; }
    void offer(const QString& choice, const Result<WidgetData>& options);

    /// The text of each filter.
    [[nodiscard]] const Json& chosen() const { return m_chosen; }
    /// The others keep theirs. A text that does not fit is refused, and the banner says why.
    void choose(const Json& texts);
    /// Sets the filter, or clears it if it has that value.
    void toggle(const QString& name, const QString& value);

signals:
    void changed();

private:
    QWidget* controlFor(const FilterSpec& filter);
    void showValues();

    Filters m_filters;
    Json m_defaults = Json::object();
    Json m_chosen = Json::object();
    QAction* m_reset;
    std::map<QString, WidgetData> m_options;
    QWidget* m_controls = nullptr;
    Banner* m_problem = new Banner("filterProblem", Banner::FullWidth);
    QBoxLayout* m_layout;
};

} // namespace belay
