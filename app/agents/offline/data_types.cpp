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

/// A field's line is as in `"unit price" REAL; not null; -> prices -- In euros`.
DataType typeIn(const Json& described, DataType type)
{
    static const QRegularExpression parts(
        R"re(\A(?|"((?:[^"]|"")*)"|([^ ;]+)) ?(.*?)(?=; | ?-- |\z)(; (?:generated )?key\b)?(.*?; -> )?)re");
    for (const Json& field : member(described, "key"))
        type.key << stringIn(field);
    for (const Json& line : member(described, "fields")) {
        const QRegularExpressionMatch match = parts.match(stringIn(line));
        type.fields << match.captured(1).replace(R"("")", R"(")");
        type.fieldTypes << match.captured(2);
        if (match.capturedLength(3) > 0)
            type.key << type.fields.back();
        if (match.capturedLength(4) > 0)
            type.references << type.fields.back();
    }
    type.referrers = member(described, "referred_by");
    return type;
}

Result<DataType> withFields(Turn& turn, const DataType& type)
{
    return type.fieldTypes.isEmpty() ? withReferrers(turn, type) : type;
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
        const QString prefix = sources.size() > 1 ? name : QString();
        for (const auto& [typeName, type] : member(source, "types").items())
            types.all.push_back(typeIn(type, {prefix, exactText(typeName)}));
        for (const auto& [viewName, outline] : member(source, "views").items())
            types.all.push_back({prefix, exactText(viewName), {}, stringIn(outline).section(" -- ", 0, 0).split(',')});
    }
    return types;
}

Result<> addLaterPages(Turn& turn, const Json& ontology, DataTypes& types)
{
    const Json& sources = member(ontology, "sources");
    for (const Json& source : sources) {
        const Json& name = member(source, "name");
        for (Json next = member(source, "next_page"); !next.is_null();) {
            const Result<Json> page = turn.call("describe_ontology", {{"source", name}, {"page", next}});
            if (!page)
                return page.error();
            for (const DataType& type : typesIn(*page).all)
                types.all.push_back({sources.size() > 1 ? stringIn(name) : QString(), type.name});
            next = nullptr;
            for (const Json& only : member(*page, "sources"))
                next = member(only, "next_page");
        }
    }
    return Done{};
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

Result<DataType> withReferrers(Turn& turn, const DataType& type)
{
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
