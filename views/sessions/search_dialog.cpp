#include "views/sessions/search_dialog.h"

#include "models/items/wording.h"
#include "views/common/empty_state.h"
#include "views/common/lists.h"

#include <QKeyEvent>
#include <QPainter>

namespace belay {
namespace {

class HitDelegate : public PlainDelegate
{
public:
    explicit HitDelegate(HitsModel& model) : PlainDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect box = option.rect.adjusted(0, 1, 0, -1);
        const QRect first(box.x() + space::s, box.y() + 5, box.width() - space::l, 20);
        QRect second = first.translated(0, first.height());
        const QString excerpt = index.data().toString();
        painter->save();
        paintRowBackground(*painter, option, box);
        markWords(*painter, first, excerpt);
        paintLine(*painter, first, excerpt, Type::Body, Tone::Text);
        const QString time = Wording::moment(m_model.at(index.row()).time);
        second.setRight(second.right() - paintLine(*painter, second, time, Type::Small, Tone::Muted, Qt::AlignRight)
                        - space::m);
        paintLine(*painter, second, index.data(Qt::AccessibleDescriptionRole).toString(), Type::Small, Tone::Muted);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, 52};
    }

private:
    void markWords(QPainter& painter, const QRect& line, const QString& excerpt) const
    {
        const QFontMetrics metrics(fontOf(Type::Body));
        QColor marker = colorOf(Tone::Attention);
        marker.setAlphaF(0.25F);
        for (const QString& word : QString(m_model.query()->text).replace('"', ' ').split(' ', Qt::SkipEmptyParts)) {
            const qsizetype at = excerpt.indexOf(word, 0, Qt::CaseInsensitive);
            const QRect mark(line.x() + metrics.horizontalAdvance(excerpt.left(at)), line.y() + 1,
                             metrics.horizontalAdvance(excerpt.mid(at, word.size())), line.height() - 2);
            if (at >= 0)
                painter.fillRect(mark & line, marker);
        }
    }

    const HitsModel& m_model;
};

} // namespace

SearchDialog::SearchDialog(Connection& connection, const QString& text, QWidget* parent)
    : Dialog("searchDialog", tr("Search transcripts"), parent), m_model(new HitsModel(connection, this))
{
    auto* invitation = new EmptyState("searchInvitation");
    invitation->display({"search", tr("Search every session"),
                         tr("Questions, answers, tool calls and their results are all searched, newest first.")});
    m_invitation = invitation;
    setUpList(m_list, "hits", tr("Messages found"));
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setItemDelegate(new HitDelegate(*m_model));
    m_list->setModel(m_model);
    explainWhenEmpty(m_list, m_model, [this] {
        return m_model->hasMore() ? EmptyState::Content{.text = tr("Searching…")}
                                  : EmptyState::Content{"search", tr("No message matches")};
    });
    body()->addWidget(m_text);
    body()->addWidget(m_list, 1);
    body()->addWidget(m_invitation, 1);
    resize(720, 560);

    connect(m_text, &FilterField::settled, this, &SearchDialog::search);
    connect(m_list, &QListView::clicked, this, &SearchDialog::choose);
    connect(m_model, &HitsModel::rowsInserted, this, [this] {
        if (!m_list->currentIndex().isValid())
            markRow(m_list, 0);
    });
    m_text->setText(text);
    m_text->selectAll();
    m_text->setFocus();
    search();
}

void SearchDialog::search()
{
    const bool hasWords = !text().remove('"').trimmed().isEmpty();
    m_model->search(hasWords ? std::optional(SearchMessages{text()}) : std::nullopt);
    m_list->setVisible(hasWords);
    m_invitation->setVisible(!hasWords);
}

void SearchDialog::choose(const QModelIndex& index)
{
    if (!index.isValid())
        return;
    accept();
    emit chosen(m_model->at(index.row()));
}

void SearchDialog::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && m_text->hasFocus())
        return choose(m_list->currentIndex());
    if (key != Qt::Key_Down && key != Qt::Key_Up)
        return Dialog::keyPressEvent(event);
    if (const int row = m_list->currentIndex().row() + (key == Qt::Key_Down ? 1 : -1);
        row >= 0 && row < m_model->rowCount())
        markRow(m_list, row);
}

} // namespace belay
