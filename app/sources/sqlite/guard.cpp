#include "app/sources/sqlite/guard.h"

#include "app/sources/sqlite/hiding.h"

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

[[noreturn]] void refuseHidden(const Table& table)
{
    fail(ErrorCode::Refused,
         QString("The statement uses a hidden column of \"%1\". Name the columns that you need, from those in the "
                 "ontology, instead of using * or a NATURAL join or leaving out an INSERT's column list.")
             .arg(table.name));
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

Guard::Guard(Database& database, const Schema& schema, Author author)
    : m_database(database), m_schema(schema), m_author(author), m_inspector(database, schema)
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

    const bool isQuery = m_compiling == Purpose::Query;
    if (action == SQLITE_FUNCTION && isBarredFunction(second))
        return deny(QString("The function %1() is not allowed, because it acts outside the statement.").arg(second));
    if (action == SQLITE_FUNCTION || action == SQLITE_SELECT || action == SQLITE_RECURSIVE)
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

/// Runs `compile` under the authorizer's rules, and leaves what it heard in `m_accesses`.
template<class Compile>
auto Guard::listening(Purpose purpose, Compile compile)
{
    m_accesses.clear();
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
    const std::vector<Token> more = tokenize(rest);
    if (!std::all_of(more.begin(), more.end(), [](const Token& token) { return token.is(";"); }))
        fail(ErrorCode::Refused, severalStatements);

    const bool isQuery = purpose == Purpose::Query;
    const bool onlyReadsRows = sqlite3_stmt_readonly(statement.handle()) != 0;
    if (sqlite3_stmt_isexplain(statement.handle()) != 0 || onlyReadsRows != isQuery
        || (isQuery && statement.columnCount() == 0))
        fail(ErrorCode::Refused, isQuery ? onlyReads : onlyWrites);
    return statement;
}

std::pair<const Table*, int> Guard::columnOf(const Access& access) const
{
    const Table* table = m_schema.find(access.table);
    if (!table)
        return {nullptr, -1};
    const int column = table->indexOf(access.column);
    return {table, column < 0 && access.column == "ROWID" ? table->rowidIndex() : column};
}

Guard::Footprint Guard::footprintOf(const QString& sql, const Table* target)
{
    const auto setSideEffects = [this](bool triggers, bool foreignKeys) {
        sqlite3_db_config(m_database.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, triggers ? 1 : 0, nullptr);
        sqlite3_db_config(m_database.handle(), SQLITE_DBCONFIG_ENABLE_FKEY, foreignKeys ? 1 : 0, nullptr);
    };
    // Without its triggers a view cannot be written to at all.
    if (target)
        setSideEffects(target->kind == Table::Kind::View, false);
    const auto restore = qScopeGuard([&] { setSideEffects(true, true); });

    Footprint footprint{listening(target ? Purpose::Effect : Purpose::Query, [&] {
        return m_inspector.inspect(withStrictNames(sql), Inspector::Scope::Statement);
    })};
    if (footprint.reach.leavesOntology)
        fail(ErrorCode::Refused, outsideOntology);
    for (const Access& access : m_accesses) {
        const auto [table, column] = columnOf(access);
        // A view names all of its columns, needed or not. There the program decides, except for the target's row.
        if (!table || access.action != SQLITE_READ || (!access.context.isEmpty() && table != target))
            continue;
        footprint.named.emplace(table, column);
        if (table->hides(column))
            footprint.reach.hiddenIn = table;
    }

    if (m_author == Author::Agent && footprint.reach.hiddenIn)
        refuseHidden(*footprint.reach.hiddenIn);
    if (m_author == Author::Agent && footprint.reach.hiddenOrderIn) {
        fail(ErrorCode::Refused,
             QString("The statement would read \"%1\" in the order of a hidden column. Add ORDER BY with its key.")
                 .arg(footprint.reach.hiddenOrderIn->name));
    }
    return footprint;
}

Guarded Guard::query(const QString& sql, const Json& values)
{
    Guarded query{compile(sql, Purpose::Query)};
    query.nearHidden = footprintOf(sql, nullptr).reach.usesHidden();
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
        if (table->kind == Table::Kind::Virtual && !(target && table->isFullText)) {
            fail(ErrorCode::Refused,
                 QString("The statement writes to the virtual table \"%1\", whose changes cannot be captured in full.")
                     .arg(table->name));
        }
        target = target ? target : table;
    }
    if (!target)
        fail(ErrorCode::Refused, onlyWrites);
    return *target;
}

Guarded Guard::effect(const QString& sql, const Json& values)
{
    Guarded effect{compile(sql, Purpose::Effect), !m_copies.empty(), writesOf(sql, m_schema)};
    const std::vector<Access> accesses = m_accesses;
    const Table& target = targetOf(accesses);
    const Footprint footprint = footprintOf(sql, &target);
    const Reach withTriggers = m_inspector.inspect(sql, Inspector::Scope::WithTriggers);
    if (withTriggers.leavesOntology)
        fail(ErrorCode::Refused, outsideOntology);

    const bool carries = footprint.reach.usesHidden() || (m_author != Author::Agent && !m_copies.empty());
    bool triggersCarry = carries || withTriggers.usesHidden() || !m_copies.empty();
    std::set<QString> contexts;
    for (const Access& access : accesses) {
        const auto [table, column] = columnOf(access);
        triggersCarry = triggersCarry || (table && access.action == SQLITE_READ && table->hides(column));
        effect.nearHidden = effect.nearHidden || (table && access.action != SQLITE_READ && table->hidesAny());
        contexts.insert(folded(access.context));
    }
    effect.nearHidden = effect.nearHidden || triggersCarry;
    for (const QString& context : contexts) {
        if (const auto trigger = m_schema.triggers.find(context); trigger != m_schema.triggers.end()) {
            const std::vector<Write> steps = writesOf(trigger->second, m_schema);
            effect.writes.insert(effect.writes.end(), steps.begin(), steps.end());
        }
    }
    for (const Write& write : effect.writes) {
        if (write.firedBy ? triggersCarry : carries)
            m_copies.merge(withDependents(m_schema, columnsFedFromData(write)));
    }
    std::erase_if(m_copies, [](const auto& column) { return column.first->hides(column.second); });

    if (m_author == Author::Agent)
        checkAgentEffect(effect, target, footprint);
    effect.statement.bindNames(values);
    return effect;
}

void Guard::checkAgentEffect(const Guarded& effect, const Table& target, const Footprint& footprint) const
{
    // The authorizer hears neither of an INSERT's columns nor of those in RETURNING.
    if (target.hidesAny() && effect.statement.columnCount() > 0)
        fail(ErrorCode::Refused, "Leave out RETURNING, since the table has hidden columns. The preview has the rows.");
    for (const Write& write : effect.writes) {
        for (const auto& value : write.values) {
            if (!write.firedBy && write.table->hides(value.first))
                refuseHidden(target);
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
