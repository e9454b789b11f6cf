#pragma once

#include "app/sources/sqlite/row_access.h"
#include "models/domain/row_change.h"

namespace belay::sqlite {

/// Checks the foreign keys that an undo could break. SQLite cannot, since with its checks on it also cascades,
/// and it would not say which row is at fault.
class References
{
public:
    References(RowAccess& rows, const Schema& schema);

    /// Call it before anything is written. `row` is as it is now, and null if `written` deleted it.
    void watch(const Table& table, const RowChange& written, const Json& row);

    /// Fails if a row now refers to nothing.
    void verify();

private:
    struct Relation
    {
        const Table* child = nullptr;
        const Table* parent = nullptr;
        QStringList from;
        QStringList to;
        std::map<Json, const RowChange*> needed;   ///< Values in `from`, and the change that gave them a parent.
        std::map<Json, const RowChange*> restored; ///< Values in `from`, and the change that took them away.
    };

    void watchDependents(Relation& relation, const RowChange& written, const Json& row);
    /// A row that holds these values although no parent does; null if there is none.
    Json orphan(const Relation& relation, const Json& values);

    RowAccess& m_rows;
    std::vector<Relation> m_relations;
};

} // namespace belay::sqlite
