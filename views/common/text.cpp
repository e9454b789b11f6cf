#include "views/common/text.h"

#include <QAbstractTextDocumentLayout>
#include <QHelpEvent>
#include <QMimeData>
#include <QPainter>
#include <QTimer>
#include <QToolTip>
#include <QtMath>

namespace belay {

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? QString() : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString typedIn(const QPlainTextEdit& field)
{
    return field.document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

int paintLine(QPainter& painter, const QRect& rect, const QString& text, Type type, Tone tone, Qt::Alignment alignment)
{
    painter.setFont(fontOf(type));
    painter.setPen(colorOf(tone));
    const QFontMetrics metrics = painter.fontMetrics();
    const bool fits = metrics.horizontalAdvance(text) <= rect.width();
    const QString shown = fits ? text : metrics.elidedText(text, Qt::ElideRight, rect.width());
    painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine, shown);
    return metrics.horizontalAdvance(shown);
}

Label::Label(const QString& text, Type type, Tone tone, const QString& name) : m_type(type), m_tone(tone)
{
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setFont(fontOf(type));
    setText(text);
}

void Label::setTone(Tone tone)
{
    m_tone = tone;
    update();
}

QSize Label::minimumSizeHint() const
{
    return {0, QLabel::minimumSizeHint().height()};
}

bool Label::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip || sizeHint().width() <= width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
    return true;
}

void Label::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintLine(painter, contentsRect(), text(), m_type, m_tone, alignment() & Qt::AlignHorizontal_Mask);
}

Paragraph::Paragraph(const QString& name, Type type, Tone tone, int maxLines) : m_tone(tone)
{
    setObjectName(name);
    setReadOnly(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::ClickFocus);
    setFont(fontOf(type));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(0);
    setFixedHeight(fontMetrics().height());
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this, maxLines](const QSizeF& size) {
                const int limit = maxLines * (fontMetrics().lineSpacing() + 1);
                setFixedHeight(std::min(qCeil(size.height()), limit));
                // Later, because text that is being laid out does not notice that it has lost width.
                const auto policy = size.height() > limit ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff;
                QTimer::singleShot(0, this, [this, policy] { setVerticalScrollBarPolicy(policy); });
            });
    setTone(tone);
    hide();
}

void Paragraph::display(const QString& text)
{
    if (std::exchange(m_text, text) != text)
        setPlainText(text);
    // Shown without a parent, it would be a window of its own.
    if (parentWidget())
        setVisible(!text.isEmpty());
    else
        setAttribute(Qt::WA_WState_ExplicitShowHide, text.isEmpty());
}

void Paragraph::setTone(Tone tone)
{
    m_tone = tone;
    if (palette().color(QPalette::Text) == colorOf(tone))
        return;
    QPalette toned;
    toned.setColor(QPalette::Text, colorOf(tone));
    setPalette(toned);
}

void Paragraph::setCentred()
{
    QTextOption option = document()->defaultTextOption();
    option.setAlignment(Qt::AlignHCenter);
    document()->setDefaultTextOption(option);
}

void Paragraph::changeEvent(QEvent* event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        setTone(m_tone);
}

TextBox::TextBox(const QString& name, const QString& accessibleName)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(fontOf(Type::Code));
}

void TextBox::display(const QString& text, qsizetype markAt)
{
    // Qt lays out a whole line at a time, and a line of megabytes would freeze the window.
    constexpr qsizetype longestLine = 4'000;
    const QString unified = QString(text).replace("\r\n", "\n");
    QString folded;
    folded.reserve(unified.size() + unified.size() / longestLine);
    m_folds.clear();
    qsizetype column = 0;
    for (const QChar character : unified) {
        if (column >= longestLine && !character.isLowSurrogate()) {
            markAt += markAt >= folded.size() ? 1 : 0;
            m_folds.push_back(folded.size());
            folded += '\n';
            column = 0;
        }
        folded += character;
        column = character == '\n' ? 0 : column + 1;
    }
    setPlainText(folded);
    if (markAt < 0)
        return;
    QTextCursor cursor(document());
    cursor.setPosition(static_cast<int>(std::min(markAt, folded.size())));
    cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
    setTextCursor(cursor);
    centerCursor();
}

QMimeData* TextBox::createMimeDataFromSelection() const
{
    const QTextCursor cursor = textCursor();
    QString text;
    qsizetype position = cursor.selectionStart();
    for (const QChar character : cursor.selectedText()) {
        if (!std::ranges::binary_search(m_folds, position++))
            text += character == QChar::ParagraphSeparator ? QChar('\n') : character;
    }
    auto* data = new QMimeData;
    data->setText(text);
    return data;
}

} // namespace belay
