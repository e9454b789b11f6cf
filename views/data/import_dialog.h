#pragma once

#include "models/client/connection.h"
#include "views/common/choice.h"
#include "views/common/dialog.h"

#include <QCheckBox>
#include <QScrollArea>

namespace belay {

/// Shows how a spreadsheet is read, lets a person correct that, and proposes its rows.
class ImportDialog : public Dialog
{
    Q_OBJECT

public:
    /// `request` has the file, and the table to begin with.
    ImportDialog(Connection& connection, PlanImport request, SourceOutline source, QWidget* parent);

signals:
    void proposed(const belay::ActionId& id);

private:
    void connectChoices();
    void plan();
    void showPlan(const ImportPlan& found);
    void showColumns(const ImportPlan& found);
    [[nodiscard]] std::vector<Choice::Option> fields(const QString& none) const;

    Connection& m_connection;
    PlanImport m_request;
    SourceOutline m_source;
    std::optional<ProposeAction> m_proposal;
    int m_plans = 0;

    Choice* m_table = new Choice("importTable", tr("Table"));
    Choice* m_key = new Choice("importKey", tr("Match rows by"));
    Choice* m_sheet = new Choice("importSheet", tr("Sheet"));
    Choice* m_dates = new Choice("importDates", tr("Dates"));
    Choice* m_decimal = new Choice("importDecimal", tr("Numbers"));
    Choice* m_encoding = new Choice("importEncoding", tr("Encoding"));
    QCheckBox* m_insert = new QCheckBox(tr("Add the rows that the table lacks"));
    QScrollArea* m_columns = new QScrollArea;
    TextBox* m_problems = new TextBox("importProblems", tr("Problems"));
    Label* m_summary = new Label({}, Type::Strong, Tone::Text, "importSummary");
    QAction* m_confirm;
};

} // namespace belay
