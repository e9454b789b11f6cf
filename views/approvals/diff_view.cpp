#include "views/approvals/diff_view.h"

#include "models/base/text.h"
#include "views/common/text.h"

#include <QPainter>
#include <QTextBlock>

namespace belay {
namespace {

constexpr int mostLinesWanted = 100;

Tone toneOfLine(DiffLine::Kind kind)
{
    using Kind = DiffLine::Kind;
    return kind == Kind::Added ? Tone::Success : kind == Kind::Removed ? Tone::Danger : Tone::Muted;
}

void paintLineWash(QPainter& painter, DiffLine::Kind kind, const QRect& rect)
{
    if (kind != DiffLine::Kind::Same)
        painter.fillRect(rect, washOf(toneOfLine(kind)));
}

} // namespace

DiffView::DiffView(const QString& name, const QString& accessibleName) : m_margin(new QWidget(this))
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(fontOf(Type::Code));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_margin->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_margin, qOverload<>(&QWidget::update));
}

void DiffView::display(const std::vector<DiffLine>& lines)
{
    // Qt lays out a whole block at a time, so a very long line is given several.
    constexpr qsizetype longestBlock = 2'000;
    QStringList blocks;
    m_marks.clear();
    m_firstLengths.clear();
    int highest = 0;
    bool hasSigns = false;
    for (const DiffLine& line : lines) {
        int number = line.number();
        highest = std::max(highest, number);
        hasSigns = hasSigns || line.kind != DiffLine::Kind::Same;
        qsizetype done = 0;
        do {
            blocks << startOf(line.text.mid(done, longestBlock + 1), longestBlock);
            done += blocks.back().size();
            m_marks.push_back({line.kind, std::exchange(number, 0)});
        } while (done < line.text.size());
        if (m_firstLengths.size() < mostLinesWanted)
            m_firstLengths.push_back(line.text.size());
    }
    const int columns = (highest > 0 ? static_cast<int>(QString::number(highest).size()) + 1 : 0) + (hasSigns ? 1 : 0);
    const int margin = columns > 0 ? columns * fontMetrics().horizontalAdvance('0') + space::xs : 0;
    setViewportMargins(margin, 0, 0, 0);
    m_margin->setGeometry(frameWidth(), frameWidth(), margin, viewport()->height());
    setPlainText(blocks.join('\n'));
    updateGeometry();
}

int DiffView::heightOfLines(int lines) const
{
    return lines * (fontMetrics().lineSpacing() + 1) + 2 * (frameWidth() + qRound(document()->documentMargin()));
}

QSize DiffView::sizeHint() const
{
    // Words wrap before the edge, so a line holds somewhat less than would fit.
    const int columns = std::max(10, viewport()->width() * 4 / 5 / fontMetrics().horizontalAdvance('0'));
    // One to spare, since a line in a fallback font, as for Japanese, is taller.
    qsizetype lines = 1;
    for (const qsizetype length : m_firstLengths)
        lines += 1 + length / columns;
    return {0, heightOfLines(static_cast<int>(std::clamp<qsizetype>(lines, 1, mostLinesWanted)))};
}

QSize DiffView::minimumSizeHint() const
{
    return {0, std::min(sizeHint().height(), heightOfLines(8))};
}

void DiffView::forEachVisibleBlock(const std::function<void(const Mark&, const QRect&)>& visit)
{
    for (QTextBlock block = firstVisibleBlock(); block.isValid() && block.blockNumber() < std::ssize(m_marks);
         block = block.next()) {
        const int top = qRound(blockBoundingGeometry(block).translated(contentOffset()).top());
        if (top > viewport()->height())
            return;
        visit(m_marks[block.blockNumber()], QRect(0, top, width(), qRound(block.layout()->boundingRect().height())));
    }
}

void DiffView::paintMargin()
{
    QPainter painter(m_margin);
    painter.fillRect(m_margin->rect(), palette().base());
    forEachVisibleBlock([&](const Mark& mark, const QRect& rect) {
        paintLineWash(painter, mark.kind, rect);
        const QString number = mark.number > 0 ? QString::number(mark.number) + ' ' : QString();
        paintLine(painter, {0, rect.y(), m_margin->width(), fontMetrics().lineSpacing()}, number + signOf(mark.kind),
                  Type::Code, toneOfLine(mark.kind), Qt::AlignRight);
    });
}

bool DiffView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_margin && event->type() == QEvent::Paint)
        paintMargin();
    return QPlainTextEdit::eventFilter(watched, event);
}

void DiffView::paintEvent(QPaintEvent* event)
{
    {
        QPainter painter(viewport());
        forEachVisibleBlock(
            [&painter](const Mark& mark, const QRect& rect) { paintLineWash(painter, mark.kind, rect); });
    }
    QPlainTextEdit::paintEvent(event);
}

void DiffView::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    m_margin->resize(m_margin->width(), viewport()->height());
    if (event->size().width() != event->oldSize().width())
        updateGeometry();
}

} // namespace belay
