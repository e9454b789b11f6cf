#include "models/presentation/outlook.h"

namespace belay {

Outlook outlookFor(const RowChange& change, const QString& column)
{
    const QByteArray name = column.toUtf8();
    if (const Json& table = member(change.refersToNew, name.constData()); table.is_string())
        return {.kind = Outlook::NewRow, .table = stringIn(table)};
    if (change.generated.contains(column))
        return {.kind = Outlook::SetWhenRun};
    const std::optional<Movement> movement = change.relative.contains(column)
        ? movementBetween(member(change.before, name.constData()), member(change.after, name.constData()))
        : std::nullopt;
    return movement ? Outlook{.kind = Outlook::Moves, .movement = *movement} : Outlook{};
}

bool readsAsOutlook(const QString& text)
{
    return std::ranges::any_of(
        std::array{"set when run", "the new row of ", "falls by ", "rises by "},
        [&text](const char* start) { return text.startsWith(QLatin1String(start), Qt::CaseInsensitive); });
}

} // namespace belay
