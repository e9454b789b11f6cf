#include "views/sessions/transcript_delegate.h"

#include "models/base/enum_names.h"
#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/common/status.h"
#include "views/common/text.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QtMath>

namespace belay {
namespace {

constexpr int widestColumn = 760;
constexpr int lineHeight = 24;
constexpr int proposalLinkWidth = 88;

/// The room between an entry's box and its text.
QMargins paddingOf(TranscriptEntry::Kind kind)
{
    switch (kind) {
    case TranscriptEntry::User:
        return {space::m, space::s, space::m, space::s};
    case TranscriptEntry::Proposal:
    case TranscriptEntry::Published:
        return {space::m + space::xl, space::s + 2, proposalLinkWidth, space::s + 2};
    case TranscriptEntry::Notice:
        return {space::xl, space::xs, 0, space::xs};
    default:
        return {0, space::xs, 0, 0};
    }
}

bool isOneLine(const TranscriptEntry& entry)
{
    return entry.kind == TranscriptEntry::Call || entry.isGlimpse
        || (entry.kind == TranscriptEntry::Draft && entry.text.isEmpty());
}

int indentOf(const TranscriptEntry& entry)
{
    constexpr int deepestShown = 4;
    return std::min(entry.depth, deepestShown) * space::l;
}

bool isFromPerson(const TranscriptEntry& entry)
{
    return entry.kind == TranscriptEntry::User && entry.message->origin != Origin::Agent
        && entry.message->origin != Origin::Outside;
}

Status tagOf(const TranscriptEntry& entry)
{
    if (entry.kind != TranscriptEntry::User)
        return {{}, entry.tag(), Tone::Muted};
    if (entry.message->origin == Origin::Outside)
        return {"attention", entry.tag(), Tone::Attention};
    if (entry.delivery == TranscriptEntry::Queued)
        return {"clock", entry.tag(), Tone::Attention};
    if (entry.delivery == TranscriptEntry::Undelivered)
        return {"refused", entry.tag(), Tone::Danger};
    return {"done", entry.tag(), Tone::Success};
}

QRect iconPlace(const QRect& rect)
{
    return {rect.x(), rect.y(), iconExtent, lineHeight};
}

} // namespace

TranscriptDelegate::TranscriptDelegate(const TranscriptModel& model, QWidget& view)
    : QStyledItemDelegate(&view), m_model(model), m_view(view)
{
    connect(&model, &TranscriptModel::modelReset, this, &TranscriptDelegate::forgetDocuments);
    connect(&model, &TranscriptModel::rowsAboutToBeRemoved, this,
            [this](const QModelIndex& /*parent*/, int row) { m_documents.erase(m_model.at(row).place); });
}

SafeDocument& TranscriptDelegate::documentOf(const TranscriptEntry& entry) const
{
    Rendered& rendered = m_documents[entry.place];
    if (!rendered.document || rendered.text != entry.text) {
        const bool fromModel = entry.kind == TranscriptEntry::Assistant || entry.kind == TranscriptEntry::Draft;
        rendered = {entry.text,
                    std::make_unique<SafeDocument>(entry.text, fromModel ? Qt::MarkdownText : Qt::PlainText)};
    }
    return *rendered.document;
}

TranscriptDelegate::Parts TranscriptDelegate::partsOf(const TranscriptEntry& entry, int top) const
{
    // By the view's width and not its viewport's, so that no text moves when the scroll bar appears.
    const int column = std::clamp(m_view.width() - 2 * space::l, 6 * space::xl, widestColumn);
    const int width = column - indentOf(entry);
    const int left = (m_view.width() - column) / 2 + indentOf(entry);
    Parts parts;
    int bottom = top + (entry.isLink() ? space::xs : 0);
    if (entry.opensReply || entry.kind == TranscriptEntry::User) {
        parts.byline = QRect(left, top + space::m, width, lineHeight);
        bottom = parts.byline.bottom() + 1 + space::xs;
    }
    parts.box = QRect(left, bottom, width, lineHeight);
    if (!isOneLine(entry)) {
        const QMargins padding = paddingOf(entry.kind);
        QTextDocument& document = documentOf(entry);
        const int textWidth = parts.box.marginsRemoved(padding).width();
        if (qRound(document.textWidth()) != textWidth)
            document.setTextWidth(textWidth);
        parts.text = QRect(left + padding.left(), bottom + padding.top(), textWidth, qCeil(document.size().height()));
        parts.box = parts.text.marginsAdded(padding);
    }
    bottom = parts.box.bottom() + 1;
    if (entry.isCut()) {
        parts.more = QRect(left, bottom, width, lineHeight);
        bottom += lineHeight;
    }
    parts.height = bottom - top + (isOneLine(entry) ? 0 : space::xs);
    return parts;
}

QSize TranscriptDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const
{
    const int below = index.row() == m_model.rowCount() - 1 ? space::m : 0;
    return {1, partsOf(m_model.at(index.row()), 0).height + below};
}

void TranscriptDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const TranscriptEntry& entry = m_model.at(index.row());
    const Parts parts = partsOf(entry, option.rect.top());
    const bool hovered = option.state.testFlag(QStyle::State_MouseOver);
    const QRect around = parts.box.adjusted(-space::xs, 0, space::xs, 0);
    painter->save();
    if (!parts.byline.isEmpty())
        paintByline(*painter, entry, parts.byline);

