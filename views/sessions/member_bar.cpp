#include "views/sessions/member_bar.h"

#include "models/base/text.h"
#include "models/items/work_wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

namespace belay {
namespace {

/// Such as "3 working  ·  1 done".
QString headCount(const std::vector<Member>& members)
{
    std::map<std::pair<WorkState, QString>, int> counts;
    for (const Member& member : members)
        ++counts[{member.state, WorkWording::state(member).toLower()}];
    QStringList parts;
    for (const auto& [state, count] : counts) {
        const bool waits = state.first == WorkState::Waiting;
        parts << withCommas(count) + ' ' + (waits ? MemberBar::tr("waiting for you") : state.second);
    }
    return parts.join("  ·  ");
}

QString factsOf(const Member& member)
{
    return revealInvisible(joinPresent(
        {WorkWording::state(member), member.tool,
         member.parent.isEmpty() ? QString() : MemberBar::tr("started by %1").arg(member.parent), member.model},
        "  ·  "));
}

} // namespace

template<class C>
QAction* MemberBar::addControl(const QString& name, const QString& text, const QKeySequence& key)
{
    QAction* action = addCommand(this, name, text, key);
    connect(action, &QAction::triggered, this, [this] {
        sendBeside(m_refusal, m_workspace.connection(), C{m_session.id, m_members->key()});
    });
    return action;
}

MemberBar::MemberBar(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_pause(addControl<PauseSession>("pauseMember", tr("Pause agent"), Qt::ALT | Qt::Key_P)),
      m_resume(addControl<ResumeSession>("resumeMember", tr("Resume agent"), Qt::ALT | Qt::Key_R)),
      m_stop(addControl<StopSession>("stopMember", tr("Stop agent"), Qt::ALT | Qt::Key_Period))
{
    QLayout* controls = row({m_members, Grow{m_facts}, new Button(m_pause, Button::Outlined),
                             new Button(m_resume, Button::Outlined), new Button(m_stop, Button::Outlined)},
                            space::s, {space::l, space::xs + 2, space::s, space::xs + 2});
    setLayout(column({controls, divider(), m_refusal}, 0));
    connect(m_members, &Choice::chosen, this, [this](const QString& name) {
        m_refusal->clear();
        showChosen();
        emit memberChosen(name);
    });
    connect(addCommand(this, "chooseMember", tr("Show one agent of this session"), Qt::CTRL | Qt::Key_M),
            &QAction::triggered, m_members, &QComboBox::showPopup);
}

void MemberBar::display(const Session& session)
{
    const bool isAnother = session.id != m_session.id;
    if (isAnother)
        m_refusal->clear();
    m_session = session;
    std::vector<Choice::Option> options{{{}, tr("All %1 agents").arg(session.members.size())}};
    for (const Member& member : session.members)
        options.push_back({member.name, member.name});
    m_members->offer(options, isAnother ? QString() : m_members->key());
    setVisible(session.members.size() > 1);
    showChosen();
}

void MemberBar::showChosen()
{
    const auto member = std::ranges::find(m_session.members, m_members->key(), &Member::name);
    const bool chosen = member != m_session.members.end();
    const bool atWork = chosen && isActive(m_session) && !member->endedAt;
    m_facts->setText(chosen ? factsOf(*member) : headCount(m_session.members));
    m_pause->setVisible(atWork && !member->paused);
    m_resume->setVisible(atWork && member->paused);
    m_stop->setVisible(atWork);
    for (QAction* action : {m_pause, m_resume, m_stop})
        action->setEnabled(m_workspace.can(Permission::Converse));
}

} // namespace belay
