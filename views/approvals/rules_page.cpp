#include "views/approvals/rules_page.h"

#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/requests.h"

#include <QHeaderView>

namespace belay {

RulesPage::RulesPage(WorkspaceModel& workspace) : m_rules(new RulesModel(workspace.connection(), this))
{
    fillWithSurface(this);
    setFocusProxy(m_table);
    setUpTable(m_table, "rules", tr("Rules"));
    m_table->setModel(m_rules);
    m_table->horizontalHeader()->setStretchLastSection(false);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setDefaultSectionSize(140);
    m_table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);

    explainWhenEmpty(m_table, m_rules, [] {
        return EmptyState::Content{"inbox", tr("No rules"), tr("A card can allow its tool for a session, or always.")};
    });
    auto* refusal = new Banner("ruleRefusal");
    auto* precedence = new Paragraph("rulePrecedence", Type::Body, Tone::Muted);
    precedence->display(
        tr("Deny wins over ask, and ask over allow. Without a rule, all but Belay's own reads wait for you."));
    QAction* revoke = addCommand(this, "revokeRule", tr("Revoke"), Qt::Key_Delete);
    QAction* add = addCommand(this, "addRule", tr("Add a rule"));
    connect(add, &QAction::triggered, this, &RulesPage::additionRequested);
    revoke->setToolTip(tr("Revoke the selected rule"));
    revoke->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    setLayout(column({paneHeader({Grow{new Label(tr("Rules"), Type::Strong)}, new Button(revoke, Button::Quiet),
                                  new Button(add, Button::Outlined, "plus")}),
                      divider(), column({precedence, refusal}, space::s, {space::l, space::m, space::l, space::s}),
                      row({Grow{m_table}}, 0, {space::s, 0, space::s, 0})},
                     0));

    const auto showControls = [this, add, revoke, &workspace] {
        add->setEnabled(workspace.can(Permission::Administer));
        revoke->setEnabled(chosen() && workspace.canOperate());
    };
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, showControls);
    connect(m_rules, &RulesModel::modelReset, this, showControls);
    connect(&workspace, &WorkspaceModel::changed, this, showControls);
    connect(revoke, &QAction::triggered, this,
            [this, refusal, &workspace] { sendBeside(refusal, workspace.connection(), RevokeRule{chosen()->name}); });
    showControls();
}

const Rule* RulesPage::chosen() const
{
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    return rows.isEmpty() ? nullptr : &m_rules->at(rows.front().row());
}

} // namespace belay
