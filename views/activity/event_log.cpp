#include "views/activity/event_log.h"

#include "views/common/lists.h"
#include "views/common/status.h"
#include "views/common/text.h"

#include <QHeaderView>
#include <QPainter>

namespace belay {
namespace {

class EventDelegate : public PlainDelegate
{
public:
    explicit EventDelegate(EventsModel& model) : PlainDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Severity severity = m_model.at(index.row()).severity;
        const Status status = statusOf(severity);
        QRect rect = option.rect.adjusted(index.column() == 0 ? space::l : space::xs, 0, -space::xs, 0);
        Tone tone = index.column() == EventsModel::TimeColumn ? Tone::Muted : Tone::Text;
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colorOf(Tone::Selection));
        else if (severity == Severity::Danger)
            painter->fillRect(option.rect, washOf(status.tone));
        if (index.column() == EventsModel::LevelColumn) {
            paintStatusIcon(*painter, QRect(rect.topLeft(), QSize(iconExtent, rect.height())), status);
            rect.setLeft(rect.left() + iconExtent + space::xs);
            tone = status.tone;
        } else if (index.column() == EventsModel::TypeColumn && severity != Severity::Info) {
            tone = status.tone;
        }
        paintLine(*painter, rect, index.data().toString(), Type::Small, tone);
        painter->restore();
    }

private:
    const EventsModel& m_model;
};

} // namespace

EventLog::EventLog(EventsModel& model, const QString& name, const QString& accessibleName)
{
    setUpTable(this, name, accessibleName);
    setItemDelegate(new EventDelegate(model));
    setModel(&model);
    setMinimumHeight(2 * tableRowHeight);
    horizontalHeader()->hide();
    horizontalHeader()->setStretchLastSection(true);
    setColumnWidth(EventsModel::LevelColumn, 92);
    setColumnWidth(EventsModel::ActorColumn, 80);
    setColumnWidth(EventsModel::TypeColumn, 124);

    connect(&model, &EventsModel::rowsInserted, this, [this, &model] {
        // The oldest time is the widest, since it may have a date.
        const QString oldest = model.index(model.rowCount() - 1, EventsModel::TimeColumn).data().toString();
        const int width = QFontMetrics(fontOf(Type::Small)).horizontalAdvance(QString(oldest.size(), '0'));
        setColumnWidth(EventsModel::TimeColumn, width + space::xl);
    });
    connect(this, &QTableView::activated, this, [this, &model](const QModelIndex& index) {
        // A copy, since what the first signal does may change the model.
        const auto [session, action] = std::pair(model.at(index.row()).sessionId, model.at(index.row()).actionId);
        if (!session.isEmpty())
            emit sessionRequested(session);
        if (!action.isEmpty())
            emit actionRequested(action);
    });
}

} // namespace belay
