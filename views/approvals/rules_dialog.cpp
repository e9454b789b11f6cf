#include "views/approvals/rules_dialog.h"

#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/lists.h"
#include "views/common/requests.h"

#include <QHeaderView>

namespace belay {

RulesDialog::RulesDialog(WorkspaceModel& workspace, QWidget* parent)
    : Dialog("rulesDialog", tr("Rules"), parent), m_rules(new RulesModel(workspace.connection(), this))
{
    addText(tr("Deny wins over ask, and ask over allow. Without a rule, all but Belay's own reads wait for you."));
    setUpTable(m_table, "rules", tr("Rules"));
    m_table->setModel(m_rules);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->horizontalHeader()->setStretchLastSection(false);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setDefaultSectionSize(140);
    m_table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_table->setMinimumSize(840, 280);
    explainWhenEmpty(m_table, m_rules, [] {
        return EmptyState::Content{"inbox", tr("No rules"), tr("A card can allow its tool for a session, or always.")};
    });
    auto* refusal = new Banner("ruleRefusal");
    body()->addWidget(m_table, 1);
    body()->addWidget(refusal);

    QAction* revoke = addCommand(this, "revokeRule", tr("Revoke"), Qt::Key_Delete);
    addButton(new Button(revoke, Button::Outlined));
    const auto showControls = [this, revoke, &workspace] { revoke->setEnabled(chosen() && workspace.canOperate()); };
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, showControls);
    connect(m_rules, &RulesModel::modelReset, this, showControls);
    connect(&workspace, &WorkspaceModel::changed, this, showControls);
    connect(revoke, &QAction::triggered, this,
            [this, refusal, &workspace] { sendBeside(refusal, workspace.connection(), RevokeRule{chosen()->name}); });
    showControls();
}

const Rule* RulesDialog::chosen() const
{
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    return rows.isEmpty() ? nullptr : &m_rules->at(rows.front().row());
}

} // namespace belay
