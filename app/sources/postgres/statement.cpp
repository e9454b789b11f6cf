#include "app/sources/postgres/statement.h"

#include "app/sources/postgres/syntax.h"

#include <QRegularExpression>

namespace belay::postgres {
namespace {

constexpr std::size_t mostParameters = 65'535;

template<class T>
T orFail(Result<T> result)
{
    if (!result)
        throw Failure{result.error()};
    return *std::move(result);
}

/// Whether the token starts a `:name`, as the colon in `list[1:n]` does not.
bool startsParameter(Tokens tokens, std::size_t at)
{
    if (!tokens[at].is(":") || at == 0 || at + 1 == tokens.size())
        return false;
    const Token& before = tokens[at - 1];
    const Token& name = tokens[at + 1];
    const bool followsValue = before.kind == Token::Kind::Name || before.kind == Token::Kind::QuotedName
        || before.kind == Token::Kind::Constant || before.is(")") || before.is("]");
    return !followsValue && name.start == tokens[at].end
        && (name.kind == Token::Kind::Name || name.kind == Token::Kind::Keyword);
}

/// Each use of a parameter gets a number of its own, and so takes the type that suits its place, as a literal does.
Command commandFor(const QByteArray& sql, Tokens tokens, const Json& values, const Schema& schema)
{
    Command command;
    QByteArray text;
    qsizetype copied = 0;
    const auto replace = [&](qsizetype start, qsizetype end, const QString& with) {
        text += sql.mid(copied, start - copied) + with.toUtf8();
        copied = end;
    };
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.kind == Token::Kind::Parameter)
            fail(ErrorCode::Invalid, onlyNamedParameters);
        if (startsParameter(tokens, at)) {
            const QByteArray name = sql.mid(token.end, tokens[at + 1].end - token.end);
            if (!values.contains(name.constData()))
                refuseUnknownParameter(QString::fromUtf8(name));
            command.cells.push_back(values.at(name.constData()));
            replace(token.start, tokens[at + 1].end, QString(" $%1").arg(command.cells.size()));
        } else if (token.is(";")) {
            replace(token.start, token.end, " ");
        } else if (token.kind == Token::Kind::QuotedName && token.text.contains('.') && at > 0
                   && !tokens[at - 1].is(".") && !tokens[at - 1].is("as")) {
            if (const Table* table = schema.named(token.text); table && table->name != table->ownName)
                replace(token.start, token.end, table->sql());
        }
    }
    if (command.cells.size() > mostParameters)
        fail(ErrorCode::LimitExceeded, "The statement has more than the limit of 65,535 values. Split it.");
    command.sql = QString::fromUtf8(text + sql.mid(copied));
    return command;
}

void requireOneStatement(Tokens tokens)
{
    int statements = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at)
        statements += !tokens[at].is(";") && (at == 0 || tokens[at - 1].is(";")) ? 1 : 0;
    if (statements == 0)
        fail(ErrorCode::Invalid, "The SQL is empty.");
    if (statements > 1)
        fail(ErrorCode::Refused, severalStatements);
}

/// In `:note IS NULL` or `concat(:note)` any type would do, so PostgreSQL infers none.
void typeWhatCannotBeInferred(Statement& statement)
{
    static const QRegularExpression takesAnyType("^(concat(_ws)?|format|jsonb?_build_(array|object)|num_(non)?nulls|"
                                                 "to_jsonb?)$");
    const auto makeText = [&statement](const Json& node) {
        const Json& number = memberAt(node, {"ParamRef", "number"});
        Oid* type = number.is_number() ? &statement.command.types.at(number.get<std::size_t>() - 1) : nullptr;
        if (type && *type == types::inferred)
            *type = types::text;
    };
    walk(statement.tree, [&](const std::string& key, const Json& node) {
        if (key == "NullTest")
            makeText(member(node, "arg"));
        if (key == "FuncCall" && namePartsOf(member(node, "funcname")).last().contains(takesAnyType)) {
            for (const Json& argument : member(node, "args"))
                makeText(argument);
        }
        return true;
    });
}

} // namespace

std::optional<RowOperation> Statement::operation() const
{
    if (tree.contains("InsertStmt"))
        return RowOperation::Insert;
    if (tree.contains("UpdateStmt"))
        return RowOperation::Update;
    return tree.contains("DeleteStmt") ? std::optional(RowOperation::Delete) : std::nullopt;
}

Statement readStatement(const QString& sql, const Json& values, const Schema& schema, Author author)
{
    if (sql.contains(QChar::Null))
        fail(ErrorCode::Invalid, "The SQL holds a NUL character, which PostgreSQL cannot take.");
    const QByteArray text = sql.mid(sql.startsWith(QChar::ByteOrderMark) ? 1 : 0).toUtf8();
    const std::vector<Token> tokens = orFail(tokenize(text));
    requireOneStatement(tokens);

    Statement statement{commandFor(text, tokens, values, schema)};
    statement.tree = std::move(orFail(parseStatements(statement.command.sql.toUtf8())).at(0));
    // A value that takes its column's own type matches it exactly: as a numeric, 9.8 equals no real.
    for (const Json& cell : statement.command.cells)
        statement.command.types.push_back(author == Author::Belay ? types::inferred : literalType(cell));
    typeWhatCannotBeInferred(statement);
    return statement;
}

const Table* tableAt(const Json& relation, const Schema& schema)
{
    return schema.find(stringIn(member(relation, "schemaname")), stringIn(member(relation, "relname")));
}

} // namespace belay::postgres
