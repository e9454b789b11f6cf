#include "app/agents/offline/object_answers.h"

#include "app/agents/offline/markdown.h"
#include "models/base/text.h"

namespace belay::offline {
namespace {

Result<Json> keyCell(Turn& turn, const DataType& type, const QString& field, const Word& word)
{
    if (word.quoted)
        return Json(word.text);
    if (const auto number = numberIn(word.text); number && kindOf(type, field) == FieldKind::Number)
        return *number;
    const Result<Json> spellings = storedSpellings(turn, type, field, word.text);
    if (!spellings)
        return spellings.error();
    return spellings->size() == 1 ? spellings->front() : Json(word.text);
}

QString linkName(const Json& link)
{
    QStringList fields;
    for (const Json& field : member(link, "via"))
        fields << stringIn(field);
    return QString("%1 (by %2)").arg(stringIn(member(link, "type")), fields.join(", "));
}

QStringList linkLines(const Json& result)
{
    QStringList lines;
    for (const char* direction : {"refers_to", "referred_by"}) {
        for (const Json& link : member(result, direction)) {
            const Json& count = member(link, "count");
            if (const Json& error = member(link, "error"); error.is_string())
                lines << QString("Could not read %1: %2").arg(linkName(link), stringIn(error));
            else if (member(link, "object").is_object())
                lines << "Refers to a row in " + linkName(link);
            else if (count.is_number_integer() && count != 0)
                lines << QString("Referred to by %1 in %2").arg(counted(count.get<qint64>(), "row"), linkName(link));
        }
    }
    for (QString& line : lines)
        line = "- " + escaped(line);
    return lines;
}

} // namespace

std::optional<std::vector<Word>> keyIn(const DataType& type, Words words)
{
    std::vector<Word> key;
    while (!words.atEnd() && std::ssize(key) < type.key.size()) {
        if (!key.empty())
            words.accept(",");
        key.push_back(words.take());
    }
    if (key.empty() || std::ssize(key) != type.key.size() || !words.atEnd())
        return std::nullopt;
    return key;
}

Answer showObject(Turn& turn, const DataType& type, const std::vector<Word>& key)
{
    Json cells = Json::array();
    QStringList keyWording;
    for (qsizetype i = 0; i < type.key.size(); ++i) {
        const Result<Json> cell = keyCell(turn, type, type.key[i], key[i]);
        if (!cell)
            return cell.error();
        cells.push_back(*cell);
        keyWording << type.key[i] + ' ' + valueText(*cell);
    }
    const Result<Json> found = callOn(turn, type, "get_object", {{"key", cells}});
    if (!found)
        return found.error();

    Json rows = Json::array();
    for (const QString& field : type.fields)
        rows.push_back(Json::array({field, member(member(*found, "object"), field.toUtf8().constData())}));
    return QString("The row in %1 with %2:\n\n%3\n\n%4")
        .arg(escaped(fullName(type)), escaped(listed(keyWording)), markdownTable(Json::array({"field", "value"}), rows),
             linkLines(*found).join('\n'))
        .trimmed();
}

QString describeType(const DataType& type)
{
    Json rows = Json::array();
    for (qsizetype i = 0; i < type.fields.size(); ++i)
        rows.push_back(
            Json::array({type.fields[i], type.fieldTypes[i], type.key.contains(type.fields[i]) ? "yes" : ""}));
    return QString("The fields of %1:\n\n%2")
        .arg(escaped(fullName(type)), markdownTable(Json::array({"field", "type", "key"}), rows));
}

QString describeData(const DataTypes& types)
{
    Json rows = Json::array();
    QStringList names;
    for (const DataType& type : types.all) {
        names << fullName(type);
        if (!type.fields.isEmpty())
            rows.push_back(Json::array({fullName(type), type.fields.join(", ")}));
    }
    QStringList paragraphs{QString("The data has %1.").arg(counted(names.size(), "type"))};
    if (!rows.empty())
        paragraphs << markdownTable(Json::array({"type", "fields"}), rows);
    else if (!names.isEmpty())
        paragraphs << QString("They are %1. Say “describe” and a name to see its fields.").arg(escaped(listed(names)));
    for (const QString& problem : types.problems)
        paragraphs << escaped(problem);
    return paragraphs.join("\n\n");
}

} // namespace belay::offline
