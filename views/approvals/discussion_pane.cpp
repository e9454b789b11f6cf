#include "views/approvals/discussion_pane.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/discussion_wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"

namespace belay {

DiscussionPane::DiscussionPane(Connection& connection)
    : m_connection(connection),
      m_comment(addCommand(this, "sendComment", tr("Comment"))),
      m_ask(addCommand(this, "askAgent", tr("Ask the agent"), Qt::CTRL | Qt::Key_Return))
{
    m_thread->setObjectName("comments");
    m_thread->setAccessibleName(tr("Discussion"));
    m_thread->setReadOnly(true);
    m_thread->setUndoRedoEnabled(false);
    m_thread->setFrameShape(QFrame::NoFrame);
    m_thread->document()->setDocumentMargin(space::l);
    m_text->setObjectName("commentText");
    m_text->setAccessibleName(tr("Comment or question"));
    m_text->setMaxLength(static_cast<int>(Comment::longest));
    m_text->setTextMargins(space::xs, 0, space::xs, 0);
    m_comment->setToolTip(tr("Leave a comment for the team, which no agent sees"));
    m_ask->setToolTip(tr("Ask the agent, which answers while the card waits"));
    m_ask->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    QLayout* input = row({Grow{m_text}, new Button(m_comment, Button::Outlined), new Button(m_ask, Button::Outlined)});
    setLayout(
        column({Grow{m_thread}, column({m_pending, m_refusal, input}, space::s, {space::l, 0, space::l, space::m})},
               space::s));
    setFocusProxy(m_text);

    connect(m_comment, &QAction::triggered, this, [this] { send(false); });
    connect(m_ask, &QAction::triggered, this, [this] { send(true); });
    connect(m_text, &QLineEdit::returnPressed, m_comment, &QAction::trigger);
    connect(m_text, &QLineEdit::textChanged, this, &DiscussionPane::showControls);
    connect(&connection, &Connection::stateChanged, this, &DiscussionPane::showControls);
}

void DiscussionPane::display(const Action& action)
{
    const Action before = std::exchange(m_action, action);
    if (before.id != action.id) {
        if (!m_text->text().isEmpty())
            m_unsent[before.id] = m_text->text();
        const auto unsent = m_unsent.extract(action.id);
        m_text->setText(unsent ? unsent.mapped() : QString());
        m_refusal->clear();
    }
    if (before.id != action.id || before.comments != action.comments)
        writeThread();
    m_pending->display({"clock", {}, Tone::Muted}, DiscussionWording::pending(action));
    showControls();
}

void DiscussionPane::writeThread()
{
    const auto formatOf = [](Type type, Tone tone) {
        QTextCharFormat format;
        format.setFont(fontOf(type));
        format.setForeground(colorOf(tone));
        return format;
    };
    m_thread->clear();
    QTextCursor cursor(m_thread->document());
    if (m_action.comments.empty())
        return cursor.insertText(tr("Nobody has said anything yet."), formatOf(Type::Body, Tone::Muted));
    // A text is indented, so that it cannot pass for another's caption.
    QTextBlockFormat caption, text;
    caption.setTopMargin(space::m);
    text.setLeftMargin(space::m);
    text.setTopMargin(2);
    for (const Comment& comment : m_action.comments) {
        const bool isAgents = comment.kind == Comment::Kind::Answer;
        if (!cursor.atStart())
            cursor.insertBlock(caption);
        cursor.insertText(DiscussionWording::caption(comment),
                          formatOf(Type::SmallStrong, isAgents ? Tone::Unknown : Tone::Text));
        cursor.insertText("  " + Wording::moment(comment.at), formatOf(Type::Small, Tone::Muted));
        cursor.insertBlock(text);
        cursor.insertText(revealInvisible(comment.text, LineBreaks::Keep), formatOf(Type::Body, Tone::Text));
    }
    m_thread->moveCursor(QTextCursor::End);
}

void DiscussionPane::showControls()
{
    const bool mayComment = clientMay(m_action, CardChoice::Comment);
    const bool mayAsk = clientMay(m_action, CardChoice::Ask);
    const bool isReady =
        m_connection.state() == ConnectionState::Connected && !m_sending && !m_text->text().trimmed().isEmpty();
    m_text->setEnabled(mayComment);
    m_text->setPlaceholderText(mayAsk ? tr("A comment, or a question for the agent") : tr("A comment"));
    m_ask->setVisible(mayAsk);
    m_ask->setEnabled(mayAsk && isReady);
    m_comment->setEnabled(mayComment && isReady);
}

void DiscussionPane::send(bool ask)
{
    m_sending = true;
    showControls();
    const CommentOnAction comment{m_action.id, m_text->text().trimmed(), ask};
    m_connection.send(comment, this, [this, comment](const Result<Action>& reply) {
        m_sending = false;
        m_refusal->displayError(reply ? QString() : reply.error().message);
        if (reply && comment.id != m_action.id)
            m_unsent.erase(comment.id);
        else if (reply && m_text->text().trimmed() == comment.text)
            m_text->clear();
        showControls();
    });
}

void DiscussionPane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        writeThread();
}

} // namespace belay
