#include "app/sources/relational/bindings.h"

#include "app/config/message_template.h"
#include "app/sources/relational/exposure.h"
#include "app/sources/relational/failure.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// SQLite takes an unknown name in double quotes for a string.
QString strictName(const QString& name, Lexicon lexicon)
{
    const QChar quote = lexicon == Lexicon::Sqlite ? '`' : '"';
    return quote + name + quote;
}

QString postgresTypeOf(const Parameter& column)
{
    if (!column.keyType.isEmpty())
        return column.keyType;
    static const std::map<ParameterType, QString> types{{ParameterType::Integer, "bigint"},
                                                        {ParameterType::Number, "numeric"},
                                                        {ParameterType::Boolean, "boolean"},
                                                        {ParameterType::Date, "date"}};
    const auto found = types.find(column.type);
    return found == types.end() ? "text" : found->second;
}

QString withTablesFirst(QString statement, const QStringList& tables, Lexicon lexicon)
{
    if (tables.isEmpty())
        return statement;
    const std::vector<Token> tokens = tokenize(statement, lexicon);
    if (!tokens.front().is("with"))
        return "WITH " + tables.join(", ") + ' ' + statement;
    return statement.insert(tokens[isAt(tokens, 1, {"recursive"}) ? 1 : 0].end, ' ' + tables.join(", ") + ", ");
}

/// The name that the result has for this item of a SELECT, unless the database makes one up.
std::optional<QString> nameOfItem(Tokens item)
{
    const bool isColumn = item.size() == 1 || (item.size() == 3 && item[1].is("."));
    return isColumn || isAt(item, item.size() - 2, {"as"}) ? std::optional(item.back().name) : std::nullopt;
}

/// SQLite has a second name for a key, and takes a string for a table's name.
bool namesByOtherMeans(const Layout& layout, Tokens query)
{
    for (std::size_t at = 0; at < query.size(); ++at) {
        const bool isString = query[at].kind == Token::Kind::String;
        const bool isDisguised =
            isString ? isAt(query, at - 1, {"from", "join", "."}) : isAt(query, at, {"rowid", "_rowid_", "oid"});
        if (isDisguised && !layout.hiddenNames().isEmpty())
            return true;
    }
    return false;
}

} // namespace

QString Bindings::rewrite(const QString& statement, std::size_t letsKnown)
{
    const std::vector<Token> tokens = tokenize(statement, m_lexicon);
    QString text;
    QStringList tables;
    qsizetype copied = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].kind != Token::Kind::Parameter)
            continue;
        const QString name = tokens[at].text.mid(1);
        const auto let = std::ranges::find(m_plan.lets, name, &Let::name);
        const auto parameter = std::ranges::find(m_plan.params, name, &Parameter::name);
        const ParameterType type = parameter == m_plan.params.end() ? ParameterType::String : parameter->type;
        text += statement.mid(copied, tokens[at].start - copied);
        if (let != m_plan.lets.end()) {
            if (let >= m_plan.lets.begin() + static_cast<std::ptrdiff_t>(letsKnown))
                fail(ErrorCode::Invalid, QString(":%1 is not known yet. A let can use only those above it.").arg(name));
            if (!isAt(tokens, at + 1, {"."}) || at + 2 == tokens.size() || !tokens[at + 2].isName())
                fail(ErrorCode::Invalid, QString(":%1 is a row. Name one of its columns, as in :%1.id.").arg(name));
            at += 2;
            text += ':' + enrol({name, tokens[at].text}) + ' ';
        } else if (type == ParameterType::Array) {
            const QString table = strictName(':' + name, m_lexicon);
            const bool isEnclosed =
                isAt(tokens, at - 2, {"in"}) && tokens[at - 1].is("(") && isAt(tokens, at + 1, {")"});
            text += isAt(tokens, at - 1, {"in"}) ? "(SELECT * FROM " + table + ')'
                : isEnclosed                     ? "SELECT * FROM " + table
                                                 : table;
            if (const QString definition = table + " AS (" + tableOf(*parameter) + ')'; !tables.contains(definition))
                tables << definition;
        } else if (type == ParameterType::Date && m_lexicon == Lexicon::Postgres) {
            text += " CAST(" + tokens[at].text + " AS date)";
        } else {
            text += tokens[at].text;
        }
        copied = tokens[at].end;
    }
    return withTablesFirst(text + statement.mid(copied), tables, m_lexicon);
}

