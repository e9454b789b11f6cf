#pragma once

#include "models/items/agents_model.h"
#include "models/items/transcript_model.h"
#include "models/items/watched.h"
#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/ticker.h"

namespace belay {

class Composer;
class DrillBar;
class MemberBar;
class QuestionPanel;
class SessionMenu;
class TranscriptView;
class Welcome;

/// One session, or the invitation to start one. A new session exists only once its first message is accepted.
class SessionPage : public QWidget
{
    Q_OBJECT

public:
    SessionPage(WorkspaceModel& workspace, Ticker& ticker);

    /// An empty id means a new session.
    void open(const SessionId& id, std::optional<Session> known = {});
    /// Scrolls to that message of the open session, once it has loaded.
    void reveal(qint64 seq);
    [[nodiscard]] const SessionId& sessionId() const { return m_session.id(); }

signals:
    void automationRequested(const belay::SessionId& id);
    void opened(const belay::SessionId& id);
    void actionRequested(const belay::ActionId& id);
    void dashboardRequested(const belay::DashboardId& id);
    void analyticsRequested(const belay::SessionId& id);

private:
    /// What has been typed, and for whom.
    struct Unsent
    {
        QString text;
        QString recipient;
    };

    template<class C>
    QAction* addControl(const QString& name, const QString& text, const QKeySequence& key);
    void arrange();
    void connectParts();
    void send(const QString& text);
    template<class C>
    void sendTyped(C command, const QString& text);
    void configure();
    void showSession();
    void showRecipients(const QString& chosen);
    void showControls();
    [[nodiscard]] QString composerHint() const;

    WorkspaceModel& m_workspace;
    Ticker& m_ticker;
    Watched<GetSession> m_session;
    TranscriptModel* m_transcript;
    AgentsModel* m_agents;
    std::map<SessionId, Unsent> m_unsent; ///< For the sessions that are not on screen.
    bool m_sending = false;

    QAction* m_pause;
    QAction* m_resume;
    QAction* m_stop;
    QAction* m_budget;
    QAction* m_raiseBudget = new QAction(tr("Raise budget…"), this);
    QAction* m_configure;
    QAction* m_analytics;
    Label* m_title = new Label({}, Type::Strong, Tone::Text, "sessionTitle");
    StatusChip* m_status = new StatusChip("sessionStatus");
    Label* m_facts = new Label({}, Type::Small, Tone::Muted, "sessionFacts");
    QWidget* m_factsRow = nullptr;
    Banner* m_reason = new Banner("sessionReason", Banner::FullWidth);
    Banner* m_refusal = new Banner("sessionRefusal");
    SessionMenu* m_menu;
    Welcome* m_welcome;
    MemberBar* m_members;
    DrillBar* m_drill;
    QuestionPanel* m_question;
    TranscriptView* m_view;
    Composer* m_composer;
};

} // namespace belay
