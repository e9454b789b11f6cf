#include "views/sessions/session_list.h"

#include "models/items/wording.h"
#include "views/common/empty_state.h"
#include "views/common/lists.h"
#include "views/common/status.h"

#include <QPainter>

namespace belay {
namespace {

class SessionDelegate : public PlainDelegate
{
public:
    explicit SessionDelegate(SessionsModel& model) : PlainDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Session& session = m_model.at(index.row());
        const Status status = statusOf(session);
        const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
        const QRect first(box.x() + space::s + space::xl, box.y() + 5, box.width() - space::l - space::xl, 18);
        QRect second = first.translated(0, first.height());
        painter->save();
        paintRowBackground(*painter, option, box);
        paintStatusIcon(*painter, QRect(box.x() + space::s, first.y(), iconExtent, first.height()), status);
        paintLine(*painter, first, Wording::title(session), Type::Body, Tone::Text);
        const QString time = Wording::moment(session.updatedAt);
        second.setRight(second.right() - paintLine(*painter, second, time, Type::Small, Tone::Muted, Qt::AlignRight));
        paintLine(*painter, second, status.word, Type::Small, status.tone == Tone::Success ? Tone::Muted : status.tone);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, 2 * space::xl};
    }

private:
    const SessionsModel& m_model;
};

} // namespace

SessionList::SessionList(Connection& connection, Ticker& ticker) : m_model(new SessionsModel(connection, this))
{
    setUpList(this, "sessionList", tr("Sessions"));
    setItemDelegate(new SessionDelegate(*m_model));
    setModel(m_model);
    viewport()->setAutoFillBackground(false);
    explainWhenEmpty(this, m_model, [] { return EmptyState::Content{.text = tr("No sessions yet")}; });
    onRowChosen(this, [this](int row) { emit chosen(m_model->at(row)); });

    const auto follow = [this, &ticker] {
        markRow(this, m_model->rowOf(m_marked));
        ticker.setAnimated(viewport(), m_model->anyWorking());
    };
    connect(m_model, &SessionsModel::rowsInserted, this, follow);
    connect(m_model, &SessionsModel::rowsRemoved, this, follow);
    connect(m_model, &SessionsModel::dataChanged, this, follow);
}

void SessionList::mark(const SessionId& id)
{
    m_marked = id;
    markRow(this, m_model->rowOf(id));
}

void SessionList::step(int rows)
{
    if (const int row = m_model->rowOf(m_marked) + rows; row >= 0 && row < m_model->rowCount())
        emit chosen(m_model->at(row));
}

} // namespace belay
