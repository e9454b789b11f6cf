#include "app/programs/cli/text/wording.h"

#include "models/base/enum_names.h"
#include "models/presentation/card_wording.h"

#include <QDateTime>

namespace belay {

Style styleOf(Severity severity)
{
    return std::array{Style::Plain, Style::Success, Style::Attention, Style::Danger}.at(
        static_cast<std::size_t>(severity));
}

Line statusOf(const Action& action)
{
    constexpr std::array styles{Style::Muted,     Style::Accent, Style::Success,
                                Style::Attention, Style::Danger, Style::Danger};
    const CardStatus status = CardWording::status(action);
    return {status.key, styles.at(static_cast<std::size_t>(status.mood))};
}

Line statusOf(const Session& session)
{
    switch (session.status) {
    case SessionStatus::Running:
        if (session.guest && std::ranges::none_of(session.members, &Member::needsPerson))
            return {"connected", Style::Accent};
        return session.working ? Line("running", Style::Accent) : Line("waiting", Style::Attention);
    case SessionStatus::Paused:
        return {nameOf(session.status), Style::Attention};
    case SessionStatus::Completed:
        return {nameOf(session.status), Style::Success};
    case SessionStatus::Failed:
        return {nameOf(session.status), Style::Danger};
    default:
        return {nameOf(session.status), Style::Muted};
    }
}

QString localTime(Timestamp time)
{
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count()).toString("yyyy-MM-dd HH:mm:ss");
}

QString argumentsText(const Json& arguments)
{
    QStringList parts;
    for (const auto& [name, value] : arguments.items())
        parts << exactText(name) + '=' + toText(value);
    return parts.join(' ');
}

QString sentence(const QString& text)
{
    const QString trimmed = text.trimmed();
    return trimmed.isEmpty() || QStringView(u".!?").contains(trimmed.back()) ? trimmed : trimmed + '.';
}

} // namespace belay
