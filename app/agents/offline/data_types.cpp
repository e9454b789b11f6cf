#include "app/agents/offline/data_types.h"

#include "app/agents/offline/markdown.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay::offline {
namespace {

Result<> checkHolds(Turn& turn, const DataType& type, const QString& field, const QString& kind,
                    bool (*fits)(const Json&))
{
    const Json where = Json::array({condition(field, "not_null")});
    const Result<Json> found =
        callOn(turn, type, "query_objects", {{"fields", Json::array({field})}, {"where", where}, {"limit", 1}});
    if (!found)
        return found.error();
    for (const Json& row : member(*found, "rows")) {
        if (!row.empty() && !fits(row.front())) {
            return cannot(QString("The field %1 holds values such as %2, which I cannot treat as %3.")
                              .arg(field, shortened(toText(row.front()), 60), kind));
        }
    }
    return Done{};
}

} // namespace

DataTypes typesIn(const Json& ontology)
{
    DataTypes types;
    const Json& sources = member(ontology, "sources");
    for (const Json& source : sources) {
        const QString name = stringIn(member(source, "name"));
        if (const Json& error = member(source, "error"); error.is_string())
            types.problems << QString("I could not read %1. %2").arg(name, stringIn(error));
        for (const Json& type : member(source, "types")) {
            QStringList key;
            for (const Json& field : member(type, "key"))
                key << stringIn(field);
            const Json& fields = member(type, "fields");
            types.all.push_back({sources.size() > 1 ? name : QString(), stringIn(member(type, "name")), key,
                                 stringsIn(fields, "name"), stringsIn(fields, "type")});
        }
    }
    return types;
}

QString fullName(const DataType& type)
{
    return type.source.isEmpty() ? type.name : type.source + '.' + type.name;
}

FieldKind kindOf(const DataType& type, const QString& field)
{
    const QString declared = type.fieldTypes.value(type.fields.indexOf(field)).toUpper();
    if (declared.contains(QRegularExpression("INT|REAL|FLOA|DOUB|NUM|DEC|BOOL")))
        return FieldKind::Number;
    if (declared.contains(QRegularExpression("CHAR|TEXT|CLOB")))
        return FieldKind::Text;
    return declared.contains(QRegularExpression("DATE|TIME")) ? FieldKind::Time : FieldKind::Unknown;
}

Result<DataType> withFields(Turn& turn, const DataType& type)
{
    if (!type.fields.isEmpty())
        return type;
    const Result<Json> description = callOn(turn, type, "describe_ontology", Json::object());
    if (!description)
        return description.error();
    DataTypes described = typesIn(*description);
    if (described.all.empty() || described.all.front().fields.isEmpty())
        return cannot(QString("I can see no fields in %1.").arg(fullName(type)));
    described.all.front().source = type.source;
    return described.all.front();
}

Result<DataType> readType(Turn& turn, const DataTypes& types, Words& words)
{
    QStringList names;
    for (const DataType& type : types.all)
        names << type.name << (type.source.isEmpty() ? QString() : fullName(type));
    const std::vector<qsizetype> matches = words.acceptName(names);
    if (matches.empty())
        return notUnderstood(words.rest());
    if (matches.size() == 1)
        return withFields(turn, types.all[matches.front() / 2]);
    QStringList candidates;
    for (const qsizetype match : matches)
        candidates << fullName(types.all[match / 2]);
    return cannot(QString("Do you mean %1? Ask again with that name.").arg(listed(candidates, "or")));
}

std::optional<QString> acceptField(const DataType& type, Words& words)
{
    for (const bool skipsArticle : {false, true}) {
        Words ahead = words;
        if (skipsArticle)
            ahead.accept("the|their|its|an|a");
        if (const std::vector<qsizetype> matches = ahead.acceptName(type.fields); matches.size() == 1) {
            words = ahead;
            return type.fields[matches.front()];
        }
    }
    return std::nullopt;
}

Result<Json> callOn(Turn& turn, const DataType& type, const QString& tool, Json arguments)
{
    arguments["type"] = type.name;
    if (!type.source.isEmpty())
        arguments["source"] = type.source;
    return turn.call(tool, arguments);
}

Result<Json> storedSpellings(Turn& turn, const DataType& type, const QString& field, const QString& text)
{
    // A database may ignore case only in ASCII, so any character is let through in place of the others.
    static const QRegularExpression beyondAscii(R"([^\x00-\x7f])");
    const Json where = Json::array({condition(field, "like", QString(text).replace(beyondAscii, "_"))});
    const Result<Json> found =
        callOn(turn, type, "query_objects", {{"where", where}, {"group_by", Json::array({field})}});
    if (!found)
        return found.error();
    if (member(*found, "cut") == true)
        return cannot(QString("Too many values look like “%1”. Put it in quotes to match it exactly.").arg(text));
    Json spellings = Json::array();
    for (const Json& row : member(*found, "rows")) {
        if (!row.empty() && valueText(row.front()).compare(text, Qt::CaseInsensitive) == 0)
            spellings.push_back(row.front());
    }
    return spellings;
}

Result<> checkHoldsNumbers(Turn& turn, const DataType& type, const QString& field)
{
    if (kindOf(type, field) == FieldKind::Number)
        return Done{};
    return checkHolds(turn, type, field, "numbers", [](const Json& cell) { return cell.is_number(); });
}

Result<> checkHoldsDates(Turn& turn, const DataType& type, const QString& field)
{
    return checkHolds(turn, type, field, "dates",
                      [](const Json& cell) { return dateIn(stringIn(cell).left(10)).isValid(); });
}

Json condition(const QString& field, const QString& op, const Json& value)
{
    Json entry = {{"field", field}, {"op", op}};
    if (!value.is_null())
        entry["value"] = value;
    return entry;
}

} // namespace belay::offline
