#include "views/tower/tower_panel.h"

#include "models/items/wording.h"
#include "models/presentation/tower_rows.h"
#include "models/presentation/tower_text.h"
#include "views/common/button.h"
#include "views/common/layout.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>

namespace belay {

TowerPanel::TowerPanel(WorkspaceModel& workspace, Ticker& ticker, QAction* newSession)
    : m_workspace(workspace),
      m_ticker(ticker),
      m_watch(workspace.connection(), this),
      m_sessions(workspace.connection()),
      m_copyLink(addCommand(this, "copyTowerLink", tr("Copy a read-only link to the tower")))
{
    setObjectName("tower");
    auto* link = new Button(m_copyLink, Button::IconOnly, "link");
    auto* add = new Button(newSession, Button::IconOnly, "plus");
    for (QWidget* part : QWidgetList{link, add, m_note})
        part->setFocusPolicy(Qt::NoFocus);
    QWidget* facts = boxed(row({m_state, Stretch{}, link}, space::s, {space::l, 0, space::s, 0}));
    facts->setFixedHeight(controlHeight);
    setLayout(column({paneHeader({Grow{m_name}, add}), facts,
                      row({Grow{m_note}}, 0, {space::l, 0, space::s, space::xs}), Grow{m_tree}},
                     0));

    m_noteTime.setSingleShot(true);
    m_noteTime.setInterval(std::chrono::seconds(8));
    connect(&m_noteTime, &QTimer::timeout, this, &TowerPanel::showHeader);
    connect(&m_watch, &TowerWatch::changed, this, &TowerPanel::showTower);
    connect(&m_sessions, &SessionsModel::loadingChanged, this, &TowerPanel::showRows);
    connect(m_tree->verticalScrollBar(), &QScrollBar::valueChanged, this, [this](int value) {
        if (value == m_tree->verticalScrollBar()->maximum())
            m_sessions.loadMore();
    });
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

void TowerPanel::mark(const SessionId& id)
{
    m_tree->mark(id);
}

void TowerPanel::step(int rows)
{
    const auto marked = std::ranges::find(m_listed, m_tree->marked());
    const auto place = (marked == m_listed.end() ? -1 : marked - m_listed.begin()) + rows;
    if (place < 0 || place >= std::ssize(m_listed))
        return;
    const SessionId next = m_listed[static_cast<std::size_t>(place)];
    emit sessionRequested(next);
}

void TowerPanel::showRows()
{
    Tower tower = m_watch.tower().value_or(Tower{});
    m_listed.clear();
    for (const TowerRow& row : tower.work) {
        if (row.role == RowRole::Session && !row.sessionId.isEmpty())
            m_listed.push_back(row.sessionId);
    }
    const std::set<SessionId> inTower(m_listed.begin(), m_listed.end());
    for (int place = 0; place < m_sessions.rowCount(); ++place) {
        const Session& session = m_sessions.at(place);
        if (inTower.contains(session.id))
            continue;
        TowerRow& row = tower.others.emplace_back(sessionRow(session, currentTime()));
        row.children.clear();
        row.detail = Wording::moment(session.updatedAt);
        m_listed.push_back(session.id);
    }
    m_tree->display(tower);
}

void TowerPanel::showTower()
{
    showRows();
    if (const std::optional<Tower>& tower = m_watch.tower())
        listAttachCommands(*tower);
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
    if (tower) {
        // The row that is the cause has the colour.
        const Status status = statusOf(tower->state);
        m_state->setStatus({status.icon, status.word, Tone::Muted});
    }
    m_copyLink->setVisible(isCurrent && tower->hasLink && m_workspace.canOperate());
    m_ticker.setAnimated(m_tree->viewport(), isCurrent && anyRunning(*tower));
    m_ticker.setAnimated(m_state, isCurrent && tower->state == WorkState::Running);

    if (m_noteTime.isActive())
        return;
    m_note->setTone(m_watch.failure() ? Tone::Danger : Tone::Muted);
    if (m_watch.failure())
        m_note->display(tr("Cannot be read: %1").arg(m_watch.failure()->message));
    else if (tower && !isCurrent)
        m_note->display(tr("As it was when last connected"));
    else
        m_note->display(m_listed.empty() ? towerPurpose : "");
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
