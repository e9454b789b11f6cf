#include "app/agents/offline/filter.h"

#include "app/agents/offline/markdown.h"

#include <QRegularExpression>

namespace belay::offline {
namespace {

struct Relation
{
    const char* op;
    const char* wording;
    const char* phrases;
};

// Each may follow "is". Where one phrase starts another, the longer comes first.
constexpr std::array relations{
    Relation{"not_null", "is not null", "not null|not missing|set"},
    Relation{"is_null", "is null", "null|missing|not set"},
    Relation{"<=", "is at most",
             "<=|at most|no more than|not more than|less than or equal to|at or below|on or before"},
    Relation{">=", "is at least", ">=|at least|no less than|not less than|greater than or equal to|at or above|since"},
    Relation{"<", "is below", "<|below|under|less than|lower than|fewer than|smaller than|before"},
    Relation{">", "is above", ">|above|over|more than|greater than|higher than|larger than|exceeds|after"},
    Relation{"!=", "is not", "!=|<>|not equal to|not in|not one of|not|isn't|other than"},
    Relation{"contains", "contains", "contains|containing|contain|includes"},
    Relation{"like", "is like", "like"},
    Relation{"=", "is", "==|=|equals|equal to|one of|in|of"},
};

QString inQuotes(const QString& text)
{
    return QString("“%1”").arg(text);
}

/// Reads one condition.
class ConditionReader
{
public:
    ConditionReader(Turn& turn, const DataType& type, Words& words, Filter& filter)
        : m_turn(turn), m_type(type), m_words(words), m_filter(filter)
    { }

    Result<> read()
    {
        const std::optional<QString> field = acceptField(m_type, m_words);
        if (!field)
            return unknownField();
        m_field = *field;
        m_words.accept("is|are|was");
        for (const Relation& relation : relations) {
            if (m_words.accept(relation.phrases)) {
                m_relation = relation;
                break;
            }
        }

        const QString op = m_relation.op;
        if (op.endsWith("null"))
            return add(op, {}, {});
        if (op == "contains" || op == "like") {
            const Word word = m_words.take();
            return word.text.isEmpty() ? notUnderstood({}) : add(op, word.text, inQuotes(word.text));
        }
        if (const std::optional<QString> other = acceptOtherField())
            return add(op, {{"field", *other}}, *other);
        if (m_words.atEnd())
            return notUnderstood({});
        if (const QDate date = dateIn(Words(m_words).take().text); date.isValid())
            return readDate(date);
        return op == "=" || op == "!=" ? readEquality() : readBound();
    }

private:
    [[nodiscard]] Error unknownField() const
    {
        Error error = notUnderstood(m_words.rest());
        error.message += QString(" The fields of %1 are %2.").arg(fullName(m_type), listed(m_type.fields));
        return error;
    }

    Result<> add(const QString& op, const Json& value, const QString& valueWording)
    {
        m_filter.where.push_back(condition(m_field, op, value));
        m_filter.wording << QString("%1 %2 %3").arg(m_field, m_relation.wording, valueWording).trimmed();
        return Done{};
    }

    /// Whether a value that is not in quotes ends here.
    [[nodiscard]] bool endsValue(Words words) const
    {
        return words.atEnd() || words.startsWith(orderStart) || words.startsWith(",|or")
            || (words.accept("and") && acceptField(m_type, words));
    }

    std::optional<QString> acceptOtherField()
    {
        Words ahead = m_words;
        std::optional<QString> field = acceptField(m_type, ahead);
        if (!field || field == m_field || Words(m_words).take().quoted || !endsValue(ahead))
            return std::nullopt;
        m_words = ahead;
        return field;
    }

    [[nodiscard]] FieldKind kind() const { return kindOf(m_type, m_field); }

    Result<> readBound()
    {
        const QString text = m_words.take().text;
        const std::optional<Json> number = numberIn(text);
        if (!number)
            return cannot(QString("I can compare %1 only with a number, a date such as 2024-12-31 or another field, "
                                  "and %2 is none of these.")
                              .arg(m_field, inQuotes(text)));
        if (Result<> holds = checkHoldsNumbers(m_turn, m_type, m_field); !holds)
            return holds;
        return add(m_relation.op, *number, toText(*number));
    }

