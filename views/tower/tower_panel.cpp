#include "views/tower/tower_panel.h"

#include "models/items/wording.h"
#include "models/presentation/tower_rows.h"
#include "models/presentation/tower_text.h"
#include "views/common/button.h"
#include "views/common/layout.h"

#include <QClipboard>
#include <QGuiApplication>

namespace belay {

TowerPanel::TowerPanel(WorkspaceModel& workspace, Ticker& ticker)
    : m_workspace(workspace),
      m_ticker(ticker),
      m_watch(workspace.connection(), this),
      m_copyLink(addCommand(this, "copyTowerLink", tr("Copy a read-only link to the tower")))
{
    setObjectName("tower");
    auto* link = new Button(m_copyLink, Button::IconOnly, "link");
    link->setFocusPolicy(Qt::NoFocus);
    m_note->setFocusPolicy(Qt::NoFocus);
    QWidget* title = boxed(row({Grow{m_name}, link, m_state}, space::xs));
    title->setFixedHeight(controlHeight);
    setLayout(column({column({title, m_note}, 0, {space::l, space::xs, space::s, space::xs}), Grow{m_tree}}, 0));

    m_noteTime.setSingleShot(true);
    m_noteTime.setInterval(std::chrono::seconds(8));
    connect(&m_noteTime, &QTimer::timeout, this, &TowerPanel::showHeader);
    connect(&m_watch, &TowerWatch::changed, this, &TowerPanel::showTower);
    connect(&workspace, &WorkspaceModel::changed, this, &TowerPanel::showHeader);
    connect(m_copyLink, &QAction::triggered, this, &TowerPanel::copyLink);
    connect(m_tree, &TowerTree::rowClicked, this, &TowerPanel::open);
    connect(m_tree, &TowerTree::rowActivated, this, [this](const TowerRow& row) {
        if (isOtherTower(row.role))
            attachTo(row.name);
    });
    showHeader();
}

QString TowerPanel::urgency() const
{
    const WorkState state = m_watch.tower() ? m_watch.tower()->state : WorkState::Idle;
    return state == WorkState::Idle || state == WorkState::Done ? QString() : glyphOf(state) + ' ' + nameOf(state);
}

void TowerPanel::showTower()
{
    if (const std::optional<Tower>& tower = m_watch.tower()) {
        m_tree->display(*tower);
        listAttachCommands(*tower);
    }
    showHeader();
    emit urgencyChanged();
}

void TowerPanel::showHeader()
{
    const std::optional<Tower>& tower = m_watch.tower();
    const bool isCurrent =
        tower && !m_watch.failure() && m_workspace.connection().state() == ConnectionState::Connected;
    m_name->setText(tower ? tr("%1 tower").arg(Wording::line(tower->name)) : tr("Tower"));
    m_state->setVisible(tower.has_value());
    if (tower)
        m_state->setStatus(statusOf(tower->state));
    m_copyLink->setVisible(isCurrent && tower->hasLink && m_workspace.canOperate());
    m_ticker.setAnimated(m_tree->viewport(), isCurrent && anyRunning(*tower));
    m_ticker.setAnimated(m_state, isCurrent && tower->state == WorkState::Running);

    if (m_noteTime.isActive())
        return;
    m_note->setTone(m_watch.failure() ? Tone::Danger : Tone::Muted);
    if (m_watch.failure())
        m_note->display(tr("Cannot be read: %1").arg(m_watch.failure()->message));
    else
        m_note->display(tower && !isCurrent ? tr("As it was when last connected") : towerPurpose);
}

/// The keyboard's way to another tower is the command palette.
void TowerPanel::listAttachCommands(const Tower& tower)
{
    QStringList names;
    for (const TowerRow& row : tower.others) {
        if (isOtherTower(row.role))
            names << row.name;
    }
    if (std::exchange(m_otherTowers, names) == names)
        return;
    qDeleteAll(std::exchange(m_attachCommands, {}));
    for (const QString& name : names) {
        m_attachCommands << addCommand(this, "attachToTower", tr("Attach to the tower %1").arg(Wording::line(name)));
        connect(m_attachCommands.back(), &QAction::triggered, this, [this, name] { attachTo(name); });
    }
}

void TowerPanel::open(const TowerRow& row)
{
    if (!row.actionId.isEmpty())
        emit actionRequested(row.actionId);
    else if (!row.sessionId.isEmpty())
        emit sessionRequested(row.sessionId);
}

void TowerPanel::attachTo(const QString& tower)
{
    m_workspace.connection().query(GetTowerLink{tower}, this, [this](const Result<TowerLink>& reply) {
        if (reply)
            emit attachRequested(reply->link);
        else if (reply.error().code == ErrorCode::Forbidden)
            tell(tr("Only an admin may use that tower’s link. Attach to it with a link of your own."), Tone::Danger);
        else
            tell(reply.error().message, Tone::Danger);
    });
}

void TowerPanel::copyLink()
{
    m_workspace.connection().query(GetReadOnlyLink{}, this, [this](const Result<TowerLink>& reply) {
        if (!reply)
            return tell(reply.error().message, Tone::Danger);
        QGuiApplication::clipboard()->setText(reply->link);
        tell(tr("Link copied. It can read all of this workspace, and change nothing."), Tone::Success);
    });
}

void TowerPanel::tell(const QString& text, Tone tone)
{
    m_note->setTone(tone);
    m_note->display(text);
    m_noteTime.start();
}

} // namespace belay
