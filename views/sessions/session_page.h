#pragma once

#include "models/items/transcript_model.h"
#include "models/items/watched.h"
#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/empty_state.h"
#include "views/common/ticker.h"

namespace belay {

class Composer;
class TranscriptView;

/// One session, or the invitation to start one. A new session exists only once its first message is accepted.
class SessionPage : public QWidget
{
    Q_OBJECT

public:
    SessionPage(WorkspaceModel& workspace, Ticker& ticker);

    /// An empty id means a new session.
    void open(const SessionId& id, std::optional<Session> known = {});
    [[nodiscard]] const SessionId& sessionId() const { return m_session.id(); }

signals:
    void opened(const belay::SessionId& id);
    void actionRequested(const belay::ActionId& id);

private:
    template<class C>
    QAction* addControl(const QString& name, const QString& text, const QKeySequence& key);
    void send(const QString& text);
    void showSession();
    void showWelcome();
    void showControls();

    WorkspaceModel& m_workspace;
    Ticker& m_ticker;
    Watched<GetSession> m_session;
    TranscriptModel* m_transcript;
    std::map<SessionId, QString> m_unsent; ///< What was typed in the sessions that are not on screen.
    QStringList m_examples;
    bool m_sending = false;

    QAction* m_pause;
    QAction* m_resume;
    QAction* m_stop;
    Label* m_title = new Label({}, Type::Strong, Tone::Text, "sessionTitle");
    StatusChip* m_status = new StatusChip("sessionStatus");
    Label* m_facts = new Label({}, Type::Small, Tone::Muted, "sessionFacts");
    QWidget* m_factsRow = nullptr;
    Banner* m_reason = new Banner("sessionReason", Banner::FullWidth);
    Banner* m_refusal = new Banner("sessionRefusal");
    EmptyState* m_welcome = new EmptyState("welcome");
    TranscriptView* m_view;
    Composer* m_composer;
};

} // namespace belay
