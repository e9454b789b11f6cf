#include "app/tools/catalog/references.h"

#include "app/tools/catalog/arguments.h"
#include "models/base/name_lookup.h"
#include "models/base/sql_text.h"

#include <algorithm>

namespace belay {
namespace {

bool holdsReference(const Parameter& parameter)
{
    return !parameter.references.isEmpty() || std::ranges::any_of(parameter.items, holdsReference)
        || std::ranges::any_of(parameter.properties, holdsReference);
}

QString asMessageText(QString text)
{
    return text.replace('{', "{{").replace('}', "}}");
}

/// `written` is "TYPE", or "TYPE.FIELD".
std::pair<QString, Field> keyNamedBy(const QString& written, const Ontology& ontology)
{
    const QStringList types = namesOf(ontology.types);
    const QString start = written.section('.', 0, -2);
    if (!indexOfName(types, written) && indexOfName(types, start)) {
        const ObjectType& type = arguments::typeNamed(ontology, start);
        return {type.name, arguments::fieldNamed(type, written.section('.', -1))};
    }
    const ObjectType& type = arguments::typeNamed(ontology, written);
    if (type.key.size() != 1) {
        arguments::refuse(
            QString(R"(%1 has no key of one visible column. Name a column, as in "%1.id".)").arg(type.name));
    }
    return {type.name, arguments::fieldNamed(type, type.key.front())};
}

ParameterType typeOfKey(const QString& declared)
{
    static const QRegularExpression whole(R"(\b(tiny|small|medium|big)?int(eger|\d)?\b)");
    static const QRegularExpression number(R"(\b(numeric|decimal|real|double|float)\b)");
    const QString type = declared.toLower();
    if (type.contains(whole))
        return ParameterType::Integer;
    return type.contains(number) ? ParameterType::Number : ParameterType::String;
}

void resolveKeys(Parameter& parameter, const Ontology& ontology)
{
    for (Parameter& item : parameter.items)
        resolveKeys(item, ontology);
    for (Parameter& property : parameter.properties)
        resolveKeys(property, ontology);
    if (parameter.references.isEmpty())
        return;
    const auto [type, field] = keyNamedBy(parameter.references, ontology);
    parameter.references = type;
    parameter.keyField = field.name;
    parameter.keyType = field.type;
    // A column of SQLite's that has no type holds either kind of key.
    if (parameter.awaitsType && !field.type.isEmpty()) {
        parameter.type = typeOfKey(field.type);
        parameter.awaitsType = false;
    }
}

/// An SQL condition: `value` is a key, and no object has it.
QString isUnknownKey(const Parameter& key, const QString& value)
{
    return QString("%1 IS NOT NULL AND NOT EXISTS (SELECT 1 FROM %2 AS known WHERE known.%3 = %1)")
        .arg(value, sqlName(key.references), sqlName(key.keyField));
}

QString noSuchKey(const Parameter& key, const QString& placeholder)
{
    return asMessageText(QString("%1 has no row whose %2 is ").arg(key.references, key.keyField)) + '{' + placeholder
        + "}.";
}

void addChecksOfKeys(const Parameter& parameter, std::vector<Let>& lets, std::vector<Check>& checks)
{
    if (!parameter.references.isEmpty()) {
        checks.push_back({QString(R"(The "%1" exists in %2)").arg(parameter.name, parameter.references),
                          QString("SELECT NOT (%1)").arg(isUnknownKey(parameter, ':' + parameter.name)),
                          noSuchKey(parameter, parameter.name)});
    }
    for (const Parameter& column : parameter.items.empty() ? std::vector<Parameter>() : columnsOfList(parameter)) {
        if (column.references.isEmpty())
            continue;
        const QString let = parameter.name + '$' + column.name;
        const QString value = "item." + sqlName(column.name.toLower());
        lets.push_back({let,
                        QString("SELECT (SELECT %1 FROM :%2 AS item WHERE %3 LIMIT 1) AS missing")
                            .arg(value, parameter.name, isUnknownKey(column, value))});
        checks.push_back(
            {QString(R"(Each %1 in "%2" exists in %3)").arg(column.name, parameter.name, column.references),
             QString("SELECT :%1.missing IS NULL").arg(let), noSuchKey(column, let + ".missing")});
    }
}

} // namespace

bool hasReferences(const ActionDefinition& action)
{
    return std::ranges::any_of(action.params, holdsReference);
}

Result<ActionDefinition> withReferencesResolved(ActionDefinition action, const Ontology& ontology)
{
    std::vector<Let> lets;
    std::vector<Check> checks;
    for (Parameter& parameter : action.params) {
        try {
            resolveKeys(parameter, ontology);
        } catch (const Error& error) {
            return Error{
                ErrorCode::Invalid,
                QString(R"(The "references" of parameter %1: %2)").arg(inQuotes(parameter.name), error.message)};
        }
        addChecksOfKeys(parameter, lets, checks);
    }
    action.lets.insert(action.lets.begin(), lets.begin(), lets.end());
    action.checks.insert(action.checks.begin(), checks.begin(), checks.end());
    return action;
}

} // namespace belay
