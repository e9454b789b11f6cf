#include "app/agents/offline/questions.h"

#include "app/agents/offline/filter.h"
#include "app/agents/offline/markdown.h"
#include "app/agents/offline/object_answers.h"
#include "models/base/text.h"

namespace belay::offline {
namespace {

constexpr qint64 usualRows = 25;

struct Total
{
    const char* function;
    const char* wording;
    const char* phrases;
    bool needsNumbers = false;
};

constexpr std::array totals{
    Total{"count", "count", "how many|count of|count|total number of|number of"},
    Total{"sum", "total", "total of|total|sum of|sum", true},
    Total{"avg", "average", "average of|average|mean", true},
    Total{"min", "lowest", "minimum|min|lowest|smallest"},
    Total{"max", "highest", "maximum|max|highest|largest"},
};

struct Question
{
    std::optional<Total> total;
    std::optional<qint64> limit;
    bool descending = false;
    DataType type;
    QStringList fields;
    Filter filter;
    QString by; ///< The field that a total is grouped by, or that a list is sorted by.
};

bool isCount(const Total& total)
{
    return std::string_view(total.function) == "count";
}

/// Whether the subject of the question comes next.
bool namesType(const DataTypes& types, Words words)
{
    QStringList names;
    for (const DataType& type : types.all)
        names << type.name;
    return !words.acceptName(names).empty()
        && (words.atEnd() || words.startsWith(filterStart) || words.startsWith(orderStart));
}

/// Reads what comes before the type or its fields, such as "show me the top 5". A type may itself be called "totals"
/// or "top sellers", so its name goes first.
void readOpening(Question& question, const DataTypes& types, Words& words)
{
    const auto accept = [&](const char* phrases) { return !namesType(types, words) && words.accept(phrases); };
    accept("list|show me|show|display|get me|get|give me|find|tell me|what is|what's|what are|which are|which|what");
    accept("all of the|all the|all|every|the|our");
    for (const Total& total : totals) {
        if (accept(total.phrases)) {
            question.total = total;
            accept("all the|all|the");
            return;
        }
    }
    Words ahead = words;
    const bool isTop = ahead.accept("top");
    if (!isTop)
        ahead.accept("first");
    const std::optional<Json> number = numberIn(ahead.take().text);
    if (number && number->is_number_integer() && *number > 0 && !namesType(types, words)) {
        question.limit = std::min<qint64>(number->get<qint64>(), std::numeric_limits<int>::max());
        question.descending = isTop;
        words = ahead;
    }
}

/// Reads "name and price of products", or else just "products".
Result<> readSubject(Question& question, Turn& turn, const DataTypes& types, Words& words)
{
    constexpr int mostWordsOfFields = 40;
    const bool countsRows = question.total && isCount(*question.total);
    Words split = words;
    for (int i = 0; i < mostWordsOfFields && !countsRows && !split.atEnd(); ++i) {
        split.take();
        Words after = split;
        if (!after.accept("of|in|from|for"))
            continue;
        after.accept("all the|all|the");
        const Result<DataType> type = readType(turn, types, after);
        if (!type && !turn.newCalls().empty())
            return type.error();
        Words before = words;
        QStringList fields;
        while (const auto field = type ? acceptField(*type, before) : std::nullopt) {
            fields << *field;
            if (before.rest() == split.rest()) {
                question.type = *type;
                question.fields = fields;
                words = after;
                return Done{};
            }
            before.accept(", and|and|,");
        }
    }
    const Result<DataType> type = readType(turn, types, words);
    if (!type)
        return type.error();
    question.type = *type;
    return Done{};
}

Result<> readClauses(Question& question, Turn& turn, Words& words)
{
    words.accept("are there|is there|do we have|do i have|exist");
    if (words.accept(filterStart)) {
        const Result<Filter> filter = readFilter(turn, question.type, words);
        if (!filter)
            return filter.error();
        question.filter = *filter;
    }
    Words ahead = words;
    ahead.accept(", and|and|,");
    // Only a list can be sorted, and only a total grouped.
    const bool fits = !ahead.startsWith(question.total ? "sorted|sort|ordered|order" : "grouped|group|per");
    if (const auto by = fits && ahead.accept(orderStart) ? acceptField(question.type, ahead) : std::nullopt) {
        question.by = *by;
        if (!question.total && ahead.accept("descending|desc"))
            question.descending = true;
        else if (!question.total && ahead.accept("ascending|asc"))
            question.descending = false;
        words = ahead;
    }
    if (!words.atEnd())
        return notUnderstood(words.rest());
    if (question.descending && question.by.isEmpty())
        return cannot("Top by which field? Ask again, and end with “by” and its name.");
    return Done{};
}

/// Such as "in Orders where Freight is above 5", as Markdown.
QString scopeOf(const Question& question)
{
    const QStringList& conditions = question.filter.wording;
    return escaped("in " + fullName(question.type) + (conditions.isEmpty() ? "" : " where ")
                   + conditions.join(" and "));
}

Result<Json> ask(Turn& turn, const Question& question, Json arguments)
{
    if (!question.filter.where.empty())
        arguments["where"] = question.filter.where;
    return callOn(turn, question.type, "query_objects", std::move(arguments));
}

Result<Json> askTotal(Turn& turn, const Question& question, const Json& aggregate)
{
    const Result<Json> found = ask(turn, question, {{"aggregates", Json::array({aggregate})}});
    if (!found)
        return found.error();
    const Json& rows = member(*found, "rows");
    return rows.empty() || rows.front().empty() ? Json() : rows.front().front();
}

QString countSentence(const Question& question, const Json& count)
{
    const qint64 number = count.is_number_integer() ? count.get<qint64>() : 0;
    return QString("There %1 **%2** %3.").arg(number == 1 ? "is" : "are", counted(number, "row"), scopeOf(question));
}

Answer answerTotal(Turn& turn, const Question& question, const Total& total)
{
    const bool countsRows = isCount(total);
    if (!countsRows && question.fields.size() != 1)
        return cannot(QString("Name one field, as in “%1 FIELD of %2”.").arg(total.wording, fullName(question.type)));
    if (total.needsNumbers) {
        if (const Result<> holds = checkHoldsNumbers(turn, question.type, question.fields.front()); !holds)
            return holds.error();
    }
    Json aggregate = {{"fn", total.function}};
    if (!countsRows)
        aggregate["field"] = question.fields.front();
    const QString subject = escaped(QString("The %1 %2").arg(total.wording, question.fields.value(0, "of rows")));

    if (question.by.isEmpty()) {
        const Result<Json> value = askTotal(turn, question, aggregate);
        if (!value)
            return value.error();
        if (countsRows)
            return countSentence(question, *value);
        if (value->is_null())
            return QString("There are no values of %1 %2.").arg(escaped(question.fields.front()), scopeOf(question));
        return QString("%1 %2 is %3.").arg(subject, scopeOf(question), escaped(valueText(*value)));
    }
    const Result<Json> groups =
        ask(turn, question, {{"group_by", Json::array({question.by})}, {"aggregates", Json::array({aggregate})}});
    if (!groups)
        return groups.error();
    return QString("%1 %2, by %3:\n\n%4").arg(subject, scopeOf(question), escaped(question.by), resultTable(*groups));
}

Answer answerList(Turn& turn, const Question& question)
{
    const qint64 wanted = question.limit.value_or(usualRows);
    Json arguments = {{"limit", wanted}};
    if (!question.fields.isEmpty())
        arguments["fields"] = question.fields;
    if (!question.by.isEmpty())
        arguments["order_by"] =
            Json::array({{{"field", question.by}, {"direction", question.descending ? "desc" : "asc"}}});
    const Result<Json> found = ask(turn, question, arguments);
    if (!found)
        return found.error();

    const Json& rows = member(*found, "rows");
    const bool mayBeMore = std::ssize(rows) == wanted || member(*found, "cut") == true;
    const Result<Json> count = mayBeMore ? askTotal(turn, question, {{"fn", "count"}}) : Json(rows.size());
    if (!count)
        return count.error();
    QString text = countSentence(question, *count);
    if (rows.empty())
        return text;
    if (!question.by.isEmpty())
        text += QString(" Sorted by %1%2.").arg(escaped(question.by), question.descending ? ", highest first" : "");
    if (*count != rows.size())
        text += QString(" This shows the first %1.").arg(rows.size());
    return text + "\n\n" + markdownTable(member(*found, "columns"), rows);
}

} // namespace

Answer answerQuestion(Turn& turn, const DataTypes& types, Words words)
{
    const bool describes = words.accept("describe the|describe|tell me about the|tell me about");
    Question question;
    if (!describes)
        readOpening(question, types, words);
    if (const Result<> subject = readSubject(question, turn, types, words); !subject)
        return subject.error();

    const bool isPlain = !question.total && !question.limit && question.fields.isEmpty();
    if (describes && isPlain && words.atEnd())
        return describeType(question.type);
    if (isPlain && !words.startsWith(filterStart) && !words.startsWith(orderStart)) {
        if (const std::optional<std::vector<Word>> key = keyIn(question.type, words))
            return showObject(turn, question.type, *key);
    }
    if (const Result<> clauses = readClauses(question, turn, words); !clauses)
        return clauses.error();
    return question.total ? answerTotal(turn, question, *question.total) : answerList(turn, question);
}

} // namespace belay::offline
