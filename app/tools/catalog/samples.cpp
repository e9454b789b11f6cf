#include "app/tools/catalog/samples.h"

#include "app/tools/catalog/days.h"
#include "app/tools/catalog/field_kinds.h"
#include "models/base/cell.h"
#include "models/base/text.h"

#include <QRegularExpression>

#include <set>

namespace belay {
namespace {

constexpr int sampledRows = 1'000;
constexpr int longestCode = 40;
constexpr std::size_t mostCodes = 12;

bool isNamedLike(const Field& field, const QRegularExpression& words)
{
    return holdsIntegers(field) && field.name.contains(words);
}

bool mayHoldCodes(const Field& field)
{
    static const QRegularExpression words("status|state|type|kind|code|flag|priority|mode|role|^is_|active",
                                          QRegularExpression::CaseInsensitiveOption);
    return holdsText(field) || holdsTruths(field) || isNamedLike(field, words);
}

bool mayHoldTimes(const Field& field)
{
    static const QRegularExpression words("(?i:date|time|_at$|_on$|^ts$|created|updated|expires|day$)|[a-z]At$");
    return holdsTimes(field) || (holdsPlainNumbers(field) && field.name.contains(words));
}

/// What the values of one field have in common.
class ValueTally
{
public:
    ValueTally(const Field& field, bool mayBeCodes) : m_takesNumbers(mayHoldTimes(field)), m_mayBeCodes(mayBeCodes) { }

    void add(const Json& cell)
    {
        if (cell.is_null())
            return;
        ++m_count;
        m_mayBeCodes = m_mayBeCodes && (cell.is_number() || cell.is_string()) && stringIn(cell).size() <= longestCode
            && m_codes.size() <= mostCodes;
        if (m_mayBeCodes)
            m_codes.insert(cell);
        // A field that does not begin with times is not searched for one.
        if ((m_count > 10 && m_times == 0) || (cell.is_number() && !m_takesNumbers))
            return;
        if (const TimeForm form = timeFormOf(cell); form != TimeForm::None) {
            ++m_times;
            m_examples.emplace(std::pair(form, stringIn(cell).mid(10, 1)), cell);
        }
    }

    [[nodiscard]] QString finding(bool isWhole) const
    {
        static const std::map<TimeForm, QString> units{{TimeForm::UnixSeconds, " (Unix seconds)"},
                                                       {TimeForm::UnixMilliseconds, " (Unix milliseconds)"},
                                                       {TimeForm::JulianDay, " (Julian day)"}};
        QStringList parts;
        if (2 * m_times > m_count) {
            for (const auto& [shape, cell] : m_examples)
                parts << sqlLiteral(cell) + (units.contains(shape.first) ? units.at(shape.first) : QString());
            return "e.g. " + parts.join(" or ");
        }
        // Values that hardly repeat are names, and no codes.
        if (!m_mayBeCodes || m_codes.empty() || m_codes.size() > mostCodes || m_count < 2 * std::ssize(m_codes))
            return {};
        for (const Json& code : m_codes)
            parts << sqlLiteral(code);
        return (isWhole ? "values " : "values include ") + parts.join(' ');
    }

private:
    bool m_takesNumbers;
    bool m_mayBeCodes;
    qint64 m_count = 0;
    qint64 m_times = 0;
    std::set<Json> m_codes;
    std::map<std::pair<TimeForm, QString>, Json> m_examples; ///< By form, and by what follows the day.
};

qint64 withTwoDigits(qint64 number)
{
    qint64 unit = 1;
    while (number / unit >= 100)
        unit *= 10;
    return (number + unit / 2) / unit * unit;
}

} // namespace

Result<Sample> sampleOf(BatchReader& reader, const ObjectType& type, const QStringList& references)
{
    ObjectQuery query{.type = type.name, .limit = sampledRows + 1, .longestText = longestCode + 1};
    std::vector<ValueTally> tallies;
    for (const Field& field : type.columns) {
        const bool mayBeCodes = mayHoldCodes(field) && !references.contains(field.name);
        if (!mayBeCodes && !mayHoldTimes(field))
            continue;
        query.fields << field.name;
        if (holdsText(field) && !field.type.isEmpty())
            query.shortened << field.name;
        tallies.emplace_back(field, mayBeCodes);
    }

    const auto look = [&] {
        Result<Rows> rows = reader.read(readOf(query, sampledRows + 1));
        for (std::size_t place = 0; rows && place < tallies.size(); ++place) {
            for (const Json& row : rows->rows)
                tallies[place].add(row.at(place));
        }
        return rows;
    };
    const Result<Rows> first = look();
    if (!first)
        return first.error();
    Sample sample{.rows = std::ssize(first->rows),
                  .isWhole = !first->cut && std::ssize(first->rows) <= sampledRows,
                  .isFiltered = !first->filtered.isEmpty()};
    // The newest rows have the codes and the forms that are in use today.
    if (!sample.isWhole && !type.key.isEmpty() && !tallies.empty()) {
        for (const QString& field : type.key)
            query.orderBy.push_back({field, true});
        std::ignore = look();
    }
    for (std::size_t place = 0; place < tallies.size(); ++place)
        sample.findings[query.fields.at(static_cast<qsizetype>(place))] = tallies[place].finding(sample.isWhole);
    return sample;
}

Json roughRowCount(BatchReader& reader, const ObjectType& type, const Sample& sample)
{
    constexpr qint64 mostCounted = 1'000'000;
    if (sample.isWhole)
        return sample.rows;
    const QString all = "SELECT 1 FROM " + sqlName(type.name);
    const Result<Rows> plan = reader.read({.sql = all, .composed = true, .explain = true});
    if (plan && plan->estimate.value_or(0) > sampledRows)
        return QString("about " + withCommas(withTwoDigits(plan->estimate.value_or(0))));
    const Result<Rows> count = reader.read(
        {.sql = QString("SELECT count(*) FROM (%1 LIMIT %2) AS t").arg(all, QString::number(mostCounted + 1)),
         .composed = true});
    if (count && count->rows.at(0).at(0) <= mostCounted)
        return count->rows[0][0];
    return QString("over " + withCommas(count ? mostCounted : sample.rows - 1));
}

QString sqlLiteral(const Json& cell)
{
    return cell.is_string() ? QString('\'' + stringIn(cell).replace('\'', "''") + '\'') : cellText(cell);
}

} // namespace belay
