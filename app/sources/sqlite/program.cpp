#include "app/sources/sqlite/program.h"

#include <algorithm>

namespace belay::sqlite {

struct Inspector::Instruction
{
    QString opcode;
    qint64 cursor = 0; ///< P1
    qint64 p2 = 0;
    qint64 p3 = 0;
    QString p4;

    [[nodiscard]] bool is(Words opcodes) const
    {
        return std::any_of(opcodes.begin(), opcodes.end(),
                           [this](const char* name) { return opcode == QLatin1String(name); });
    }
};

namespace {

bool mentionsHidden(Tokens tokens, const Table& table)
{
    return std::any_of(table.columns.begin(), table.columns.end(),
                       [tokens](const Column& column) { return column.hidden && mentions(tokens, column.name); });
}

/// A cursor on a tree of a table that has hidden columns.
struct WatchedCursor
{
    const Tree* tree = nullptr;
    const Table* table = nullptr;

    [[nodiscard]] bool hidesRowid() const { return table->keyIsRowid && table->hides(table->key.front()); }

    [[nodiscard]] bool hidesField(qint64 field) const
    {
        if (field >= std::ssize(tree->fields))
            return true;
        const int column = tree->fields[field];
        if (column == Tree::expression)
            return mentionsHidden(tokensOf(tree->sql), *table);
        return column == Tree::rowid ? hidesRowid() : table->columns[column].hidden;
    }

    /// A search compares the first `count` fields; without a count, the rowid or else the whole record.
    [[nodiscard]] bool hidesSearch(qint64 count) const
    {
        if (!tree->isIndex && !table->withoutRowid)
            return hidesRowid();
        for (qint64 field = 0; field < (count > 0 ? count : std::ssize(tree->fields)); ++field) {
            if (hidesField(field))
                return true;
        }
        return false;
    }

    /// A partial index answers its own condition without reading it.
    [[nodiscard]] bool hidesCondition() const
    {
        const std::vector<Token> tokens = tokensOf(tree->sql);
        return mentionsHidden(Tokens(tokens).subspan(findWord(tokens, {"where"})), *table);
    }
};

} // namespace

Inspector::Inspector(Database& database, const Schema& schema, qint64 sequenceRoot)
    : m_database(database), m_schema(schema), m_sequenceRoot(sequenceRoot)
{
    // This also connects each of them, which runs SQL of the module's own that the guard would refuse.
    const auto admit = [this](const QString& from, const Table* table) {
        for (const Program& program : explain("SELECT 1 FROM " + from)) {
            for (const Instruction& instruction : program) {
                if (instruction.is({"VOpen"}))
                    m_virtualTables[instruction.p4] = table;
            }
        }
    };
    for (const char* function : {"json_each", "json_tree"}) {
        if (!schema.find(function))
            admit(function, nullptr);
    }
    for (const auto& entry : schema.tables) {
        if (entry.second.isVirtual)
            admit(quoted(entry.second.name), &entry.second);
    }

    // SQLite likes to scan the narrowest index that has the wanted columns, which would sort the rows by a hidden
    // one. This is its only switch for that on a single connection. Should it fail, `follow` refuses the scan.
    constexpr unsigned coveringIndexScans = 0x20;
    if (std::any_of(schema.tables.begin(), schema.tables.end(), [](const auto& it) { return it.second.hidesAny(); }))
        sqlite3_test_control(SQLITE_TESTCTRL_OPTIMIZATIONS, database.handle(), coveringIndexScans);
}

Reach Inspector::inspect(const QString& sql, Scope scope) const
{
    Reach reach;
    for (const Program& program : explain(sql)) {
        follow(program, reach);
        if (scope == Scope::Statement)
            break;
    }
    return reach;
}

std::vector<Inspector::Program> Inspector::explain(const QString& sql) const
{
    // The program of each trigger follows the statement's, with its addresses starting again.
    std::vector<Program> programs;
    for (Statement row = m_database.prepare("EXPLAIN " + sql); row.step();) {
        if (row.integer(0) == 0 || programs.empty())
            programs.emplace_back();
        programs.back().push_back({row.text(1), row.integer(2), row.integer(3), row.integer(4), row.text(5)});
    }
    return programs;
}

void Inspector::follow(const Program& program, Reach& reach) const
{
    std::set<std::pair<qint64, qint64>> written;
    int sequenceWrites = 0;
    for (const Instruction& instruction : program) {
        if (instruction.is({"OpenWrite"})) {
            written.emplace(instruction.cursor, instruction.p2);
            sequenceWrites += instruction.p2 == m_sequenceRoot ? 1 : 0;
        }
    }

    std::map<qint64, WatchedCursor> watched;
    const auto open = [&](const Instruction& instruction) {
        watched.erase(instruction.cursor);
        const auto tree = m_schema.trees.find(instruction.p2);
        if (instruction.p3 != 0 || tree == m_schema.trees.end()) {
            // AUTOINCREMENT reads its counter once for each time that it writes it.
            const bool isCounter = instruction.p3 == 0 && instruction.p2 == m_sequenceRoot
                && (instruction.is({"OpenWrite"}) || sequenceWrites-- > 0);
            reach.leavesOntology = reach.leavesOntology || !isCounter;
        } else if (!written.contains({instruction.cursor, instruction.p2})) {
            const Table* table = m_schema.find(tree->second.table);
            reach.tablesConsulted.insert(table);
            if (table->hidesAny())
                watched[instruction.cursor] = {&tree->second, table};
        }
    };
    const auto openVirtual = [&](const Instruction& instruction) {
        const auto found = m_virtualTables.find(instruction.p4);
        if (found == m_virtualTables.end()) {
            reach.leavesOntology = true;
        } else if (const Table* table = found->second) {
            reach.tablesConsulted.insert(table);
            reach.hiddenIn = table->hidesAny() ? table : reach.hiddenIn;
        }
    };
    const auto use = [&reach](const Instruction& instruction, const WatchedCursor& cursor) {
        bool hidden = instruction.is({"RowData"});
        if (instruction.is({"Column"})) {
            hidden = cursor.hidesField(instruction.p2);
        } else if (instruction.is({"Rowid", "IdxRowid", "SeekRowid", "NotExists"})) {
            hidden = cursor.hidesRowid();
        } else if (instruction.is({"SeekGE", "SeekGT", "SeekLE", "SeekLT", "IdxGE", "IdxGT", "IdxLE", "IdxLT", "Found",
                                   "NotFound", "NoConflict", "IfNoHope"})) {
            hidden = cursor.hidesSearch(instruction.p4.toLongLong()) || cursor.hidesCondition();
        } else if (instruction.is({"Rewind", "Last"}) && cursor.tree->isIndex) {
            hidden = cursor.hidesCondition();
            reach.hiddenOrderIn = cursor.hidesField(0) ? cursor.table : reach.hiddenOrderIn;
        }
        reach.hiddenIn = hidden ? cursor.table : reach.hiddenIn;
    };

    for (const Instruction& instruction : program) {
        // RowCell copies a whole record, and is alone in naming its source second.
        const bool copiesRecord = instruction.is({"RowCell"});
        const auto cursor = watched.find(copiesRecord ? instruction.p2 : instruction.cursor);
        if (instruction.is({"OpenRead", "OpenWrite", "ReopenIdx"}))
            open(instruction);
        else if (instruction.is({"VOpen"}))
            openVirtual(instruction);
        else if (cursor != watched.end() && copiesRecord)
            reach.hiddenIn = cursor->second.table;
        else if (cursor != watched.end())
            use(instruction, cursor->second);
    }
}

} // namespace belay::sqlite