    /// A date stands for its whole day, since the field may hold times too.
    Result<> readDate(QDate date)
    {
        const QString day = m_words.take().text;
        const QString nextDay = date.addDays(1).toString(Qt::ISODate);
        const QString op = m_relation.op;
        if (op == "!=")
            return notUnderstood("not " + day);
        if (Result<> holds = checkHoldsDates(m_turn, m_type, m_field); !holds)
            return holds;
        if (op == "=")
            m_filter.where.push_back(condition(m_field, "<", nextDay));
        else
            m_relation.wording = op == "<" ? "is before" : (op == ">" ? "is after" : m_relation.wording);
        return add(op.startsWith('<') ? "<" : ">=", op == ">" || op == "<=" ? nextDay : day, day);
    }

    Result<> readEquality()
    {
        Json values = Json::array();
        QStringList wording;
        do {
            const Words start = m_words;
            Word word = m_words.take();
            while (!word.quoted && !endsValue(m_words)) {
                m_words.take();
                word.text = m_words.since(start);
            }
            const Result<Json> cells = cellsFor(word);
            if (!cells)
                return cells.error();
            for (const Json& cell : *cells) {
                values.push_back(cell);
                wording << (cell.is_string() ? inQuotes(stringIn(cell)) : toText(cell));
            }
        } while (acceptAlternative());

        const bool negated = m_relation.op == QString("!=");
        if (values.size() == 1)
            return add(m_relation.op, values.front(), wording.front());
        return add(negated ? "not_in" : "in", values, listed(wording, "or"));
    }

    /// "or Spain" offers another value, but "or price is 5" would be another condition.
    bool acceptAlternative()
    {
        Words ahead = m_words;
        if (!ahead.accept(", or|or|,") || ahead.atEnd() || ahead.startsWith("and") || ahead.startsWith(orderStart))
            return false;
        if (Words further = ahead; acceptField(m_type, further) && !further.atEnd())
            return false;
        m_words = ahead;
        return true;
    }

    /// The stored values that the user means by `word`.
    Result<Json> cellsFor(const Word& word)
    {
        const std::optional<Json> number = numberIn(word.text);
        const std::optional<bool> truth = truthIn(word.text);
        if (kind() == FieldKind::Number && (number || truth))
            return Json::array({number ? *number : Json(*truth ? 1 : 0)});
        if (word.quoted)
            return Json::array({word.text});
        if (kind() == FieldKind::Number || dateIn(word.text).isValid())
            return notUnderstood(word.text);

        Result<Json> spellings = storedSpellings(m_turn, m_type, m_field, word.text);
        if (!spellings || !spellings->empty())
            return spellings;
        // "Nothing matches" would be a wrong answer if the words were never meant as a value.
        static const QRegularExpression otherMeaning(R"(\s|^(?:empty|blank|none|today|yesterday)$)",
                                                     QRegularExpression::CaseInsensitiveOption);
        if (truth || word.text.contains(otherMeaning) || kind() == FieldKind::Time) {
            Error error = notUnderstood(word.text);
            error.message += QString(" No %1 has that value. If it is one, put it in quotes.").arg(m_field);
            return error;
        }
        return Json::array({number && kind() != FieldKind::Text ? *number : Json(word.text)});
    }

    Turn& m_turn;
    const DataType& m_type;
    Words& m_words;
    Filter& m_filter;
    QString m_field;
    Relation m_relation = relations.back();
};

} // namespace

Result<Filter> readFilter(Turn& turn, const DataType& type, Words& words)
{
    Filter filter;
    for (;;) {
        if (const Result<> read = ConditionReader(turn, type, words, filter).read(); !read)
            return read.error();
        Words ahead = words;
        if (!ahead.accept(", and|and|,") || ahead.startsWith(orderStart))
            return filter;
        words = ahead;
    }
}

} // namespace belay::offline
