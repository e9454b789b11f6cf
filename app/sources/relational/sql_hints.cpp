#include "app/sources/relational/sql_hints.h"

#include "models/base/name_lookup.h"

#include <QRegularExpression>

namespace belay::relational {
namespace {

/// The relations that a statement names, by each name and alias that it gives them.
std::multimap<QString, const Relation*> relationsByLabel(Tokens tokens, const Layout& layout)
{
    std::set<std::pair<QString, QString>> labels;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].isName())
            continue;
        std::vector<const Relation*> named = layout.relationsAt(tokens, at);
        if (const Relation* exact = layout.relation(tokens[at].text); exact && !isAt(tokens, at - 1, {"."}))
            named = {exact};
        const std::size_t alias = at + (isAt(tokens, at + 1, {"as"}) ? 2 : 1);
        for (const Relation* relation : named) {
            labels.emplace(tokens[at].name, relation->name);
            if (alias < tokens.size() && tokens[alias].isName())
                labels.emplace(tokens[alias].name, relation->name);
        }
    }
    std::multimap<QString, const Relation*> relations;
    for (const auto& [label, name] : labels)
        relations.emplace(label, layout.relation(name));
    return relations;
}

QString hintOnTable(const QString& name, const Ontology& ontology)
{
    const QStringList types = namesOf(ontology.types);
    const bool isQualified = name.contains('.') && nearNames(name, types).isEmpty();
    return unknownName("type", isQualified ? name.section('.', -1) : name, types).message;
}

QString hintOnColumn(const QString& name, const QString& sql, const Layout& layout, const Ontology& ontology)
{
    constexpr qsizetype mostOwners = 5;
    const QString column = name.section('.', -1);
    const auto relations = relationsByLabel(tokenize(sql, layout.lexicon), layout);
    const QString label = folded(name.section('.', -2, -2));
    std::set<QString> read;
    for (const auto& [each, relation] : relations) {
        if (each == label || !relations.contains(label))
            read.insert(relation->name);
    }
    QStringList fields;
    QStringList owners;
    for (const ObjectType& type : ontology.types) {
        const QStringList own = namesOf(type.columns);
        if (read.contains(type.name))
            fields << own;
        else if (own.contains(column, Qt::CaseInsensitive) && owners.size() < mostOwners)
            owners << inQuotes(type.name);
    }
    // Then the name is right, and the mistake is in where the statement uses it.
    if (fields.isEmpty() || fields.contains(column))
        return {};
    fields.removeDuplicates();
    return unknownName("field", column, fields).message
        + (owners.isEmpty() ? QString() : " There is one in " + owners.join(", ") + '.');
}

QString hintOnLabel(const QString& enumType, const QString& label, const Ontology& ontology)
{
    for (const ObjectType& type : ontology.types) {
        for (const Field& field : type.columns) {
            if (field.type == enumType)
                return unknownName("label", label, field.enumLabels).message;
        }
    }
    return {};
}

/// The operator that follows a column, and the strings after it. Of BETWEEN only the end counts.
std::pair<QString, QStringList> comparisonAfter(Tokens tokens, std::size_t column)
{
    const bool isFolded = isAt(tokens, column + 1, {")"})
        && (isAt(tokens, column - 2, {"lower", "upper"}) || isAt(tokens, column - 4, {"lower", "upper"}));
    std::size_t at = column + (isFolded ? 2 : 1);
    QString op;
    while (isAt(tokens, at, {"=", "<", ">", "!"}))
        op += tokens[at++].text;
    if (op.isEmpty() && isAt(tokens, at, {"in", "like", "ilike", "between"}))
        op = tokens[at++].name;
    const auto pastType = [tokens](std::size_t index) {
        return index + (isAt(tokens, index, {"date", "timestamp"}) ? 1 : 0);
    };
    at = pastType(op == "between" ? pastType(at) + 2 : at);
    if (op.isEmpty() || at >= tokens.size())
        return {};
    QStringList texts;
    for (const Token& token : op == "in" && tokens[at].is("(") ? enclosed(tokens, at) : tokens.subspan(at, 1)) {
        if (token.kind == Token::Kind::String)
            texts << token.text;
        else if (!token.is(","))
            break;
    }
    static const std::map<QString, QString> spellings{
        {"==", "="}, {"in", "="}, {"<>", "!="}, {"between", "<="}, {"ilike", "like"}};
    return {spellings.contains(op) ? spellings.at(op) : op, texts};
}

} // namespace

void suggestNames(Failure& failure, const QString& sql, Session& session)
{
    // In the words of both databases.
    static const QRegularExpression column(R"re((?|no such column: ((?:(?!\. ).)+)\.$)re"
                                           R"re(|has no column named ((?:(?!\. ).)+)\.$)re"
                                           R"re(|column "?([^"]+?)"?(?: of relation "[^"]+")? does not exist))re");
    static const QRegularExpression table(
        R"re((?|no such table: ((?:(?!\. ).)+)\.$|relation "([^"]+)" does not exist))re");
    static const QRegularExpression label(R"re(invalid input value for enum (.+?): "(.*)")re");
    QString& message = failure.error.message;
    if (failure.error.code != ErrorCode::Invalid || message.contains("(hidden)"))
        return;
    QString hint;
    if (const auto unknown = column.match(message); unknown.hasMatch())
        hint = hintOnColumn(unknown.captured(1), sql, session.layout(), ontologyOf(session.layout()));
    else if (const auto missing = table.match(message); missing.hasMatch())
        hint = hintOnTable(missing.captured(1), ontologyOf(session.layout()));
    else if (const auto wrong = label.match(message); wrong.hasMatch())
        hint = hintOnLabel(wrong.captured(1), wrong.captured(2), ontologyOf(session.layout()));
    if (!hint.isEmpty())
        message += ' ' + hint;
}

std::vector<ComparedText> comparedTexts(const QString& sql, const Layout& layout)
{
    constexpr std::size_t most = 20;
    const std::vector<Token> tokens = tokenize(sql, layout.lexicon);
    const auto relations = relationsByLabel(tokens, layout);
    std::vector<ComparedText> found;
    for (std::size_t at = 0; at < tokens.size() && found.size() < most; ++at) {
        const auto [op, texts] = tokens[at].isName() ? comparisonAfter(tokens, at) : std::pair<QString, QStringList>();
        if (texts.isEmpty())
            continue;
        const bool isQualified = at >= 2 && tokens[at - 1].is(".") && relations.contains(tokens[at - 2].name);
        for (const auto& [label, relation] : relations) {
            const Column* column = relation->columnCalled(tokens[at].text);
            if (!column || column->hidden || (isQualified && label != tokens[at - 2].name))
                continue;
            for (const QString& text : texts.mid(0, most))
                found.push_back({relation->name, column->name, op, text});
            break;
        }
    }
    return found;
}

} // namespace belay::relational
