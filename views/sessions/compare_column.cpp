#include "views/sessions/compare_column.h"

#include "models/items/wording.h"
#include "models/items/work_wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/sessions/transcript_view.h"

namespace belay {

CompareColumn::CompareColumn(WorkspaceModel& workspace, Ticker& ticker, const QString& name, const QString& caption)
    : m_connection(workspace.connection()),
      m_ticker(ticker),
      m_session(m_connection, &Update::sessions, [this] { showSession(); }),
      m_transcript(new TranscriptModel(m_connection, this)),
      m_status(new StatusChip(name + "Status")),
      m_time(new Label({}, Type::Strong, Tone::Text, name + "Time")),
      m_usage(new Label({}, Type::Small, Tone::Muted, name + "Usage")),
      m_refusal(new Banner(name + "Refusal", Banner::FullWidth)),
      m_empty(new EmptyState(name + "Empty")),
      m_view(new TranscriptView(m_connection, *m_transcript))
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_model->setObjectName(name + "Model");
    m_model->setAccessibleName(caption);
    m_model->setPlaceholderText(tr("PROVIDER/MODEL"));
    m_model->setTextMargins(space::xs, 0, space::xs, 0);
    m_view->setObjectName(name + "Transcript");
    m_empty->display({.text = tr("Its answer, time and cost show here")});
    QAction* open = addCommand(this, name + "Open", tr("Open"));
    open->setToolTip(tr("%1: open its session").arg(caption));
    m_outcome = boxed(column({row({m_status, Grow{m_time}, new Button(open, Button::Outlined)}), m_usage}, space::xs));
    QLayout* top = column({new Label(caption, Type::SmallStrong, Tone::Muted), m_model, m_outcome}, space::s,
                          {space::l, space::m, space::l, space::m});
    setLayout(column({top, divider(), m_refusal, Grow{m_view}, Grow{m_empty}}, 0));

    connect(open, &QAction::triggered, this, [this] { emit sessionRequested(m_session.id()); });
    connect(m_model, &QLineEdit::textEdited, this, &CompareColumn::changed);
    connect(m_view, &TranscriptView::actionRequested, this, &CompareColumn::actionRequested);
    showSession();
}

void CompareColumn::suggestModel(const QString& model)
{
    if (!m_model->isModified() && m_session.id().isEmpty())
        m_model->setText(model);
}

bool CompareColumn::isBusy() const
{
    const std::optional<Session>& session = m_session.record();
    return m_starting || (session && session->working);
}

void CompareColumn::start(const QString& prompt)
{
    m_starting = true;
    m_refusal->clear();
    m_session.watch({});
    const auto answered = [this](const Result<Session>& reply) {
        m_starting = false;
        if (reply)
            return m_session.watch(reply->id, *reply);
        m_refusal->displayError(reply.error().message);
        emit changed();
    };
    m_connection.send(StartSession{.prompt = prompt, .model = m_model->text().trimmed()}, this, answered);
}

void CompareColumn::showSession()
{
    const std::optional<Session>& session = m_session.record();
    m_transcript->setSession(session.value_or(Session{}));
    m_outcome->setVisible(session.has_value());
    m_view->setVisible(session.has_value());
    m_empty->setVisible(!session);
    m_view->viewport()->update();
    m_ticker.setAnimated(m_status, session && session->working);
    m_ticker.setAnimated(m_view->viewport(), session && session->working);
    if (session) {
        m_status->setStatus(statusOf(*session));
        m_time->setText(WorkWording::timeTaken(*session));
        m_usage->setText(QStringList{WorkWording::cost(session->usage), Wording::tokens(session->usage),
                                     Wording::line(session->model)}
                             .join("  ·  "));
    }
    emit changed();
}

} // namespace belay
