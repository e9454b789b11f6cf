#pragma once

#include "models/records/dashboard.h"

#include <QCoreApplication>

namespace belay {

/// A query's rows as the points of a chart. Whatever it leaves out or merges, its notes say.
class ChartData
{
    Q_DECLARE_TR_FUNCTIONS(ChartData)

public:
    /// What the x column holds.
    enum class Scale { Category, Number, Time };

    struct Series
    {
        QString name;
        std::vector<std::optional<double>> values; ///< One for each label.
    };

    /// Fails if a column is gone, or if there is nothing to draw.
    static Result<ChartData> of(const WidgetSpec& widget, const WidgetData& data);

    ChartKind kind = ChartKind::Bar;
    Scale scale = Scale::Category;
    QString unit;
    QString format;
    bool isStacked = false;
    QStringList labels;
    std::vector<Json> labelCells; ///< Null for the slice of all the others.
    /// Rising, one for each label: its index, or on a line its number or its milliseconds since 1970.
    std::vector<double> positions;
    std::vector<Series> series;
    QStringList notes;

    [[nodiscard]] bool isContinuous() const { return kind == ChartKind::Line && scale != Scale::Category; }
    [[nodiscard]] QString valueText(std::optional<double> value) const;

private:
    std::optional<double> valueIn(const Json& cell);
    /// Each returns the x cell of every label.
    std::vector<Json> takeColumns(const WidgetSpec& widget, const WidgetData& data);
    std::vector<Json> takeGroups(const WidgetSpec& widget, const WidgetData& data);
    void place(const std::vector<Json>& cells);
    void slice();
    /// Keeps only the labels at these indexes, in this order.
    void pick(const std::vector<std::size_t>& indexes);

    qint64 m_unreadable = 0;
};

} // namespace belay