void Bindings::note(const QString& message)
{
    for (const Placeholder& placeholder : placeholdersIn(message)) {
        if (!placeholder.column.isEmpty())
            enrol({placeholder.name, placeholder.column});
    }
}

QString Bindings::parameterFor(const LetColumn& column) const
{
    const auto found =
        std::ranges::find_if(m_letColumns, [&column](const auto& each) { return each.second == column; });
    return found == m_letColumns.end() ? QString() : found->first;
}

QString Bindings::enrol(const LetColumn& column)
{
    // No parameter of an action's own can have a dollar in its name.
    const QString known = parameterFor(column);
    return known.isEmpty() ? m_letColumns.emplace(QString("let$%1").arg(m_letColumns.size()), column).first->first
                           : known;
}

/// The list is bound as JSON text: see `cellsFor`.
QString Bindings::tableOf(const Parameter& list) const
{
    QStringList columns;
    for (const Parameter& column : columnsOfList(list)) {
        const QString name = strictName(column.name, m_lexicon);
        // PostgreSQL folds the name where the action's SQL uses it.
        columns << (m_lexicon == Lexicon::Sqlite
                        ? QString(R"(json_extract(value, '$."%1"') AS %2)").arg(folded(column.name), name)
                        : folded(name) + ' ' + postgresTypeOf(column));
    }
    return QString(m_lexicon == Lexicon::Sqlite ? "SELECT %1 FROM json_each(:%2)"
                                                : "SELECT * FROM jsonb_to_recordset(:%2) AS item(%1)")
        .arg(columns.join(", "), list.name);
}

bool mayGiveHidden(const Layout& layout, Tokens query, const QString& column, const std::set<QString>& hiddenParameters)
{
    const Exposure exposure(layout, query);
    const auto exposes = [&](Tokens part) {
        return exposure.namesHidden(part) || !exposure.wholeRowsIn(part).empty() || usesAny(part, hiddenParameters);
    };
    if (namesByOtherMeans(layout, query))
        return true;
    if (!exposes(query))
        return false;

    // Only in one plain SELECT from tables is it known where each column comes from.
    const std::size_t start = findWord(query, {"select"});
    const std::size_t from = findWord(query, {"from"}, start);
    const Tokens rest = between(query, from, query.size());
    const auto isNested = [](const Token& token) { return isAt({&token, 1}, 0, {"select", "values", "table"}); };
    if (start == query.size() || exposes(query.first(start)) || exposes(rest) || std::ranges::any_of(rest, isNested)
        || mentions(rest.first(findWord(rest, {"where"})), "lateral"))
        return true;
    const Tokens tables = rest.first(findWord(rest, {"where", "group", "order", "limit"}));
    const bool mayRename = std::ranges::any_of(tables, [](const Token& token) { return token.is("("); });
    const std::size_t first = start + (isAt(query, start + 1, {"distinct", "all"}) ? 2 : 1);
    return std::ranges::any_of(split(between(query, first, from), {","}), [&](Tokens item) {
        if (!item.empty() && item.back().is("*")) {
            const Token name{.kind = Token::Kind::QuotedName, .text = column, .name = folded(column)};
            return mayRename || exposure.namesHidden({&name, 1});
        }
        return exposes(item) && nameOfItem(item).value_or(folded(column)) == folded(column);
    });
}

} // namespace belay::relational
