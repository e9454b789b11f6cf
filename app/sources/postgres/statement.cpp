#include "app/sources/postgres/statement.h"

#include "app/sources/postgres/syntax.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr qsizetype mostParameters = 65'535;

/// The colon in `list[1:n]` starts no parameter.
bool endsSlice(Tokens tokens, std::size_t at, const std::vector<bool>& inBrackets)
{
    if (inBrackets.empty() || !inBrackets.back())
        return false;
    return tokens[at - 1].kind == Token::Kind::Symbol
        ? isAt(tokens, at - 1, {")", "]"})
        : !isAt(tokens, at - 1, {"case", "when", "then", "else", "and", "or", "not", "like", "between", "zone"});
}

/// Each use of a parameter gets a number of its own, and so takes the type that suits its place, as a literal does. A
/// type's name in quotes, as in "sales.orders", becomes its table's.
QString withNumberedParameters(const QString& sql, const Schema& schema, QStringList& parameters)
{
    const std::vector<Token> tokens = tokenize(sql, Lexicon::Postgres);
    const auto isWord = [](const Token& token) { return !token.is(";"); };
    const auto last = std::find_if(tokens.rbegin(), tokens.rend(), isWord).base();
    const auto first = std::find_if(tokens.begin(), last, isWord);
    const Tokens statement(first, last);
    if (statement.empty())
        fail(ErrorCode::Invalid, "The SQL is empty.");
    QString text;
    qsizetype copied = statement.front().start;
    const auto replace = [&](const Token& token, const QString& with) {
        text += sql.mid(copied, token.start - copied) + with;
        copied = token.end;
    };
    std::vector<bool> inBrackets;
    for (std::size_t at = 0; at < statement.size(); ++at) {
        const Token& token = statement[at];
        if (isAt(statement, at, {"(", "["})) {
            inBrackets.push_back(token.is("["));
        } else if (isAt(statement, at, {")", "]"}) && !inBrackets.empty()) {
            inBrackets.pop_back();
        } else if (token.kind == Token::Kind::Parameter && token.text.startsWith('$')) {
            fail(ErrorCode::Invalid, onlyNamedParameters);
        } else if (token.kind == Token::Kind::Parameter && !endsSlice(statement, at, inBrackets)) {
            parameters << token.text.mid(1);
            replace(token, QString(" $%1").arg(parameters.size()));
        } else if (token.kind == Token::Kind::QuotedName && !isAt(statement, at - 1, {".", "as"})) {
            if (const Table* table = schema.named(token.text); table && table->name != table->ownName)
                replace(token, table->sql());
        }
    }
    if (parameters.size() > mostParameters)
        fail(ErrorCode::LimitExceeded, "The statement has more than the limit of 65,535 values. Split it.");
    return text + sql.mid(copied, statement.back().end - copied);
}

Mention mentionAt(const Json& node, const Schema& schema)
{
    const Schema::Name name{stringIn(member(node, "schemaname")), stringIn(member(node, "relname"))};
    return {name, schema.find(name), stringIn(memberAt(node, {"alias", "aliasname"})), node.value("location", 0)};
}

QStringList columnsGiven(const Json& list)
{
    QStringList columns;
    for (const Json& item : list)
        columns << stringIn(memberAt(item, {"ResTarget", "name"}));
    return columns;
}

} // namespace

Statement::Statement(const QString& text, const Schema& schema, Author writtenBy) : author(writtenBy)
{
    if (text.contains(QChar::Null))
        fail(ErrorCode::Invalid, "The SQL holds a NUL character, which PostgreSQL cannot take.");
    rewrite(withNumberedParameters(text, schema, m_parameters), schema);
}

void Statement::rewrite(const QString& text, const Schema& schema)
{
    sql = text;
    tokens = tokenize(sql, Lexicon::Postgres);
    tree = parseStatement(sql, tokens);
    m_locations.clear();
    qsizetype start = 0;
    qsizetype bytes = 0;
    const bool isAscii = sql.toUtf8().size() == sql.size();
    for (const Token& token : tokens) {
        const QStringView passed = QStringView(sql).mid(start, token.start - start);
        bytes += isAscii ? passed.size() : passed.toUtf8().size();
        start = token.start;
        m_locations.push_back(bytes);
    }
    takeStock(schema);
}

std::size_t Statement::tokenAt(qsizetype location) const
{
    const auto found = std::ranges::lower_bound(m_locations, location);
    if (found == m_locations.end() || *found != location)
        fail(ErrorCode::Invalid, "Belay cannot tell where a string or a name ends. Write each in one plain piece.");
    return found - m_locations.begin();
}

