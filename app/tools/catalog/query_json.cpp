#include "app/tools/catalog/query_json.h"

#include "models/base/enum_names.h"

namespace belay {
namespace {

Json conditionAsJson(const ObjectQuery::Condition& condition)
{
    Json test = {{"field", condition.field}, {"op", nameOf(condition.op)}};
    if (!condition.otherField.isEmpty()) {
        test["value"] = {{"field", condition.otherField}};
    } else if (!condition.value.is_null()) {
        test["value"] = condition.value;
    } else if (condition.op == Comparison::Equal) {
        // Nothing equals NULL, which a service might not know.
        test.update({{"op", nameOf(Comparison::In)}, {"value", Json::array()}});
    }
    return test;
}

} // namespace

Json queryAsJson(const ObjectQuery& query, qint64 limit)
{
    Json body = {{"type", query.type},
                 {"fields", query.fields},
                 {"group_by", query.grouped ? query.fields : QStringList()},
                 {"aggregates", Json::array()},
                 {"where", Json::array()},
                 {"order_by", Json::array()},
                 {"limit", limit},
                 {"skip", query.skip},
                 {"anywhere", query.anywhere}};
    for (const ObjectQuery::Aggregate& aggregate : query.aggregates) {
        body["aggregates"].push_back({{"fn", nameOf(aggregate.function)},
                                      {"field", aggregate.field.isEmpty() ? Json() : Json(aggregate.field)},
                                      {"as", aggregate.name}});
    }
    for (const ObjectQuery::Condition& condition : query.where) {
        if (condition.op == Comparison::Equal && !condition.days.empty()) {
            const auto& [start, end] = condition.days.begin()->second;
            body["where"].push_back(conditionAsJson({condition.field, Comparison::AtLeast, start}));
            body["where"].push_back(conditionAsJson({condition.field, Comparison::Less, end}));
        } else {
            body["where"].push_back(conditionAsJson(condition));
        }
    }
    for (const ObjectQuery::Order& order : query.orderBy)
        body["order_by"].push_back({{"field", order.name}, {"direction", order.descending ? "desc" : "asc"}});
    return body;
}

} // namespace belay
