#include "app/tools/catalog/read_notes.h"

#include "app/tools/catalog/close_names.h"
#include "app/tools/catalog/days.h"
#include "app/tools/catalog/field_kinds.h"
#include "app/tools/catalog/samples.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <algorithm>
#include <set>

namespace belay {
namespace {

constexpr int percentOfTimeForNotes = 20;

/// An aggregate over no rows still gives one.
bool foundNothing(const Rows& result)
{
    const auto isNothing = [](const Json& cell) { return cell.is_null() || cell == 0; };
    return result.rows.empty()
        || (result.rows.size() == 1 && std::all_of(result.rows[0].begin(), result.rows[0].end(), isNothing));
}

bool seeksText(const ComparedText& compared)
{
    return (compared.op == "=" || compared.op == "like") && timeFormOf(compared.text) == TimeForm::None;
}

bool cutsDayShort(const ComparedText& compared)
{
    return QStringList{"=", "!=", "<=", ">"}.contains(compared.op) && bareDayIn(compared.text).isValid();
}

QString listedValues(const QStringList& values)
{
    constexpr qsizetype longestListed = 80;
    QStringList literals;
    for (const QString& value : values)
        literals << sqlLiteral(shortened(value, longestListed));
    return literals.join(", ");
}

QString noteOnValues(BatchReader& reader, const ObjectType& type, const ComparedText& compared)
{
    constexpr std::size_t mostValues = 25;
    constexpr std::size_t mostNear = 5;
    const int mostRows = type.isStored ? 1'000'000 : 10'000;
    const NameMatcher matcher(compared.text);
    const QString sought = QString(compared.text).remove('%');
    const QDeadlineTimer until(reader.timeLeft() / 2);
    std::set<QString> values;
    std::set<std::pair<NameDistance, QString>> near;
    qint64 count = 0;
    bool exists = false;

    Read read = readOf({.type = type.name,
                        .fields = {compared.field},
                        .shortened = {compared.field},
                        .longestText = NameMatcher::longestName},
                       mostRows);
    read.take = [&](const Json& row) {
        const QString value = stringIn(row.front());
        exists = row.front().is_string() && (compared.op == "=" ? value == compared.text : value.contains(sought));
        if (row.front().is_string() && !values.contains(value)) {
            if (values.size() <= mostValues)
                values.insert(value);
            if (const std::optional<NameDistance> distance = matcher.distanceTo(value))
                near.emplace(*distance, value);
            if (near.size() > mostNear)
                near.erase(std::prev(near.end()));
        }
        return !exists && (++count % 256 != 0 || !until.hasExpired());
    };
    const Result<Rows> rows = reader.read(read);
    // If the text is there, another condition has emptied the result.
    if (exists || values.empty())
        return {};

    const QString subject = type.name + '.' + compared.field
        + (rows && !rows->cut && count <= mostRows ? QString() : ", in its first " + counted(count, "row") + ',');
    if (values.size() <= mostValues)
        return QString("%1 has only these values: %2.").arg(subject, listedValues({values.begin(), values.end()}));
    QStringList nearest;
    for (const auto& [distance, value] : near)
        nearest << value;
    if (!nearest.isEmpty())
        return QString("%1 has these values near %2: %3.")
            .arg(subject, listedValues({compared.text}), listedValues(nearest));
    return QString("%1 has nothing near %2. It has values such as %3.")
        .arg(subject, listedValues({compared.text}), listedValues({values.begin(), std::next(values.begin(), 3)}));
}

QString noteOnDay(BatchReader& reader, const Field& field, const ComparedText& compared)
{
    const Result<Rows> values = reader.read(readOf(someValuesOf(compared.type, field.name), maxRowsForModel));
    const Json example = values ? exampleTimeIn(*values) : Json();
    if (example.is_null() ? !field.type.contains("time", Qt::CaseInsensitive) : bareDayIn(example).isValid())
        return {};
    const QString subject = compared.type + '.' + field.name;
    if (!example.is_null() && timeFormOf(example) != TimeForm::Iso) {
        return QString("%1 holds dates such as %2, so comparing it with '%3' gives a wrong result.")
            .arg(subject, sqlLiteral(example), compared.text);
    }
    if (!cutsDayShort(compared))
        return {};
    return QString("%1 holds times, and in SQL '%2' is not that whole day, so this result may be wrong. The day is "
                   ">= '%2' and < '%3'.")
        .arg(subject, compared.text, bareDayIn(compared.text).addDays(1).toString(Qt::ISODate));
}

} // namespace

std::vector<ComparedText> comparedIn(const ObjectQuery& query)
{
    using enum Comparison;
    std::vector<ComparedText> compared;
    for (const ObjectQuery::Condition& condition : query.where) {
        const bool isPattern = condition.op == Like || condition.op == Contains;
        if (!isPattern && condition.op != Equal && condition.op != In)
            continue;
        for (const Json& cell : condition.value.is_array() ? condition.value : Json::array({condition.value})) {
            if (cell.is_string() && !bareDayIn(cell).isValid())
                compared.push_back({query.type, condition.field, isPattern ? "like" : "=", stringIn(cell)});
        }
    }
    return compared;
}

QString noteOnComparisons(Source& source, const Rows& result, const std::vector<ComparedText>& compared)
{
    constexpr std::size_t mostFields = 4;
    const bool isEmpty = foundNothing(result);
    std::vector<ComparedText> doubtful;
    // One look at a field is enough, at the comparison that is likeliest to be wrong.
    for (const ComparedText& each : compared) {
        if (!(isEmpty && seeksText(each)) && !bareDayIn(each.text).isValid())
            continue;
        const auto earlier = std::ranges::find_if(doubtful, [&each](const ComparedText& other) {
            return other.type == each.type && other.field == each.field;
        });
        if (earlier == doubtful.end() && doubtful.size() < mostFields)
            doubtful.push_back(each);
        else if (earlier != doubtful.end() && cutsDayShort(each))
            *earlier = each;
    }
    if (doubtful.empty())
        return {};
    const Result<Ontology> ontology = source.describe();
    if (!ontology)
        return {};

    const std::unique_ptr<BatchReader> reader = source.batch(percentOfTimeForNotes, {});
    QStringList notes;
    for (const ComparedText& each : doubtful) {
        const auto type = std::ranges::find(ontology->types, each.type, &ObjectType::name);
        if (type == ontology->types.end())
            continue;
        const auto field = std::ranges::find(type->columns, each.field, &Field::name);
        if (field == type->columns.end())
            continue;
        if (bareDayIn(each.text).isValid())
            notes << noteOnDay(*reader, *field, each);
        else if (!holdsPlainNumbers(*field) && !holdsTimes(*field) && !holdsTruths(*field))
            notes << noteOnValues(*reader, *type, each);
    }
    return joinPresent(notes, " ");
}

} // namespace belay