    for (int indent = space::l; indent <= indentOf(entry); indent += space::l)
        painter->fillRect(parts.box.x() - indent + 2, option.rect.top(), 2, parts.height, colorOf(Tone::Line));

    if (isFromPerson(entry)) {
        paintBox(*painter, parts.box, washOf(entry.message->origin == Origin::Command ? Tone::Accent : Tone::Muted));
    } else if (entry.kind == TranscriptEntry::User) {
        paintBox(*painter, parts.box, {}, colorOf(Tone::Line));
    } else if (entry.isLink()) {
        paintLink(*painter, entry, parts.box);
    } else if (entry.kind == TranscriptEntry::Notice) {
        paintStatusIcon(*painter, iconPlace(parts.box),
                        statusOf(entry.message->isError ? Severity::Danger : Severity::Info));
    } else if (entry.kind == TranscriptEntry::Call) {
        paintBox(*painter, around, hovered ? washOf(Tone::Muted) : QColor());
        paintCall(*painter, entry, parts.box);
    } else if (isOneLine(entry)) {
        paintStatusIcon(*painter, iconPlace(parts.box), {"working", {}, Tone::Accent});
        const QString text = entry.text.isEmpty() ? tr("Waiting for the model…") : Wording::line(entry.text);
        paintLine(*painter, parts.box.adjusted(space::xl, 0, 0, 0), text, Type::Body, Tone::Muted);
    }

    if (!parts.text.isEmpty())
        paintText(*painter, entry, parts.text);
    if (!parts.more.isEmpty()) {
        const bool draft = entry.kind == TranscriptEntry::Draft;
        const QString text = draft ? tr("Still writing: %1 characters so far") : tr("Open all %1 characters");
        paintLine(*painter, parts.more, text.arg(withCommas(entry.length)), Type::SmallStrong,
                  draft ? Tone::Muted : Tone::Accent);
    }
    if (option.state.testFlag(QStyle::State_HasFocus) && option.state.testFlag(QStyle::State_KeyboardFocusChange))
        paintBox(*painter, around, {}, colorOf(Tone::Accent));
    painter->restore();
}

