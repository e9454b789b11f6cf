#pragma once

#include "app/sources/source.h"
#include "models/base/sql_text.h"

namespace belay {

enum class Comparison { Equal, NotEqual, Less, AtMost, Greater, AtLeast, In, NotIn, Like, Contains, IsNull, NotNull };

constexpr auto enumNames(Comparison /*tag*/)
{
    return std::array{"=", "!=", "<", "<=", ">", ">=", "in", "not_in", "like", "contains", "is_null", "not_null"};
}

enum class AggregateFunction { Count, CountDistinct, Sum, Avg, Min, Max };

constexpr auto enumNames(AggregateFunction /*tag*/)
{
    return std::array{"count", "count_distinct", "sum", "avg", "min", "max"};
}

/// A question about one object type, with every name as the ontology spells it.
struct ObjectQuery
{
    struct Condition
    {
        QString field;
        Comparison op = Comparison::Equal;
        Json value;             ///< A cell, or a list of them for `In` and `NotIn`.
        QString otherField;     ///< If set, it stands in for `value`.
        bool asNumbers = false; ///< Compare as numbers even where the field holds them as text.
        QString fieldType;
        bool takesWholeDays = false;                ///< See days.h. Otherwise a bare day is a value like any other.
        std::map<Json, std::pair<Json, Json>> days; ///< For each such value, where it starts and where the next does.
    };

    struct Aggregate
    {
        AggregateFunction function = AggregateFunction::Count;
        QString field; ///< Empty to count rows.
        QString name;
    };

    struct Order
    {
        QString name; ///< Of an aggregate, or else of a field.
        bool descending = false;
        bool mayBeNull = false;
    };

    QString type;
    QStringList fields;
    bool grouped = false; ///< One row for each combination of `fields`.
    std::vector<Aggregate> aggregates;
    std::vector<Condition> where;
    std::vector<Order> orderBy;
    std::optional<qint64> limit;
    qint64 skip = 0;
    QString anywhere;      ///< Words, each of which one of `fields` must contain.
    QStringList shortened; ///< The fields of which a database need send only so many characters, as text.
    int longestText = 0;
};

/// Every field of every object, in the order of the key.
ObjectQuery allObjects(const ObjectType& type);

/// Reads the arguments of `query_objects`, all but `source`.
Result<ObjectQuery> readObjectQuery(const Ontology& ontology, const Json& arguments);

/// As standard SQL, in which names are quoted and values are bound. It asks for one row more than `maxRows`.
Read readOf(const ObjectQuery& query, int maxRows);

Result<Rows> runQuery(Source& source, const ObjectQuery& query, int maxRows = maxRowsForModel);

} // namespace belay
