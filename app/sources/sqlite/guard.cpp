#include "app/sources/sqlite/guard.h"

#include "app/sources/relational/hiding.h"
#include "app/sources/sqlite/hiding.h"
#include "app/sources/sqlite/time_functions.h"
#include "app/sources/sqlite/unparsed.h"

#include <QScopeGuard>

#include <algorithm>

namespace belay::sqlite {
namespace {

/// These act outside the transaction, or read tables by a name that is only known when they run.
bool isBarredFunction(const QString& name)
{
    return QStringList{"load_extension", "fts3_tokenizer", "fts5", "optimize", "rtreecheck", "sqlite_log"}.contains(
        folded(name));
}

/// With each quoted name in the quotes that SQLite never takes for a string.
QString withStrictNames(const QString& sql)
{
    QString strict;
    qsizetype copied = 0;
    for (const Token& token : tokensOf(sql)) {
        if (token.kind != Token::Kind::QuotedName)
            continue;
        strict += sql.mid(copied, token.start - copied) + ' ' + quoted(token.text) + ' ';
        copied = token.end;
    }
    return strict + sql.mid(copied);
}

const Table& tableOf(const Write& write)
{
    return static_cast<const Table&>(*write.table);
}

void refuseUnknownDefaults(const std::vector<Write>& writes)
{
    for (const Write& write : writes) {
        for (const auto& [column, call] : tableOf(write).unknownDefaults) {
            if (write.op != RowOperation::Insert || write.values.contains(column))
                continue;
            const QString owner = tableOf(write).hides(column) ? "a hidden column of " + write.table->name
                                                               : write.table->name + '.' + column;
            fail(ErrorCode::Refused, wouldGiveNull("The default of " + owner, call) + " Or give the column a value.");
        }
    }
}

Tokens returningListOf(Tokens statement)
{
    return between(statement, findWord(statement, {"returning"}) + 1, statement.size());
}

} // namespace

bool Guarded::step()
{
    try {
        return statement.step();
    } catch (Failure& failure) {
        // Functions quote their arguments when they fail. From 3.47 on, RAISE can do so too.
        const bool mayQuote = primaryStatus(failure) == SQLITE_ERROR
            || (failure.status == SQLITE_CONSTRAINT_TRIGGER && sqlite3_libversion_number() >= 3'047'000);
        if (nearHidden && mayQuote)
            failure.error.message = "The statement failed. SQLite's reason is withheld: it may quote a hidden value.";
        throw;
    }
}

Guard::Guard(Database& database, const Schema& schema, Author author, qint64 sequenceRoot,
             std::set<QString> hiddenParameters)
    : m_database(database),
      m_schema(schema),
      m_author(author),
      m_inspector(database, schema, sequenceRoot),
      m_hiddenParameters(std::move(hiddenParameters))
{
    const auto callback = [](void* self, int action, const char* first, const char* second, const char* /*schema*/,
                             const char* context) {
        return static_cast<Guard*>(self)->authorize(action, first, second, context);
    };
    sqlite3_set_authorizer(database.handle(), callback, this);
}

Guard::~Guard()
{
    sqlite3_set_authorizer(m_database.handle(), nullptr, nullptr);
}

int Guard::authorize(int action, const char* first, const char* second, const char* context)
{
    const bool writes = action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE;
    const bool onTable = writes || action == SQLITE_READ;
    if (onTable && folded(first) == receiptsTable)
        return deny(outsideOntology);
    // At other times the SQL is Belay's own, or that of a virtual table at work.
    if (!m_compiling)
        return SQLITE_OK;
    if (context)
        m_contexts.insert(folded(exactText(context)));
    for (const char* name : {onTable ? first : nullptr, context}) {
        const auto object = name ? m_schema.unparsed.find(folded(exactText(name))) : m_schema.unparsed.end();
        if (object != m_schema.unparsed.end())
            return deny(cannotParse(object->second) + '.');
    }

    const bool isQuery = m_compiling == Purpose::Query;
    if (action == SQLITE_FUNCTION && isBarredFunction(second))
        return deny(QString("The function %1() is not allowed, because it acts outside the statement.").arg(second));
    if (action == SQLITE_FUNCTION || action == SQLITE_SELECT || action == SQLITE_RECURSIVE)
        return SQLITE_OK;
    // After a rollback to a savepoint, a virtual table may connect again, with SQL of its own.
    if (!onTable && m_compiling == Purpose::OwnEffect)
        return SQLITE_OK;
    if (!onTable)
        return deny(isQuery ? onlyReads : onlyWrites);
    m_accesses.push_back({action, exactText(first), exactText(second), exactText(context)});
    return SQLITE_OK;
}

int Guard::deny(const QString& reason)
{
    m_database.stop({{ErrorCode::Refused, reason}});
    return SQLITE_DENY;
}

/// Runs `compile` under the authorizer's rules, and leaves what it heard in `m_accesses` and `m_contexts`.
template<class Compile>
auto Guard::listening(Purpose purpose, Compile compile)
{
    m_accesses.clear();
    m_contexts.clear();
    m_compiling = purpose;
    const auto end = qScopeGuard([this] { m_compiling.reset(); });
    return compile();
}

Statement Guard::compile(const QString& sql, Purpose purpose)
{
    if (sql.contains(QChar::Null))
        fail(ErrorCode::Invalid, "The SQL holds a NUL character. Write it as char(0).");
    QString rest;
    Statement statement = listening(purpose, [&] { return m_database.prepare(sql, &rest); });
    if (!statement.handle())
        fail(ErrorCode::Invalid, "The SQL is empty.");
    const std::vector<Token> more = tokensOf(rest);
    if (!std::all_of(more.begin(), more.end(), [](const Token& token) { return token.is(";"); }))
        fail(ErrorCode::Refused, severalStatements);

    const bool isQuery = purpose == Purpose::Query;
    const bool onlyReadsRows = sqlite3_stmt_readonly(statement.handle()) != 0;
    if (sqlite3_stmt_isexplain(statement.handle()) != 0 || onlyReadsRows != isQuery
        || (isQuery && statement.columnCount() == 0))
        fail(ErrorCode::Refused, isQuery ? onlyReads : onlyWrites);
    return statement;
}

Guard::Footprint Guard::footprintOf(const QString& sql, const Table* target)
{
    const auto setSideEffects = [this](bool triggers, bool foreignKeys) {
        sqlite3_db_config(m_database.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, triggers ? 1 : 0, nullptr);
        sqlite3_db_config(m_database.handle(), SQLITE_DBCONFIG_ENABLE_FKEY, foreignKeys ? 1 : 0, nullptr);
    };
    // Without its triggers a view cannot be written to at all.
    if (target)
        setSideEffects(target->isView, false);
    const auto restore = qScopeGuard([&] { setSideEffects(true, true); });

    Footprint footprint{listening(target ? Purpose::Effect : Purpose::Query, [&] {
        return m_inspector.inspect(withStrictNames(sql), Inspector::Scope::Statement);
    })};
    if (footprint.reach.leavesOntology)
        fail(ErrorCode::Refused, whyOutOfReach(m_accesses));
    for (const Access& access : m_accesses) {
        const Table* table = m_schema.find(access.table);
        const Column* column = table ? table->columnFor(access.column) : nullptr;
        // A view names all of its columns, needed or not. There the program decides, except for the target's row.
        if (!column || (!access.context.isEmpty() && table != target))
            continue;
        if (access.action == SQLITE_UPDATE && m_author == Author::Agent && column->hidden)
            refuseHidden(table->name);
        if (access.action != SQLITE_READ)
            continue;
        footprint.named.emplace(table, column->name);
        if (column->hidden)
            footprint.reach.hiddenIn = table;
    }

    if (m_author == Author::Agent && footprint.reach.hiddenIn)
        refuseHidden(footprint.reach.hiddenIn->name);
    if (m_author == Author::Agent && footprint.reach.hiddenOrderIn) {
        fail(ErrorCode::Refused,
             QString("The statement would read \"%1\" in the order of a hidden column. Add ORDER BY with its key.")
                 .arg(footprint.reach.hiddenOrderIn->name));
    }
    return footprint;
}

Guarded Guard::query(const QString& sql, const Json& values)
{
    try {
        return queryAsWritten(sql, values);
    } catch (const Failure& refusal) {
        const bool mayBeStar = refusal.error.code == ErrorCode::Refused && m_author == Author::Agent;
        const QString narrowed = mayBeStar ? withoutHiddenColumnsInStars(sql, m_schema) : QString();
        try {
            if (!narrowed.isEmpty())
                return queryAsWritten(narrowed, values);
        } catch (const Failure& failure) {
            if (primaryStatus(failure) != SQLITE_ERROR)
                throw;
        }
        throw;
    }
}

Guarded Guard::queryAsWritten(const QString& sql, const Json& values)
{
    Guarded query{compile(sql, Purpose::Query)};
    refuseUnknownTimes(tokensOf(sql), values);
    query.nearHidden = footprintOf(sql, nullptr).reach.usesHidden() || !m_hiddenParameters.empty();
    query.statement.bindNames(values);
    return query;
}

const Table& Guard::targetOf(const std::vector<Access>& accesses) const
{
    const Table* target = nullptr;
    for (const Access& access : accesses) {
        if (access.action == SQLITE_READ)
            continue;
        const Table* table = m_schema.find(access.table);
        if (!table)
            fail(ErrorCode::Refused, outsideOntology);
        // A trigger may keep a full-text index up to date: see Capture.
        if (table->isVirtual && !(target && table->isFullText)) {
            fail(ErrorCode::Refused,
                 QString("The statement writes to the virtual table \"%1\", whose changes cannot be captured in full.")
                     .arg(table->name));
        }
        // For any other table, Capture sees whether a row is really written.
        if ((!target || table->isView) && !table->obstacle.isEmpty())
            fail(ErrorCode::Refused, table->obstacle);
        target = target ? target : table;
    }
    if (!target)
        fail(ErrorCode::Refused, onlyWrites);
    return *target;
}

/// An index that SQLite could parse only in part is outside the ontology too.
QString Guard::whyOutOfReach(const std::vector<Access>& accesses) const
{
    for (const Access& access : accesses) {
        if (const Table* table = m_schema.find(access.table); table && !table->obstacle.isEmpty())
            return table->obstacle;
    }
    return outsideOntology;
}

std::vector<Write> Guard::writesOfTriggers() const
{
    std::vector<Write> writes;
    for (const QString& context : m_contexts) {
        if (const auto unknown = m_schema.unknownTimes.find(context); unknown != m_schema.unknownTimes.end())
            fail(ErrorCode::Refused, unknown->second);
        if (const auto trigger = m_schema.triggers.find(context); trigger != m_schema.triggers.end())
            std::ranges::move(writesIn(trigger->second->code, m_schema.layout), std::back_inserter(writes));
    }
    refuseUnknownDefaults(writes);
    return writes;
}

void Guard::refuseUnknownTimes(Tokens statement, const Json& values) const
{
    if (const QString call = unknownTimeCall(m_database, statement, values); !call.isEmpty())
        fail(ErrorCode::Invalid, wouldGiveNull("The statement", call));
}

Guarded Guard::ownEffect(const QString& sql)
{
    Guarded effect{listening(Purpose::OwnEffect, [&] { return m_database.prepare(sql); })};
    effect.nearHidden = std::ranges::any_of(m_accesses, [this](const Access& access) {
        const Table* table = m_schema.find(access.table);
        return table && table->hidesAny();
    });
    std::ignore = writesOfTriggers();
    return effect;
}

Guarded Guard::effect(const QString& sql, const Json& values)
{
    Guarded effect{compile(sql, Purpose::Effect), !m_copies.empty() || !m_hiddenParameters.empty()};
    const std::vector<Access> accesses = m_accesses;
    effect.target = &targetOf(accesses);
    const std::vector<Write> fired = writesOfTriggers();
    const std::vector<Token> tokens = tokensOf(sql);
    const std::vector<Write> own = writesIn(tokens, m_schema.layout);
    refuseUnknownDefaults(own);
    refuseUnknownTimes(tokens, values);

    const Footprint footprint = footprintOf(sql, effect.target);
    const Reach withTriggers = m_inspector.inspect(sql, Inspector::Scope::WithTriggers);
    if (withTriggers.leavesOntology)
        fail(ErrorCode::Refused, whyOutOfReach(accesses));

    const bool carries = footprint.reach.usesHidden() || usesAny(tokens, m_hiddenParameters)
        || (m_author != Author::Agent && !m_copies.empty());
    bool triggersCarry = carries || withTriggers.usesHidden() || effect.nearHidden;
    for (const Access& access : accesses) {
        const Table* table = m_schema.find(access.table);
        if (table && access.action == SQLITE_READ) {
            triggersCarry = triggersCarry || table->hides(access.column);
        } else if (table) {
            effect.tables.insert(table);
            effect.nearHidden = effect.nearHidden || table->hidesAny();
        }
    }
    effect.nearHidden = effect.nearHidden || triggersCarry;
    noteCopies(own, carries);
    noteCopies(fired, triggersCarry);

    const bool givesHidden = returnsHidden(tokens, *effect.target);
    if (m_author == Author::Agent && givesHidden) {
        fail(ErrorCode::Refused,
             "The table has hidden columns, so RETURNING may name only the others, without * or a subquery.");
    }
    if (m_author == Author::Agent)
        checkAgentEffect(own, footprint);
    for (const Tokens item : givesHidden || carries ? split(returningListOf(tokens), {","}) : std::vector<Tokens>()) {
        if (isAt(item, item.size() - 2, {"as"}))
            m_hiddenParameters.insert(item.back().text);
    }
    effect.statement.bindNames(values);
    return effect;
}

/// RETURNING takes the row from registers, where the Inspector does not see it.
bool Guard::returnsHidden(Tokens statement, const Table& target) const
{
    const auto isSecret = [&](const Column& column) {
        return column.hidden || m_copies.contains({&target, column.name});
    };
    const Tokens list = returningListOf(statement);
    for (std::size_t at = 0; at < list.size() && std::ranges::any_of(target.columns, isSecret); ++at) {
        const Column* column = isAt(list, at - 1, {"as"}) ? nullptr : target.columnFor(list[at].text);
        if ((column && isSecret(*column)) || list[at].is("select") || isStar(list, at) || isAt(list, 0, {"*"}))
            return true;
    }
    return false;
}

void Guard::noteCopies(const std::vector<Write>& writes, bool readsHidden)
{
    const auto hasHiddenParameter = [this](Tokens value) { return usesAny(value, m_hiddenParameters); };
    ColumnNames copies;
    for (const Write& write : writes) {
        for (const auto& [name, values] : write.values) {
            const Column* column = tableOf(write).columnFor(name);
            const bool isFed = isFedFromData(write, name);
            if (column && ((readsHidden && isFed) || std::ranges::any_of(values, hasHiddenParameter)))
                copies.emplace(write.table, column->name);
        }
    }
    if (!copies.empty())
        m_copies.merge(withDependents(m_schema.layout, std::move(copies)));
    std::erase_if(m_copies, [](const auto& copy) { return copy.first->column(copy.second)->hidden; });
}

void Guard::checkAgentEffect(const std::vector<Write>& writes, const Footprint& footprint) const
{
    // The authorizer does not hear of an INSERT's columns.
    for (const Write& write : writes) {
        for (const auto& value : write.values) {
            const Column* column = tableOf(write).columnFor(value.first);
            if (column && column->hidden)
                refuseHidden(write.table->name);
            if (column)
                refuseProbe(*write.table, column->name, write.op);
        }
    }
    for (const auto& copy : m_copies) {
        if (footprint.reach.tablesConsulted.contains(copy.first) || footprint.named.contains(copy)) {
            fail(ErrorCode::Refused,
                 QString("The statement reads \"%1\", into which a trigger of this change may copy a hidden value. "
                         "Give the values themselves, or propose the statements one at a time.")
                     .arg(copy.first->name));
        }
    }
}

} // namespace belay::sqlite
