#pragma once

#include "views/common/banner.h"
#include "views/common/empty_state.h"

#include <QStandardItemModel>
#include <QTableView>

namespace belay {

/// A section of the settings that is a table, with commands in its header. It reads only while it is on screen.
class ListingPage : public QWidget
{
    Q_OBJECT

protected:
    ListingPage(const QString& title, const QString& name, const QStringList& headings);

    virtual void reload() = 0;

    QAction* addButton(const QString& name, const QString& text, const QString& icon = {});
    /// `whenEmpty` says what the section is for.
    void showRows(const std::vector<QStringList>& rows, const QString& whenEmpty);
    /// Negative if none is.
    [[nodiscard]] int chosenRow() const;

    QTableView* m_table = new QTableView;
    Banner* m_problem = new Banner("settingsProblem", Banner::FullWidth);

private:
    void showEvent(QShowEvent* event) override;

    QStandardItemModel* m_rows = new QStandardItemModel(this);
    QWidget* m_header;
    EmptyState* m_empty = new EmptyState("settingsEmpty");
};

} // namespace belay
