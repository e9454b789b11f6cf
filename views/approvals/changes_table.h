#pragma once

#include "models/items/changes_model.h"

#include <QTableView>

namespace belay {

/// The before/after table. It asks for the height of its lines, and makes do with less.
class ChangesTable : public QTableView
{
    Q_OBJECT

public:
    ChangesTable(ChangesModel& model, const QString& name);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

private:
    [[nodiscard]] int heightOfLines(int lines) const;
    void shareWidth();
    void resizeEvent(QResizeEvent* event) override;

    const ChangesModel& m_model;
};

} // namespace belay
