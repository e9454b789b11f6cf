#include "models/presentation/action_from_edit.h"

#include "models/presentation/sql_layout.h"

#include <QRegularExpression>

#include <map>

namespace belay {
namespace {

/// Gives each value the name of the column that it is for, and leaves alone what is no value of a column, such as the
/// size in a type, the number after LIMIT or the text of an interval.
class Generaliser
{
public:
    QString generalised(const QString& sql)
    {
        QString text;
        for (const SqlToken& token : sqlTokensOf(sql)) {
            const bool isValue = (token.kind == SqlToken::Kind::Number || token.text.startsWith('\''))
                && m_previous.kind == SqlToken::Kind::Symbol && m_clause != "AS" && m_clause != "BY"
                && !m_column.isEmpty();
            text += isValue ? ':' + parameterFor(token) : token.text;
            if (token.kind != SqlToken::Kind::Space && token.kind != SqlToken::Kind::Comment)
                follow(token);
        }
        return text;
    }

    Json params = Json::object();

private:
    void follow(const SqlToken& token)
    {
        static const QStringList clauses{"INTO", "VALUES", "SET", "WHERE", "SELECT", "FROM",
                                         "AS",   "BY",     "AND", "OR",    "ON"};
        const QString word = token.text.toUpper();
        if (clauses.contains(word))
            m_clause = word;
        if (word == "INTO")
            m_listed.clear();
        m_depth += token.text.count('(') * (token.kind == SqlToken::Kind::Symbol ? 1 : 0)
            - token.text.count(')') * (token.kind == SqlToken::Kind::Symbol ? 1 : 0);
        if (m_clause == "INTO" && m_depth == 1 && token.kind != SqlToken::Kind::Symbol)
            m_listed << token.text;
        if (m_clause == "VALUES" && m_depth == 1 && (word == "(" || word == ",")) {
            m_place = word == "(" ? 0 : m_place + 1;
            m_column = m_listed.value(m_place, "value");
        } else if (m_clause != "VALUES" && token.kind == SqlToken::Kind::Name) {
            m_column = m_previous.text.endsWith("::") ? QString() : token.text;
        }
        m_previous = token;
    }

    QString parameterFor(const SqlToken& value)
    {
        static const QRegularExpression awkward(R"(\A[^a-z]+|[^a-z0-9_]+)");
        const QString plain = m_column.toLower().remove(awkward);
        const QString base = plain.isEmpty() ? "value" : plain;
        QString name = base;
        for (int number = 2; m_values.contains(name) && m_values[name] != value.text; ++number)
            name = base + '_' + QString::number(number);
        m_values[name] = value.text;
        const bool isWhole = !value.text.contains(QRegularExpression("[.eE]"));
        params[name.toStdString()] = {{"type",
                                       value.kind != SqlToken::Kind::Number ? "string"
                                           : isWhole                        ? "integer"
                                                                            : "number"}};
        return name;
    }

    SqlToken m_previous;
    QString m_clause;
    QString m_column;
    QStringList m_listed; ///< The columns of an INSERT.
    qsizetype m_place = 0;
    qsizetype m_depth = 0;
    std::map<QString, QString> m_values; ///< By parameter.
};

} // namespace

Json actionFromEdit(const Action& edit)
{
    Generaliser generaliser;
    const QString sql = generaliser.generalised(sqlOf(edit));
    return {{"source", edit.source}, {"params", generaliser.params}, {"effects", Json::array({sql})}};
}

} // namespace belay
