#pragma once

#include "models/protocol/source_queries.h"
#include "models/records/dashboard.h"
#include "views/common/text.h"

#include <QStackedLayout>

namespace belay {

class ChartView;
class WidgetTable;

/// One widget: its title and age, and its data or why it has none. It reads nothing itself.
class Tile : public QWidget
{
    Q_OBJECT

public:
    Tile(WidgetSpec widget, QWidget* parent);

    [[nodiscard]] const WidgetSpec& spec() const { return m_spec; }
    [[nodiscard]] int wantedHeight() const;

    /// A lost connection leaves the rows that it has. Any other failure takes their place.
    void display(const Result<WidgetData>& data);
    /// For when its rows are those of another question.
    void clear();
    void showAge();

signals:
    void wantedHeightChanged();
    void filterChosen(const QString& filter, const QString& value);
    void dataRequested(const belay::BrowseObjects& place);
    void proposalRequested(const QString& action, const belay::Json& params);

private:
    QWidget* makeMenuButton();
    void takeRows();
    void followRow(const Json& cells, int button);
    void showBody();
    void say(const QString& text, Tone tone);
    void showQuery();
    void paintEvent(QPaintEvent* event) override;

    WidgetSpec m_spec;
    std::optional<WidgetData> m_data;
    QString m_error;
    Timestamp m_readAt;
    QString m_nothingToDraw; ///< Why rows make no chart.
    QStringList m_chartNotes;
    bool m_showsTable = false;

    QAction* m_asTable = new QAction(tr("Show as table"), this);
    QAction* m_export = new QAction(tr("Export rows as CSV…"), this);
    Label* m_age = new Label({}, Type::Small, Tone::Muted, "widgetAge");
    Label* m_note = new Label({}, Type::Small, Tone::Muted, "widgetNote");
    Label* m_change = new Label({}, Type::Small, Tone::Muted, "statChange");
    Paragraph* m_message;
    QStackedLayout* m_body = new QStackedLayout;
    QLabel* m_stat = nullptr;
    WidgetTable* m_table = nullptr;
    ChartView* m_chart = nullptr;
};

} // namespace belay
