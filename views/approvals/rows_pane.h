#pragma once

#include "models/items/changes_model.h"
#include "views/common/banner.h"

namespace belay {

class ChangesTable;
class DiffView;
class FilterField;

/// What a card would do: its rows with their filter, or for a call its command, diff or arguments.
class RowsPane : public QWidget
{
    Q_OBJECT

public:
    explicit RowsPane(Connection& connection);

    void display(const Action& action);
    [[nodiscard]] ChangesModel& changes() const { return *m_changes; }
    /// Whether it has every change of the action on display.
    [[nodiscard]] bool hasAllRows() const;
    void showUnusual(const QString& table, const QString& column);
    /// Selects that row of that card, now or once it has loaded.
    void reveal(const ActionId& id, const RowName& name);
    [[nodiscard]] QAction* wholeRowCommand() const { return m_openRow; }
    [[nodiscard]] QAction* exportCommand() const { return m_export; }

signals:
    /// More have loaded, or a tick has changed.
    void rowsChanged();
    void dataRequested(const belay::BrowseObjects& place);

private:
    void connectCommands();
    void setFilter(const ChangesModel::Filter& filter);
    void showProgress();
    void showCall();
    void seek();
    void openRow(const QModelIndex& index);
    void openReference(const RowName& name);

    Connection& m_connection;
    Action m_action;
    ActionId m_callShown; ///< Whose lines `m_call` holds.
    std::optional<std::pair<ActionId, RowName>> m_sought;
    ChangesModel* m_changes;
    ChangesTable* m_table;
    DiffView* m_call;
    FilterField* m_filter;
    QAction* m_openRow;
    QAction* m_export;
    QAction* m_showAll;
    QWidget* m_filterBar = nullptr;
    QWidget* m_callBox = nullptr;
    Label* m_progress = new Label({}, Type::Small, Tone::Muted, "cardProgress");
    Banner* m_loadFailure = new Banner("cardLoadFailure", Banner::FullWidth);
};

} // namespace belay
