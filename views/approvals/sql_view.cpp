#include "views/approvals/sql_view.h"

#include "models/presentation/sql_layout.h"
#include "views/theme/theme.h"

namespace belay {
namespace {

Tone toneOfToken(SqlToken::Kind kind)
{
    switch (kind) {
    case SqlToken::Kind::Keyword:
        return Tone::Accent;
    case SqlToken::Kind::String:
        return Tone::Success;
    case SqlToken::Kind::Number:
    case SqlToken::Kind::Parameter:
        return Tone::Unknown;
    case SqlToken::Kind::Comment:
        return Tone::Muted;
    default:
        return Tone::Text;
    }
}

} // namespace

SqlView::SqlView()
{
    setObjectName("cardSql");
    setAccessibleName(tr("SQL"));
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFrameShape(QFrame::NoFrame);
    setFont(fontOf(Type::Code));
    document()->setDocumentMargin(space::l);
}

void SqlView::display(const QString& sql)
{
    m_isWritten = m_isWritten && sql == m_sql;
    m_sql = sql;
    write();
}

void SqlView::write()
{
    if (!isVisible() || std::exchange(m_isWritten, true))
        return;
    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (const SqlToken& token : layOutSql(m_sql)) {
        QTextCharFormat format;
        format.setForeground(colorOf(toneOfToken(token.kind)));
        cursor.insertText(token.text, format);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

void SqlView::showEvent(QShowEvent* event)
{
    QPlainTextEdit::showEvent(event);
    write();
}

void SqlView::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        m_isWritten = false;
        write();
    }
}

} // namespace belay
