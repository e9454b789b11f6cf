#pragma once

#include "models/items/changes_model.h"
#include "views/common/banner.h"

#include <QScrollArea>

namespace belay {

class ChangesTable;
class DiffView;

/// What a card says: action, target, proposer, changes, checks, guarantee and, set apart, the proposer's reason.
class CardBody : public QScrollArea
{
    Q_OBJECT

public:
    explicit CardBody(Connection& connection);

    void display(const Action& action);
    /// Whether it shows every change of the action on display.
    [[nodiscard]] bool hasAllRows() const;

signals:
    void rowsChanged();

private:
    QLayout* arrange();
    void readTally(const Action& action);
    void showChecks(const Action& action);
    void showProgress();
    void showCall();
    void openRow(const QModelIndex& index);

    Connection& m_connection;
    Action m_action;
    ActionId m_callShown; ///< Whose lines `m_call` holds.
    ChangesModel* m_changes;
    ChangesTable* m_table;
    DiffView* m_call;
    QAction* m_openRow;
    Label* m_title = new Label({}, Type::Title, Tone::Text, "cardTitle");
    StatusChip* m_status = new StatusChip("cardStatus");
    Paragraph* m_description = new Paragraph("cardDescription", Type::Small, Tone::Muted, 3);
    Paragraph* m_parameters = new Paragraph("cardParameters", Type::Code, Tone::Text, 4);
    Paragraph* m_origin = new Paragraph("cardOrigin", Type::Small, Tone::Muted, 3);
    Paragraph* m_summary = new Paragraph("cardSummary", Type::SmallStrong, Tone::Text, 4);
    Paragraph* m_tally = new Paragraph("cardTally", Type::Small, Tone::Text, 6);
    Label* m_progress = new Label({}, Type::Small, Tone::Muted, "cardProgress");
    Banner* m_loadFailure = new Banner("cardLoadFailure");
    Banner* m_checks = new Banner("cardChecks", Banner::Bare);
    Banner* m_remarks = new Banner("cardRemarks");
    Banner* m_guarantee = new Banner("cardGuarantee", Banner::Bare);
    Banner* m_undoable = new Banner("cardUndoable", Banner::Bare);
    QWidget* m_quote = nullptr;
    Label* m_reasonCaption = new Label({}, Type::Small, Tone::Muted);
    Paragraph* m_reason = new Paragraph("cardReason", Type::Body, Tone::Text, 4);
};

} // namespace belay
