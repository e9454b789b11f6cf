#pragma once

#include "models/client/connection.h"
#include "views/common/banner.h"

#include <QScrollArea>

namespace belay {

class CardHeading;
class ChangeSummary;
class DiscussionPane;
class ReadingsPane;
class RowsPane;
class SqlView;
class Tabs;

/// What a card says. Above the line are the words of people and agents, and below it what Belay has computed.
class CardBody : public QScrollArea
{
    Q_OBJECT

public:
    explicit CardBody(Connection& connection);

    void display(const Action& action);
    [[nodiscard]] RowsPane& rows() const { return *m_rows; }
    void showRows();

private:
    void addTabs();
    void showChecks(const Action& action);

    ActionId m_shown;
    std::pair<bool, bool> m_removed; ///< Whether its rows are gone, and whether its other values are.
    CardHeading* m_heading;
    ChangeSummary* m_summary;
    Tabs* m_tabs;
    RowsPane* m_rows;
    SqlView* m_sql;
    ReadingsPane* m_readings;
    DiscussionPane* m_discussion;
    QAction* m_rowsTab = nullptr;
    QAction* m_sqlTab = nullptr;
    QAction* m_checksTab = nullptr;
    QAction* m_readingsTab = nullptr;
    QAction* m_discussionTab = nullptr;
    Banner* m_partNote = new Banner("cardPartNote", Banner::FullWidth);
    Banner* m_checks = new Banner("cardChecks", Banner::Bare);
    Paragraph* m_checkList = new Paragraph("cardCheckList", Type::Small, Tone::Text, 12);
    Banner* m_promise = new Banner("cardPromise", Banner::Bare);
    Banner* m_undoOutlook = new Banner("cardUndoOutlook", Banner::Bare);
    Banner* m_guarantee =
        new Banner("cardGuarantee", Banner::FullWidth); ///< In plain view, where it is not the usual one.
};

} // namespace belay
