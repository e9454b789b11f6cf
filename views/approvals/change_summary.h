#pragma once

#include "models/client/connection.h"
#include "views/common/banner.h"

namespace belay {

/// What Belay has found in a card's rows: what deserves a second look, how many change, and in which patterns.
class ChangeSummary : public QWidget
{
    Q_OBJECT

public:
    explicit ChangeSummary(Connection& connection);

    void display(const Action& action);

signals:
    void unusualRequested(const QString& table, const QString& column);

private:
    void readPatterns(const Action& action);
    void showPatterns(const ChangeTally& tally, std::size_t most);

    Connection& m_connection;
    ActionId m_shown;
    Banner* m_warnings = new Banner("cardWarnings");
    Banner* m_remarks = new Banner("cardRemarks");
    Paragraph* m_summary = new Paragraph("cardSummary", Type::Strong, Tone::Text, 3);
    Label* m_source = new Label({}, Type::Small, Tone::Muted, "cardSource");
    QWidget* m_patterns = nullptr;
};

} // namespace belay
