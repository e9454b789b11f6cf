#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/choice.h"

namespace belay {

/// Picks one of a session's agents, to read it alone or to pause, resume or stop it. It is hidden while the session
/// has only one.
class MemberBar : public QWidget
{
    Q_OBJECT

public:
    explicit MemberBar(WorkspaceModel& workspace);

    void display(const Session& session);

signals:
    /// An empty name means all of them.
    void memberChosen(const QString& name);

private:
    template<class C>
    QAction* addControl(const QString& name, const QString& text, const QKeySequence& key);
    void showChosen();

    WorkspaceModel& m_workspace;
    Session m_session;
    Choice* m_members = new Choice("memberFilter", tr("Agent to show"));
    Label* m_facts = new Label({}, Type::Small, Tone::Muted, "memberFacts");
    Banner* m_refusal = new Banner("memberRefusal", Banner::FullWidth);
    QAction* m_pause;
    QAction* m_resume;
    QAction* m_stop;
};

} // namespace belay
