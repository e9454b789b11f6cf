#include "views/common/status.h"

#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/team_wording.h"

#include <QPainter>

namespace belay {
namespace {

constexpr int statusIconSize = 14;

} // namespace

Status statusOf(const Session& session)
{
    const QString word = Wording::status(session);
    switch (session.status) {
    case SessionStatus::Running:
        if (needsOperator(session))
            return {"attention", word, Tone::Attention};
        return {session.working ? "working" : "server", word, Tone::Accent};
    case SessionStatus::Paused:
        return {"paused", word, Tone::Attention};
    case SessionStatus::Completed:
        return {"done", word, Tone::Success};
    case SessionStatus::Failed:
        return {"failed", word, Tone::Danger};
    case SessionStatus::Stopped:
        return {"stopped", word, Tone::Muted};
    default:
        return {"idle", word, Tone::Muted};
    }
}

Status statusOf(const Action& action)
{
    constexpr std::array tones{Tone::Muted, Tone::Accent, Tone::Success, Tone::Attention, Tone::Unknown, Tone::Danger};
    const CardStatus status = CardWording::status(action);
    const QString needs = TeamWording::needs(action);
    return {status.shape, needs.isEmpty() ? status.label : needs, tones.at(static_cast<std::size_t>(status.mood))};
}

Status statusOf(Severity severity)
{
    constexpr std::array icons{"info", "done", "attention", "failed"};
    constexpr std::array tones{Tone::Muted, Tone::Success, Tone::Attention, Tone::Danger};
    const auto level = static_cast<std::size_t>(severity);
    return {icons.at(level), Wording::severity(severity), tones.at(level)};
}

void paintStatusIcon(QPainter& painter, const QRect& rect, const Status& status)
{
    painter.save();
    if (status.icon == "working") {
        const QPoint centre(rect.x() + (rect.width() - statusIconSize) / 2 + statusIconSize / 2,
                            rect.y() + (rect.height() - statusIconSize) / 2 + statusIconSize / 2);
        const auto quarter = currentTime().time_since_epoch() / std::chrono::seconds(1) % 4;
        painter.translate(centre);
        painter.rotate(90.0 * static_cast<double>(quarter));
        painter.translate(-centre);
    }
    paintIcon(painter, rect, status.icon, colorOf(status.tone), statusIconSize);
    painter.restore();
}

QSize chipSize(const Status& status)
{
    const int icon = status.icon.isEmpty() ? 0 : statusIconSize + 2;
    return {QFontMetrics(fontOf(Type::SmallStrong)).horizontalAdvance(status.word) + icon + 2 * space::s, 22};
}

void paintChip(QPainter& painter, const QRect& rect, const Status& status)
{
    paintBox(painter, rect, washOf(status.tone));
    if (!status.icon.isEmpty())
        paintStatusIcon(painter, QRect(rect.x() + 6, rect.y(), statusIconSize, rect.height()), status);
    painter.setFont(fontOf(Type::SmallStrong));
    painter.setPen(colorOf(status.tone));
    painter.drawText(rect.adjusted(0, 0, -space::s, 0), Qt::AlignRight | Qt::AlignVCenter, status.word);
}

StatusChip::StatusChip(const QString& name, QWidget* parent) : QWidget(parent)
{
    setObjectName(name);
}

void StatusChip::setStatus(const Status& status)
{
    m_status = status;
    setAccessibleName(status.word);
    setFixedSize(chipSize(status));
    update();
}

void StatusChip::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintChip(painter, rect(), m_status);
}

} // namespace belay
