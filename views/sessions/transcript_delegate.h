#pragma once

#include "models/items/transcript_model.h"
#include "views/sessions/safe_document.h"

#include <QStyledItemDelegate>
#include <QTextCursor>

namespace belay {

/// Draws a conversation's rows. Each text is parsed once and kept, so a new token costs only the draft's layout.
class TranscriptDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    /// The parts of a row. One that the row lacks is empty.
    struct Parts
    {
        QRect byline;
        QRect box;
        QRect text;
        QRect more; ///< The link to the whole of a long text.
        int height = 0;
    };

    TranscriptDelegate(const TranscriptModel& model, QWidget& view);

    [[nodiscard]] Parts partsOf(const TranscriptEntry& entry, int top) const;
    [[nodiscard]] SafeDocument& documentOf(const TranscriptEntry& entry) const;
    void forgetDocuments() { m_documents.clear(); }

    /// The text that is selected within one row. It ends with its document.
    [[nodiscard]] QTextCursor& selection() { return m_selection; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    struct Rendered
    {
        QString text;
        std::unique_ptr<SafeDocument> document;
    };

    void paintByline(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const;
    void paintCall(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const;
    void paintLink(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const;
    void paintText(QPainter& painter, const TranscriptEntry& entry, const QRect& rect) const;
    [[nodiscard]] bool awaitsDecision(const TranscriptEntry& entry) const;

    const TranscriptModel& m_model;
    QWidget& m_view;
    mutable std::map<TranscriptEntry::Place, Rendered> m_documents;
    QTextCursor m_selection;
};

} // namespace belay
