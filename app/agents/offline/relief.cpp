#include "app/agents/offline/relief.h"

#include "app/agents/offline/markdown.h"
#include "app/agents/offline/proposals.h"
#include "models/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::offline {
namespace {

constexpr auto transferAction = "transfer_supply";

struct ReliefTypes
{
    DataType supplies;
    DataType depots;
    DataType units;
    DataType days;
};

std::optional<ReliefTypes> reliefTypesIn(const DataTypes& types)
{
    const auto days = std::ranges::find(types.all, QString("days_of_supply"), &DataType::name);
    if (days == types.all.end())
        return std::nullopt;
    const auto beside = [&](const char* name) {
        return std::ranges::find_if(
            types.all, [&](const DataType& type) { return type.name == name && type.source == days->source; });
    };
    for (const char* name : {"supplies", "depots", "units"}) {
        if (beside(name) == types.all.end())
            return std::nullopt;
    }
    return ReliefTypes{*beside("supplies"), *beside("depots"), *beside("units"), *days};
}

QRegularExpression wholeRequest(const QString& pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern), QRegularExpression::CaseInsensitiveOption);
}

/// The row, as its two `fields`, that `text` names by the first of them or, if `byEither`, by the second.
Result<Json> lookUp(Turn& turn, const DataType& type, const QStringList& fields, const QStringList& spellings,
                    bool byEither)
{
    const Result<Json> found = callOn(turn, type, "query_objects", {{"fields", fields}});
    if (!found)
        return found.error();
    const Json& rows = member(*found, "rows");
    std::array<QStringList, 2> columns;
    for (const Json& row : rows) {
        columns[0] << stringIn(row.at(0));
        columns[1] << (byEither ? stringIn(row.at(1)) : QString());
    }
    for (const QStringList& column : columns) {
        for (const QString& text : spellings) {
            if (const auto matches = matchesOf(text, column); matches.size() == 1)
                return rows[matches.front()];
        }
    }
    return cannot(QString("I cannot find “%1” among the %2, which are %3.")
                      .arg(spellings.front(), type.name, listed(columns[0])));
}

Result<Json> lookUpSupply(Turn& turn, const ReliefTypes& types, const QString& text)
{
    return lookUp(turn, types.supplies, {"name", "measure"}, {text}, false);
}

