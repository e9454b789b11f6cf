#include "app/sources/sqlite/time_functions.h"

#include "app/sources/relational/values.h"

namespace belay::sqlite {
namespace {

/// Some modifiers apply only to a number, and others only to a date.
constexpr auto tryModifier = "SELECT coalesce(datetime('2000-01-01', ?1), datetime(2451545, ?1)) NOTNULL";
constexpr auto tryFormat = "SELECT strftime(?1, '2000-01-01') NOTNULL";

/// Empty unless the argument is text that is known beforehand.
QString constantText(Tokens argument, const Json& values)
{
    if (argument.size() == 1 && argument[0].kind == Token::Kind::Parameter)
        return stringIn(cellAt(values, argument[0].text.mid(1)));
    return argument.size() == 1 && argument[0].kind == Token::Kind::String ? argument[0].text : QString();
}

} // namespace

QString unknownTimeCall(Database& database, Tokens sql, const Json& values)
{
    std::set<std::pair<bool, QString>> tried;
    for (std::size_t at = 0; at < sql.size(); ++at) {
        if (!isAt(sql, at + 1, {"("})
            || !isAt(sql, at, {"date", "time", "datetime", "julianday", "unixepoch", "strftime"}))
            continue;
        const std::vector<Tokens> arguments = split(enclosed(sql, at + 1), {","});
        const std::size_t time = sql[at].is("strftime") ? 1 : 0;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const QString text = constantText(arguments[index], values);
            const bool isFormat = index < time;
            // That modifier alone may stand in the place of the time.
            const bool isTime = index == time && !text.startsWith("subsec", Qt::CaseInsensitive);
            if (text.isEmpty() || isTime || !tried.emplace(isFormat, text).second)
                continue;
            Statement trial = database.prepare(isFormat ? tryFormat : tryModifier);
            if (trial.with(Json::array({text})).step() && trial.integer(0) == 0)
                return QString("%1() with '%2'").arg(sql[at].name, briefly(text));
        }
    }
    return {};
}

QString wouldGiveNull(const QString& owner, const QString& call)
{
    return QString("%1 calls %2, which Belay's SQLite %3 does not know, so it would give NULL. Write it another way, "
                   "or run Belay with a newer SQLite.")
        .arg(owner, call, sqlite3_libversion());
}

} // namespace belay::sqlite
