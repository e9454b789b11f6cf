#include "app/tools/catalog/object_query.h"

#include "app/tools/catalog/days.h"
#include "app/tools/catalog/query_json.h"
#include "models/base/enum_names.h"
#include "models/base/name_lookup.h"

#include <set>

namespace belay {
namespace {

/// Qualified, because SQLite reads a quoted name that it does not know as a string.
QString column(const QString& field)
{
    return "t." + sqlName(field);
}

QString bound(Json& values, const Json& cell)
{
    const std::string name = 'v' + std::to_string(values.size());
    values[name] = cell;
    return ':' + exactText(name);
}

QString membershipSql(const ObjectQuery::Condition& condition, Json& values)
{
    // A NULL inside the list would match nothing, and make NOT IN false for every row.
    QStringList members;
    QStringList tests;
    bool hasNull = false;
    for (const Json& cell : condition.value.is_array() ? condition.value : Json::array({condition.value})) {
        hasNull = hasNull || cell.is_null();
        if (const auto day = condition.days.find(cell); day != condition.days.end()) {
            const QString start = bound(values, day->second.first);
            tests << QString("%1 >= %2 AND %1 < %3")
                         .arg(column(condition.field), start, bound(values, day->second.second));
        } else if (!cell.is_null()) {
            members << bound(values, cell);
        }
    }
    if (!members.isEmpty())
        tests << QString("%1 IN (%2)").arg(column(condition.field), members.join(", "));
    if (hasNull)
        tests << column(condition.field) + " IS NULL";
    return QString(condition.op == Comparison::In || condition.op == Comparison::Equal ? "(%1)" : "NOT (%1)")
        .arg(tests.isEmpty() ? QString("1 = 0") : tests.join(" OR "));
}

/// The one letter that stands for all cases of this one.
char32_t caselessLetter(char32_t letter)
{
    return letter == U'İ' ? U'i' : QChar::toLower(QChar::toUpper(letter));
}

/// lower() knows only ASCII on SQLite and under PostgreSQL's C locale, so the pattern's other letters are replaced
/// one by one.
QString caselessLikeSql(QString text, const QString& pattern, Json& values)
{
    std::u32string letters = pattern.toStdU32String();
    std::set<char32_t> forms;
    for (char32_t& letter : letters) {
        const char32_t given = std::exchange(letter, caselessLetter(letter));
        forms.insert({given, QChar::toUpper(given), letter == U'σ' ? U'ς' : given});
    }
    // SQLite's parser takes only some 25 calls inside one another.
    constexpr int mostNested = 12;
    QStringList stages;
    int nested = 0;
    for (const char32_t form : forms) {
        const char32_t letter = caselessLetter(form);
        if (form < 0x80 || letter == form)
            continue;
        if (nested++ == mostNested) {
            const QString from = stages.isEmpty() ? QString() : QString(" FROM s%1").arg(stages.size() - 1);
            stages << QString("s%1 (x) AS (SELECT %2%3)")
                          .arg(QString::number(stages.size()), std::exchange(text, "x"), from);
            nested = 1;
        }
        const QString sought = bound(values, QString::fromUcs4(&form, 1));
        text = QString("replace(%1, %2, %3)").arg(text, sought, bound(values, QString::fromUcs4(&letter, 1)));
    }
    if (!stages.isEmpty())
        text = QString("(WITH %1 SELECT %2 FROM s%3)").arg(stages.join(", "), text, QString::number(stages.size() - 1));
    return QString("lower(%1) LIKE %2 ESCAPE '!'").arg(text, bound(values, QString::fromStdU32String(letters)));
}

QString conditionSql(const ObjectQuery::Condition& condition, Json& values)
{
    const QString left = column(condition.field);
    switch (condition.op) {
    case Comparison::IsNull:
        return left + " IS NULL";
    case Comparison::NotNull:
        return left + " IS NOT NULL";
    case Comparison::In:
    case Comparison::NotIn:
        return membershipSql(condition, values);
    case Comparison::Like:
    case Comparison::Contains: {
        QString pattern = stringIn(condition.value).replace('!', "!!");
        if (condition.op == Comparison::Contains)
            pattern = '%' + pattern.replace('%', "!%").replace('_', "!_") + '%';
        return caselessLikeSql(QString("CAST(%1 AS TEXT)").arg(left), pattern, values);
    }
    default:
        break;
    }
    if (!condition.days.empty())
        return membershipSql(condition, values);
    const QString right =
        condition.otherField.isEmpty() ? bound(values, condition.value) : column(condition.otherField);
    return QString(condition.asNumbers ? "%1 %2 CAST(%3 AS NUMERIC)" : "%1 %2 %3")
        .arg(left, nameOf(condition.op), right);
}

QString anywhereSql(const ObjectQuery& query, Json& values)
{
    constexpr qsizetype mostWords = 8;
    const QStringList words = query.anywhere.simplified().split(' ');
    QStringList all;
    // A long text is looked for as it is.
    for (const QString& word : words.size() > mostWords ? QStringList{query.anywhere} : words) {
        QStringList tests;
        for (const QString& field : query.fields)
            tests << conditionSql({.field = field, .op = Comparison::Contains, .value = word}, values);
        all << '(' + tests.join(" OR ") + ')';
    }
    return all.join(" AND ");
}

QString aggregateSql(const ObjectQuery::Aggregate& aggregate)
{
    if (aggregate.field.isEmpty())
        return "count(*)";
    if (aggregate.function == AggregateFunction::CountDistinct)
        return QString("count(DISTINCT %1)").arg(column(aggregate.field));
    return QString("%1(%2)").arg(nameOf(aggregate.function), column(aggregate.field));
}

QString orderSql(const ObjectQuery& query, const ObjectQuery::Order& order)
{
    const qsizetype aggregate = namesOf(query.aggregates).indexOf(order.name);
    const QString subject = aggregate >= 0 ? aggregateSql(query.aggregates[aggregate]) : column(order.name);
    // Databases differ on where NULL goes. Saying so where none can occur would only keep an index from being used.
    if (order.mayBeNull)
        return subject + (order.descending ? " DESC NULLS LAST" : " NULLS FIRST");
    return order.descending ? subject + " DESC" : subject;
}

QString clause(const char* keyword, const QStringList& parts, const char* separator = ", ")
{
    return parts.isEmpty() ? QString() : keyword + parts.join(separator);
}

} // namespace

ObjectQuery allObjects(const ObjectType& type)
{
    ObjectQuery query{.type = type.name, .fields = namesOf(type.columns)};
    for (const QString& field : type.key)
        query.orderBy.push_back({field});
    return query;
}

Read readOf(const ObjectQuery& query, int maxRows)
{
    Read read{.maxRows = maxRows, .composed = true};
    QStringList fields;
    QStringList aggregates;
    QStringList conditions;
    QStringList orders;
    for (const QString& field : query.fields) {
        fields
            << (query.shortened.contains(field)
                    ? QString("substr(CAST(%1 AS TEXT), 1, %2)").arg(column(field), QString::number(query.longestText))
                    : column(field));
    }
    if (fields.isEmpty() && query.aggregates.empty())
        fields << "1";
    for (const auto& aggregate : query.aggregates)
        aggregates << aggregateSql(aggregate);
    for (const auto& condition : query.where)
        conditions << conditionSql(condition, read.values);
    if (!query.anywhere.isEmpty())
        conditions << anywhereSql(query, read.values);
    for (const auto& order : query.orderBy)
        orders << orderSql(query, order);

    // The one row more shows that the result was cut, and a limit spares the database a full sort.
    const qint64 limit = std::min<qint64>(query.limit.value_or(maxRows + 1), maxRows + 1);
    read.sql = clause("SELECT ", fields + aggregates) + " FROM " + sqlName(query.type) + " AS t"
        + clause(" WHERE ", conditions, " AND ") + clause(" GROUP BY ", query.grouped ? fields : QStringList())
        + clause(" ORDER BY ", orders) + " LIMIT " + QString::number(limit);
    if (query.skip > 0)
        read.sql += " OFFSET " + QString::number(query.skip);

    read.objects = queryAsJson(query, limit);
    return read;
}

Result<Rows> runQuery(Source& source, const ObjectQuery& query, int maxRows)
{
    const Result<ObjectQuery> exact = withWholeDays(source, query);
    Result<Rows> rows = exact ? source.read(readOf(*exact, maxRows)) : exact.error();
    if (rows)
        rows->columns = query.fields + namesOf(query.aggregates);
    return rows;
}

} // namespace belay