Result<Json> lookUpPlace(Turn& turn, const DataType& type, const QString& text)
{
    // "the depot DEP-1" is DEP-1, and so is "depot 1".
    static const QRegularExpression title("^(?:the )?(?:(?:depot|unit) )?", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression depot("^depot", QRegularExpression::CaseInsensitiveOption);
    return lookUp(turn, type, {"id", "name"}, {text, QString(text).remove(title), QString(text).replace(depot, "DEP")},
                  true);
}

Answer reportShortages(Turn& turn, const ReliefTypes& types, const QString& supplyText, bool onlyCritical)
{
    const Json statuses = onlyCritical ? Json::array({"critical"}) : Json::array({"critical", "low"});
    Json where = Json::array({condition("status", "in", statuses)});
    QString supply = "a supply";
    if (!supplyText.isEmpty()) {
        const Result<Json> row = lookUpSupply(turn, types, supplyText);
        if (!row)
            return row.error();
        supply = stringIn(row->front());
        where.push_back(condition("supply", "=", supply));
    }
    const Result<Json> found = callOn(turn, types.days, "query_objects", {{"where", where}, {"order_by", "days_left"}});
    if (!found)
        return found.error();

    const Json& columns = member(*found, "columns");
    const auto unitColumn = std::find(columns.begin(), columns.end(), "unit");
    QStringList units;
    for (const Json& row : member(*found, "rows"))
        units << valueText(row.at(unitColumn == columns.end() ? 0 : unitColumn - columns.begin()));
    units.removeDuplicates();
    const QString state = QString(onlyCritical ? "critically low on " : "low on ") + escaped(supply);
    if (units.isEmpty())
        return QString("No unit is %1.").arg(state);
    return QString("%1**%2** %3 %4: %5.\n\n%6")
        .arg(member(*found, "cut") == true ? "At least " : "", counted(units.size(), "unit"),
             units.size() == 1 ? "is" : "are", state, escaped(listed(units)), resultTable(*found));
}

std::optional<Answer> answerShortages(Turn& turn, const ReliefTypes& types, const QString& request)
{
    static const QRegularExpression question = wholeRequest(
        "(?:(?:tell me|show me|show|list|find) )?(?:(?:which|what|how many|are there any|are any|is any|any) )?"
        "(?:(?:all )?(?:of )?(?:the |our )?units?|who)(?:'s)? (?:(?:that|which) )?(?:(?:are|is|have|has|with) )?"
        "(?:currently )?(?:running )?(?:(?<critical>critically|dangerously|very) )?"
        "(?:(?<critical2>critical)|low|short|(?<=running )out)"
        "(?:(?: on| of| in)? (?:supplies|anything|(?<supply>.+?)(?: levels| supplies)?)){0,1}?(?: right now| now| "
        "today)?");
    const QRegularExpressionMatch match = question.match(request);
    if (!match.hasMatch())
        return std::nullopt;
    const bool onlyCritical = !(match.captured("critical") + match.captured("critical2")).isEmpty();
    return reportShortages(turn, types, match.captured("supply"), onlyCritical);
}

/// The supply in "water" or "cans of water". An amount in any other measure would be a different amount.
Result<QString> readSupply(Turn& turn, const ReliefTypes& types, const QString& text)
{
    Result<Json> row = lookUpSupply(turn, types, text);
    const qsizetype of =
        text.lastIndexOf(QRegularExpression("(?<![^ ])of ", QRegularExpression::CaseInsensitiveOption));
    QString measure;
    if (!row && of >= 0) {
        measure = text.left(of).trimmed().toLower().replace("liter", "litre");
        row = lookUpSupply(turn, types, text.mid(of + 3));
    }
    if (!row)
        return row.error();
    const QString supply = stringIn(row->front());
    const QString stored = stringIn(row->back());
    if (!measure.isEmpty() && matchesOf(measure, {stored, "units"}).empty())
        return cannot(QString("The data counts %1 in %2, and I cannot convert from %3.").arg(supply, stored, measure));
    return supply;
}

std::optional<Answer> answerTransfer(Turn& turn, const ReliefTypes& types, const QString& request)
{
    static const QRegularExpression order =
        wholeRequest("(?:propose (?:to |a )?)?(?:transfer of|send|transfer|move|ship|deliver|dispatch|give|resupply) "
                     R"((?:(?<first>\pL.*?)(?: with)? )??(?<amount>[^\pL\s]\S*) (?<supply>.+?))"
                     "(?: from (?<from>.+?))?(?: to (?<to>.+?))?(?: from (?<lastFrom>.+))?");
    const QRegularExpressionMatch match = order.match(request);
    if (!match.hasMatch())
        return std::nullopt;
    const auto onlyOne = [&match](const char* one, const char* other) {
        const QString first = match.captured(QString(one));
        const QString second = match.captured(QString(other));
        return first.isEmpty() == second.isEmpty() ? QString() : first + second;
    };
    const QString from = onlyOne("from", "lastFrom");
    const QString to = onlyOne("first", "to");
    if (from.isEmpty() || to.isEmpty())
        return cannot("I need one depot and one unit. Say it all at once: Send AMOUNT SUPPLY from DEPOT to UNIT.");
    const std::optional<Json> amount = numberIn(match.captured("amount"));
    if (!amount)
        return cannot(QString("I cannot read “%1” as an amount. Write it like 1500.").arg(match.captured("amount")));

    const Result<QString> supply = readSupply(turn, types, match.captured("supply"));
    const Result<Json> depot = lookUpPlace(turn, types.depots, from);
    const Result<Json> unit = lookUpPlace(turn, types.units, to);
    if (!supply)
        return supply.error();
    if (!depot || !unit)
        return depot ? unit.error() : depot.error();
    return propose(turn, transferAction,
                   {{"supply", *supply}, {"amount", *amount}, {"depot", depot->front()}, {"unit", unit->front()}});
}

bool canTransfer(const Json& actions)
{
    return stringsIn(actions, "name").contains(transferAction);
}

} // namespace

std::optional<Answer> answerRelief(Turn& turn, const DataTypes& types, const Json& actions, const Words& words)
{
    const std::optional<ReliefTypes> relief = reliefTypesIn(types);
    if (!relief)
        return std::nullopt;
    const QString request = words.rest().simplified();
    if (std::optional<Answer> answer = answerShortages(turn, *relief, request))
        return answer;
    return canTransfer(actions) ? answerTransfer(turn, *relief, request) : std::nullopt;
}

QStringList reliefPatterns(const DataTypes& types, const Json& actions)
{
    if (!reliefTypesIn(types))
        return {};
    QStringList patterns{"Which units are critically low on SUPPLY?"};
    if (canTransfer(actions))
        patterns << "Send AMOUNT SUPPLY from DEPOT to UNIT";
    return patterns;
}

} // namespace belay::offline