QString Statement::textOf(Tokens part) const
{
    return part.empty() ? QString() : sql.mid(part.front().start, part.back().end - part.front().start);
}

void Statement::takeStock(const Schema& schema)
{
    reads.clear();
    targets.clear();
    walk(tree, [&](const std::string& key, const Json& node) {
        if (key == "RangeVar")
            reads.push_back(mentionAt(node, schema));
        else if (key == "InsertStmt" || key == "UpdateStmt" || key == "DeleteStmt" || key == "MergeStmt")
            addTargets(key, node, schema);
        else
            addCalls(key, node, schema);
        makesTable = makesTable || key == "intoClause";
        locks = locks || key == "lockingClause";
        return key != "lockingClause";
    });
}

void Statement::addTargets(const std::string& kind, const Json& node, const Schema& schema)
{
    const Mention relation = mentionAt(member(node, "relation"), schema);
    const auto addUpdate = [&](const Json& clause) {
        targets.push_back({relation, RowOperation::Update, columnsGiven(member(clause, "targetList"))});
    };
    const auto addInsert = [&](const Json& list, const Json& values) {
        const bool fillsInOrder = list.empty() && !values.empty() && relation.table;
        targets.push_back(
            {relation, RowOperation::Insert, fillsInOrder ? relation.table->columnNames() : columnsGiven(list)});
    };
    if (kind == "InsertStmt")
        addInsert(member(node, "cols"), member(node, "selectStmt"));
    if (const Json& upsert = member(node, "onConflictClause"); upsert.contains("targetList"))
        addUpdate(upsert);
    if (kind == "UpdateStmt")
        addUpdate(node);
    if (kind == "DeleteStmt")
        targets.push_back({relation, RowOperation::Delete});
    for (const Json& branch : member(node, "mergeWhenClauses")) {
        const Json& clause = branch.front();
        if (const Json& verb = member(clause, "commandType"); verb == "CMD_INSERT")
            addInsert(member(clause, "targetList"), member(clause, "values"));
        else if (verb == "CMD_DELETE")
            targets.push_back({relation, RowOperation::Delete});
        else
            addUpdate(clause);
    }
}

void Statement::addCalls(const std::string& key, const Json& node, const Schema& schema)
{
    // In `:note IS NULL` or `concat(:note)` any type would do.
    static const QRegularExpression takesAnyType("^(concat(_ws)?|format|jsonb?_build_(array|object)|num_(non)?nulls|"
                                                 "to_jsonb?)$");
    const auto leaveUntyped = [this](const Json& argument) {
        if (const Json& number = memberAt(argument, {"ParamRef", "number"}); number.is_number())
            m_untyped.insert(number.get<std::size_t>() - 1);
    };
    if (key == "NullTest")
        leaveUntyped(member(node, "arg"));
    if (key == "FuncCall" || key == "funccall") {
        const QString name = namePartsOf(member(node, "funcname")).last();
        calls.insert(name);
        if (name.contains(takesAnyType))
            std::ranges::for_each(member(node, "args"), leaveUntyped);
    }
    if (key != "indirection" && key != "ColumnRef")
        return;
    for (const QString& field : key == "indirection" ? namePartsOf(node) : namePartsOf(node["fields"]).mid(1)) {
        if (const auto found = schema.functions.find(field);
            found != schema.functions.end() && found->second.takesOneValue)
            calls.insert(field);
    }
}

Command Statement::bind(const QString& text, const Json& values) const
{
    Command command{text};
    for (const QString& name : m_parameters) {
        if (!values.contains(name.toStdString()))
            refuseUnknownParameter(name);
        const Json& cell = values.at(name.toStdString());
        if (const Json& known = member(cell, "type"); known.is_number()) {
            command.types.push_back(known.get<Oid>());
            command.cells.push_back(member(cell, "cell"));
            continue;
        }
        // A value that takes its column's own type matches it exactly: as a numeric, 9.8 equals no real.
        const Oid type = author == Author::Belay ? types::inferred : literalType(cell);
        command.types.push_back(type == types::inferred && m_untyped.contains(command.cells.size()) ? types::text
                                                                                                    : type);
        command.cells.push_back(cell);
    }
    return command;
}

std::set<QString> Statement::numbersOf(const std::set<QString>& names) const
{
    std::set<QString> numbers;
    for (qsizetype index = 0; index < m_parameters.size(); ++index) {
        if (names.contains(m_parameters[index]))
            numbers.insert(QString::number(index + 1));
    }
    return numbers;
}

bool Statement::isPlainWrite() const
{
    return tree.contains("InsertStmt") || tree.contains("UpdateStmt") || tree.contains("DeleteStmt");
}

} // namespace belay::postgres