void TranscriptDelegate::paintByline(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const
{
    // No text can draw this badge, so none can pass for another's message.
    const Tone badgeTone = isFromPerson(entry) ? Tone::Accent : Tone::Muted;
    const QRect badge(rect.x(), rect.y() + 1, lineHeight - 2, lineHeight - 2);
    paintBox(painter, badge, washOf(badgeTone));
    paintIcon(painter, badge, isFromPerson(entry) ? "person" : "agent", colorOf(badgeTone), 14);

    const Status tag = tagOf(entry);
    const QSize tagSize = tag.word.isEmpty() ? QSize(0, 0) : chipSize(tag);
    QRect rest = rect.adjusted(badge.width() + space::s, 0, -tagSize.width(), 0);
    const auto write = [&](const QString& text, Type type, Tone tone) {
        const int width = paintLine(painter, rest.adjusted(0, 0, -space::s, 0), text, type, tone);
        rest.setLeft(std::min(rest.left() + width + space::s, rest.right()));
    };
    write(Wording::line(entry.author), Type::Strong, Tone::Text);
    if (!entry.recipient.isEmpty())
        write(tr("to %1").arg(Wording::line(entry.recipient)), Type::Body, Tone::Text);
    if (!entry.parent.isEmpty())
        write(tr("subagent of %1").arg(Wording::line(entry.parent)), Type::Small, Tone::Muted);
    if (entry.message)
        write(Wording::moment(entry.message->time), Type::Small, Tone::Muted);
    if (!tag.word.isEmpty())
        paintChip(painter, {rest.topLeft() + QPoint(0, 1), tagSize}, tag);
}

void TranscriptDelegate::paintCall(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const
{
    Status status{"working", tr("running"), Tone::Accent};
    if (entry.result) {
        // A proposal's result is its outcome, and a rejection is neither an error nor a success.
        const bool notRun =
            entry.result->tool == "propose_action" && entry.result->summary != nameOf(ActionStatus::Executed);
        status = statusOf(entry.result->isError ? Severity::Danger : notRun ? Severity::Info : Severity::Success);
        status.word = Wording::line(entry.result->summary.isEmpty() ? entry.result->text : entry.result->summary);
        // A wait for a subagent or a person is not timed.
        if (entry.actionId.isEmpty() && !entry.result->isError && entry.result->duration.count() > 0)
            status.word += " · " + Wording::duration(entry.result->duration);
    } else if (awaitsDecision(entry)) {
        status = {"clock", tr("needs approval"), Tone::Muted};
    } else if (entry.call->name == "call_tower") {
        status = {"attention", tr("needs an answer"), Tone::Attention};
    } else if (!m_model.session().working) {
        status = {"clock", tr("waiting"), Tone::Muted};
    }
    paintStatusIcon(painter, iconPlace(rect), status);

    QRect rest = rect.adjusted(space::xl, 0, 0, 0);
    const int outcome = paintLine(painter, rest.adjusted(rest.width() / 2, 0, 0, 0), status.word, Type::Small,
                                  status.tone == Tone::Success ? Tone::Muted : status.tone, Qt::AlignRight);
    rest.setRight(rest.right() - outcome - space::m);
    rest.setLeft(rest.left() + paintLine(painter, rest, Wording::tool(entry.text), Type::Small, Tone::Text) + space::s);
    paintLine(painter, rest, Wording::arguments(*entry.call), Type::Small, Tone::Muted);
}

void TranscriptDelegate::paintLink(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const
{
    const bool pending = awaitsDecision(entry);
    paintBox(painter, rect, {}, colorOf(Tone::Line));
    const QRect line(rect.x() + space::m, rect.y() + 6, rect.width() - 2 * space::m, lineHeight);
    const bool isCard = entry.kind == TranscriptEntry::Proposal;
    paintStatusIcon(painter, iconPlace(line), {isCard ? "inbox" : "dashboard", {}, Tone::Muted});
    paintLine(painter, line,
              pending      ? tr("Review")
                  : isCard ? tr("Open card")
                           : tr("Open"),
              Type::SmallStrong, Tone::Accent, Qt::AlignRight);
}

void TranscriptDelegate::paintText(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const
{
    const SafeDocument& document = documentOf(entry);
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, colorOf(entry.kind == TranscriptEntry::Notice ? Tone::Muted : Tone::Text));
    context.clip = (rect & m_view.rect()).translated(-rect.topLeft());
    if (m_selection.hasSelection() && m_selection.document() == &document) {
        QTextCharFormat selected;
        selected.setBackground(colorOf(Tone::Selection));
        context.selections.append({m_selection, selected});
    }
    painter.save();
    painter.translate(rect.topLeft());
    painter.setClipRect(context.clip, Qt::IntersectClip);
    document.paintBackdrop(painter);
    document.documentLayout()->draw(&painter, context);
    painter.restore();
}

bool TranscriptDelegate::awaitsDecision(const TranscriptEntry& entry) const
{
    const std::vector<ActionId>& pending = m_model.session().pendingActions;
    return std::ranges::find(pending, entry.actionId) != pending.end();
}

} // namespace belay
