#pragma once

#include "models/client/connection.h"

#include <set>

namespace belay {

/// Something in the workspace that the command palette can go to.
struct Destination
{
    QString name;
    QString kind;
    std::function<void()> open;
};

/// Whether each word of `text` is in `name`, in any case.
bool holdsWords(const QString& name, const QString& text);

/// Looks for cards, tables and dashboards by what is typed. It lives as long as one palette.
class Finder : public QObject
{
    Q_OBJECT

public:
    explicit Finder(Connection& connection);

    void find(const QString& text);
    /// So far.
    [[nodiscard]] std::vector<Destination> found() const;
    [[nodiscard]] bool isBusy() const { return m_awaited > 0; }

signals:
    void changed();
    void actionChosen(const belay::ActionId& id);
    void tableChosen(const QString& source, const QString& table);
    void dashboardChosen(const belay::DashboardId& id);
    void searchChosen(const QString& text);

private:
    void readNames();
    void answered();

    Connection& m_connection;
    QString m_text;
    std::vector<Destination> m_cards;
    std::set<ActionId> m_cardIds;
    std::optional<std::vector<Destination>> m_named; ///< Tables and dashboards, read when something is first typed.
    int m_awaited = 0;
};

} // namespace belay
