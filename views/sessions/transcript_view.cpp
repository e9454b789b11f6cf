#include "views/sessions/transcript_view.h"

#include "models/base/web_url.h"
#include "models/client/replies.h"
#include "views/common/button.h"
#include "views/common/entry_dialog.h"
#include "views/common/lists.h"
#include "views/common/text.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QTextDocumentFragment>
#include <QToolTip>

namespace belay {

TranscriptView::TranscriptView(Connection& connection, TranscriptModel& model)
    : m_connection(connection),
      m_model(model),
      m_delegate(new TranscriptDelegate(model, *this)),
      m_copy(addCommand(this, "copyMessage", tr("Copy"), QKeySequence::Copy)),
      m_open(addCommand(this, "openMessage", tr("Open"), Qt::Key_Return))
{
    setUpList(this, "transcript", tr("Conversation"));
    setUniformItemSizes(false);
    setAutoScroll(false);
    setMouseTracking(true);
    setItemDelegate(m_delegate);
    setModel(&model);
    verticalScrollBar()->setSingleStep(space::xl);

    for (QAction* action : {m_copy, m_open}) {
        action->setShortcutContext(Qt::WidgetShortcut);
        unlistCommand(action);
    }
    connect(m_copy, &QAction::triggered, this, &TranscriptView::copy);
    connect(m_open, &QAction::triggered, this, [this] {
        if (currentIndex().isValid())
            open(m_model.at(currentIndex().row()));
    });

    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, [this](int /*minimum*/, int maximum) {
        // Scrolling can set off a pending layout, and so get here before it is known as a change of value.
        if (verticalScrollBar()->value() < std::exchange(m_tail, maximum))
            m_atTail = false;
        keepPlace();
    });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, [this](int value) {
        m_atTail = value == verticalScrollBar()->maximum();
        loadEarlierIfAtTop();
    });
    connect(&model, &TranscriptModel::modelReset, this, &TranscriptView::followTail);
    connect(&model, &TranscriptModel::rowsAboutToBeInserted, this, [this](const QModelIndex& /*parent*/, int first) {
        if (first == 0 && !m_atTail)
            m_fromBottom = verticalScrollBar()->maximum() - verticalScrollBar()->value();
    });
    connect(&model, &TranscriptModel::loadingChanged, this, [this] {
        executeDelayedItemsLayout();
        seek();
        loadEarlierIfAtTop();
    });
}

void TranscriptView::followTail()
{
    m_atTail = true;
    m_sought = 0;
    m_fromBottom.reset();
    keepPlace();
}

void TranscriptView::reveal(qint64 seq)
{
    m_sought = seq;
    seek();
}

void TranscriptView::seek()
{
    if (m_sought == 0 || m_model.isLoading() || m_model.error())
        return;
    for (int row = 0; row < m_model.rowCount(); ++row) {
        const TranscriptEntry& entry = m_model.at(row);
        if ((entry.message && entry.message->seq == m_sought) || (entry.result && entry.result->seq == m_sought)) {
            m_sought = 0;
            m_fromBottom.reset();
            setCurrentIndex(m_model.index(row, 0));
            setFocus();
            return scrollTo(currentIndex(), PositionAtCenter);
        }
    }
    m_model.loadMore();
}

void TranscriptView::keepPlace()
{
    QScrollBar* bar = verticalScrollBar();
    if (const std::optional<int> fromBottom = std::exchange(m_fromBottom, {}); fromBottom || m_atTail)
        bar->setValue(bar->maximum() - fromBottom.value_or(0));
}

void TranscriptView::loadEarlierIfAtTop()
{
    if (verticalScrollBar()->value() < viewport()->height() && !m_model.error())
        m_model.loadMore();
}

TranscriptView::Hit TranscriptView::hitAt(const QModelIndex& index, QPoint point) const
{
    if (!index.isValid())
        return {};
    const TranscriptEntry& entry = m_model.at(index.row());
    const TranscriptDelegate::Parts parts = m_delegate->partsOf(entry, visualRect(index).top());
    if (entry.kind == TranscriptEntry::Call || entry.isLink())
        return {.entry = &entry, .opens = parts.box.contains(point)};
    if (parts.text.isEmpty())
        return {.entry = &entry};
    const QAbstractTextDocumentLayout* layout = m_delegate->documentOf(entry).documentLayout();
    const QPoint inText = point - parts.text.topLeft();
    return {&entry, layout->hitTest(inText, Qt::FuzzyHit), QUrl(layout->anchorAt(inText)), parts.more.contains(point)};
}

