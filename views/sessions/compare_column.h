#pragma once

#include "models/items/transcript_model.h"
#include "models/items/watched.h"
#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/empty_state.h"
#include "views/common/ticker.h"

#include <QLineEdit>

namespace belay {

class TranscriptView;

/// One side of a comparison: a model's name, and the session that last ran on it.
class CompareColumn : public QWidget
{
    Q_OBJECT

public:
    CompareColumn(WorkspaceModel& workspace, Ticker& ticker, const QString& name, const QString& caption);

    /// Fills in the model, unless the user has typed one.
    void suggestModel(const QString& model);
    [[nodiscard]] bool hasModel() const { return !m_model->text().trimmed().isEmpty(); }
    [[nodiscard]] bool isBusy() const;
    void start(const QString& prompt);
    [[nodiscard]] const SessionId& sessionId() const { return m_session.id(); }

signals:
    void changed();
    void sessionRequested(const belay::SessionId& id);
    void actionRequested(const belay::ActionId& id);

private:
    void showSession();

    Connection& m_connection;
    Ticker& m_ticker;
    Watched<GetSession> m_session;
    TranscriptModel* m_transcript;
    bool m_starting = false;
    QLineEdit* m_model = new QLineEdit;
    StatusChip* m_status;
    Label* m_time;
    Label* m_usage;
    QWidget* m_outcome = nullptr;
    Banner* m_refusal;
    EmptyState* m_empty;
    TranscriptView* m_view;
};

} // namespace belay
