#include "app/sources/postgres/recipe.h"

#include "models/domain/cell.h"

#include <algorithm>

namespace belay::postgres {
namespace {

const Json& withoutCasts(const Json& expression)
{
    return expression.contains("TypeCast") ? withoutCasts(memberAt(expression, {"TypeCast", "arg"})) : expression;
}

std::optional<QString> constantIn(const Json& expression, const Json& cells)
{
    const Json& bare = withoutCasts(expression);
    if (const Json& number = memberAt(bare, {"ParamRef", "number"}); number.is_number() && !cells.empty())
        return cellText(cells.at(number.get<std::size_t>() - 1));
    if (!bare.contains("A_Const"))
        return std::nullopt;
    for (const char* kind : {"sval", "ival", "fval", "boolval"}) {
        if (const Json& value = memberAt(bare, {"A_Const", kind, kind}); !value.is_null())
            return cellText(value);
    }
    // The tree leaves out whatever is zero, false or empty.
    const Json& constant = bare.front();
    return constant.contains("ival") ? "0" : constant.contains("boolval") ? "false" : "";
}

/// Of a FuncCall, or of a SQLValueFunction such as CURRENT_DATE.
QString functionName(const std::string& kind, const Json& node)
{
    if (kind == "FuncCall")
        return namePartsOf(member(node, "funcname")).last();
    if (kind != "SQLValueFunction")
        return {};
    const QString name = stringIn(member(node, "op")).section('_', 1).toLower();
    return name.endsWith("_n") ? name.chopped(2) : name;
}

bool isShift(const Json& expression, const Json& cells);

/// One such call with constant arguments, perhaps cast, or moved by a constant as in now() + interval '7 days'.
bool isBareCall(const Json& expression, const Json& cells)
{
    const Json& bare = withoutCasts(expression);
    if (!bare.is_object() || bare.empty())
        return false;
    if (isShift(bare, cells))
        return true;
    const Json& arguments = member(bare.front(), "args");
    return isUnsteadyBuiltIn(functionName(bare.begin().key(), bare.front()))
        && std::all_of(arguments.begin(), arguments.end(),
                       [&cells](const Json& argument) { return constantIn(argument, cells).has_value(); });
}

bool isShift(const Json& expression, const Json& cells)
{
    const Json& operation = member(expression, "A_Expr");
    const QString sign = namePartsOf(member(operation, "name")).value(0);
    return (sign == "+" || sign == "-") && isBareCall(member(operation, "lexpr"), cells)
        && constantIn(member(operation, "rexpr"), cells);
}

/// The names of all that can become part of the value, passing over what only chooses rows or branches.
void collectNames(const Json& expression, std::set<QString>& columns, std::set<QString>& functions)
{
    walk(expression, [&](const std::string& key, const Json& node) {
        if (key == "ColumnRef") {
            QStringList parts = namePartsOf(member(node, "fields"));
            if (parts.size() > 1 && parts.last() == "*")
                parts.removeLast();
            if (parts.first() != "old")
                columns.insert(parts.last());
        }
        if (const QString function = functionName(key, node); !function.isEmpty())
            functions.insert(function);
        return key != "whereClause" && key != "fromClause" && key != "sortClause" && key != "expr";
    });
}

} // namespace

void Recipe::addFromEffect(const Json& expression, const Json& cells)
{
    if (expression.contains("SetToDefault")) {
        isDefault = true;
    } else if (const std::optional<QString> constant = constantIn(expression, cells)) {
        constants.insert(*constant);
    } else if (isBareCall(expression, cells)) {
        isUnsteady = true;
    } else {
        isComputed = true;
        collectNames(expression, names, names);
        // What a subquery only chooses by is data too. A qualified name may be another table's column of the same
        // name, and outside a trigger "old" is a name like any other.
        walk(expression, [this](const std::string& key, const Json& node) {
            const QStringList parts = key == "ColumnRef" ? namePartsOf(member(node, "fields")) : QStringList();
            if (key == "SelectStmt" || key == "CaseExpr" || parts.size() > 1 || parts.contains("old"))
                names.insert("*");
            return true;
        });
    }
}

void Recipe::addFromRoutine(const Json& expression, const Routines& routines)
{
    std::set<QString> columns;
    std::set<QString> functions;
    collectNames(expression, columns, functions);
    if (std::ranges::any_of(functions, [&routines](const QString& function) {
            return isUnsteadyBuiltIn(function) || routines.unsteady.contains(function);
        }))
        isUnsteady = true;
    else
        addFromEffect(expression, Json::array());
}

void Recipe::merge(const Recipe& other)
{
    isUnsteady = isUnsteady || other.isUnsteady;
    isDefault = isDefault || other.isDefault;
    isComputed = isComputed || other.isComputed;
    constants.insert(other.constants.begin(), other.constants.end());
    names.insert(other.names.begin(), other.names.end());
}

} // namespace belay::postgres