void TranscriptView::open(const TranscriptEntry& entry)
{
    if (entry.kind == TranscriptEntry::Proposal)
        emit actionRequested(entry.actionId);
    else if (entry.kind == TranscriptEntry::Published)
        emit dashboardRequested(entry.message->dashboardId);
    else if (entry.message)
        (new EntryDialog(m_connection, entry, this))->open();
}

void TranscriptView::copy()
{
    if (m_delegate->selection().hasSelection())
        return QGuiApplication::clipboard()->setText(m_delegate->selection().selection().toPlainText());
    if (!currentIndex().isValid())
        return;
    const TranscriptEntry& entry = m_model.at(currentIndex().row());
    if (!entry.isCut() || !entry.message)
        return QGuiApplication::clipboard()->setText(entry.call ? toText(entry.call->arguments, 2) : entry.text);
    readWholeMessage(m_connection, *entry.message, this, [this](const Result<QString>& text) {
        if (text)
            QGuiApplication::clipboard()->setText(*text);
        else
            QToolTip::showText(mapToGlobal(rect().center()), plainToolTip(text.error().message), this);
    });
}

void TranscriptView::dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles)
{
    QListView::dataChanged(first, last, roles);
    scheduleDelayedItemsLayout();
}

void TranscriptView::resizeEvent(QResizeEvent* event)
{
    QListView::resizeEvent(event);
    scheduleDelayedItemsLayout();
}

void TranscriptView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        m_delegate->forgetDocuments();
    QListView::changeEvent(event);
}

bool TranscriptView::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QListView::viewportEvent(event);
    // A link's words can claim any address.
    const auto* help = static_cast<QHelpEvent*>(event);
    const QUrl link = hitAt(indexAt(help->pos()), help->pos()).link;
    QToolTip::showText(help->globalPos(), plainToolTip(link.toString(QUrl::FullyEncoded)), this);
    return true;
}

void TranscriptView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_PageUp || event->key() == Qt::Key_PageDown) {
        const bool up = event->key() == Qt::Key_PageUp;
        return verticalScrollBar()->triggerAction(up ? QScrollBar::SliderPageStepSub : QScrollBar::SliderPageStepAdd);
    }
    const QModelIndex before = currentIndex();
    QListView::keyPressEvent(event);
    if (currentIndex() != before) {
        m_delegate->selection() = {};
        scrollTo(currentIndex());
    }
}

void TranscriptView::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->pos();
    setCurrentIndex(indexAt(m_pressedAt));
    if (event->button() != Qt::LeftButton)
        return;
    QTextCursor& selection = m_delegate->selection();
    selection = {};
    if (const Hit hit = hitAt(currentIndex(), m_pressedAt); hit.position >= 0) {
        selection = QTextCursor(&m_delegate->documentOf(*hit.entry));
        selection.setPosition(hit.position);
    }
    viewport()->update();
}

void TranscriptView::mouseMoveEvent(QMouseEvent* event)
{
    const bool selecting = event->buttons().testFlag(Qt::LeftButton);
    const Hit hit = hitAt(selecting ? currentIndex() : indexAt(event->pos()), event->pos());
    viewport()->setCursor(hit.opens || isWebUrl(hit.link) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (selecting && hit.position >= 0 && !m_delegate->selection().isNull()) {
        m_delegate->selection().setPosition(hit.position, QTextCursor::KeepAnchor);
        viewport()->update();
    }
}

void TranscriptView::mouseReleaseEvent(QMouseEvent* event)
{
    const bool isClick = (event->pos() - m_pressedAt).manhattanLength() < QApplication::startDragDistance();
    if (event->button() != Qt::LeftButton || !isClick || indexAt(event->pos()) != currentIndex())
        return;
    const Hit hit = hitAt(currentIndex(), event->pos());
    if (isWebUrl(hit.link))
        QDesktopServices::openUrl(hit.link);
    else if (hit.opens)
        open(*hit.entry);
}

void TranscriptView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    // The first click has already opened whatever was there.
    m_pressedAt = QPoint(-width(), -height());
    if (!m_delegate->selection().isNull())
        m_delegate->selection().select(QTextCursor::WordUnderCursor);
    viewport()->update();
}

void TranscriptView::contextMenuEvent(QContextMenuEvent* event)
{
    if (!currentIndex().isValid())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions({m_copy, m_open});
    menu->popup(event->globalPos());
}

} // namespace belay
