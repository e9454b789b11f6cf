#include "app/sources/postgres/guard.h"

#include "app/sources/postgres/hidden_sql.h"
#include "app/sources/postgres/reach.h"
#include "app/sources/postgres/store_guard.h"
#include "app/sources/relational/exposure.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::postgres {
namespace {

/// A name that resolves to nothing is a common table expression, or an error that the server words best.
void checkRelation(const Mention& mention, const Schema& schema, Author author)
{
    const Table* table = mention.table;
    const bool isOutside = table ? !table->isListed
            || (author == Author::Agent && table->isView && std::ranges::all_of(table->columns, &Column::hidden))
                                 : schema.oids.contains(mention.name) || mention.name.first.startsWith("pg_");
    if (isOutside)
        fail(ErrorCode::Refused, outsideOntology);
}

/// Why an agent may not call the function; null if it may. One of the database's own is judged by its code, since few
/// people declare that theirs only reads.
const char* objectionTo(const QString& name, const Function& function, const Schema& schema)
{
    if (name == "nextval")
        return "it uses up ids. Leave the column out, or write DEFAULT";
    if (function.isBarred)
        return "it can act or read outside the statement";
    Reach reach(schema);
    reach.addCall(name);
    const auto acts = [&schema](const QString& callee) {
        static const QRegularExpression onlyLooks(R"(\A(current_setting\z|txid_|pg_(?!notify|read_|ls_)))");
        const auto known = schema.functions.find(callee);
        return known != schema.functions.end() && known->second.isBarred && !callee.contains(onlyLooks);
    };
    const auto isUnknowable = [&function](const Routine* routine) {
        return (function.takesText && runsText(routine->code)) || mentions(routine->code, receiptsTable)
            || (routine->isOpaque && routine->isVolatile && !routine->code.empty());
    };
    if (!reach.writes.empty() || !reach.sequences.empty() || reach.changesSchema)
        return "it writes. Write its statements out, or declare an action in belay.json that calls it";
    if (!reach.wayOut.isEmpty() || std::ranges::any_of(reach.calls, acts)
        || std::ranges::any_of(reach.routines, isUnknowable))
        return "it can act or read outside the statement";
    return reach.readsHidden ? "it may read a hidden column" : nullptr;
}

void checkMentions(Statement& statement, const Schema& schema)
{
    if (statement.author == Author::Belay)
        return;
    for (const Mention& read : statement.reads)
        checkRelation(read, schema, statement.author);
    for (const Target& target : statement.targets)
        checkRelation(target, schema, statement.author);
    for (const QString& name : statement.calls) {
        if (schema.holdsStore && readsWhatItIsTold(name))
            fail(ErrorCode::Refused,
                 QString("The function %1() is not allowed, because it could read Belay's store.").arg(name));
    }
    if (statement.author != Author::Agent)
        return;
    for (const QString& name : statement.calls) {
        const auto known = schema.functions.find(name);
        if (const char* objection =
                known == schema.functions.end() ? nullptr : objectionTo(name, known->second, schema))
            fail(ErrorCode::Refused, QString("The function %1() is not allowed, because %2.").arg(name, objection));
    }
    keepFromHiddenColumns(statement, schema);
}

} // namespace

Statement guardedQuery(const Schema& schema, const QString& sql, Author author)
{
    Statement query(sql, schema, author);
    if (!query.tree.contains("SelectStmt") || !query.targets.empty() || query.makesTable
        || (query.locks && author == Author::Agent))
        fail(ErrorCode::Refused, onlyReads);
    checkMentions(query, schema);
    return query;
}

Statement guardedEffect(const Schema& schema, const QString& sql, Author author)
{
    Statement effect(sql, schema, author);
    const bool isQuery = effect.tree.contains("SelectStmt");
    const bool callsRoutine = effect.tree.contains("CallStmt")
        || (isQuery && effect.targets.empty() && std::ranges::any_of(effect.calls, [&schema](const QString& name) {
                                  return !schema.routinesCalled(folded(name)).empty();
                              }));
    if (callsRoutine && author == Author::Agent) {
        fail(ErrorCode::Refused,
             "Only an action that belay.json declares may call a procedure, or a function that writes. Write its "
             "INSERT, UPDATE and DELETE statements out.");
    }
    const bool writes =
        !effect.targets.empty() && (isQuery || effect.isPlainWrite() || effect.tree.contains("MergeStmt"));
    if (effect.makesTable || !(writes || callsRoutine))
        fail(ErrorCode::Refused, onlyWrites);
    checkMentions(effect, schema);
    for (const Target& target : effect.targets) {
        if (!target.table)
            fail(ErrorCode::Invalid, QString("There is no such table: %1.").arg(target.name.second));
        requireRights(*target.table, target.op, schema);
    }
    return effect;
}

} // namespace belay::postgres
