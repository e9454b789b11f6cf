#include "app/sources/postgres/table_advice.h"

#include "app/sources/postgres/reach.h"
#include "app/sources/relational/forecast.h"
#include "models/base/enum_names.h"
#include "models/base/sql_text.h"

namespace belay::postgres {
namespace {

bool mayDo(const Table& table, RowOperation operation)
{
    return table.rights.contains(nameOf(operation).toUpper());
}

/// Why a preview of whatever has this reach would be refused. Empty if nothing shows that it would.
QString obstacleIn(const Reach& reach, const Schema& schema)
{
    try {
        reach.refuseWayOut();
        for (const auto& [table, operation] : reach.writes) {
            if (table->kind == Table::Kind::Foreign)
                refuseCapture(table->name, "it is a foreign table");
            if (!table->isView && !table->rights.contains("SELECT"))
                refuseWithoutGrant({"SELECT"}, *table, schema);
        }
    } catch (const Failure& failure) {
        return failure.error.message;
    }
    return reach.changesSchema ? "A trigger can run TRUNCATE or DDL, whose effect no card can show." : QString();
}

/// A table that only gains rows may be a log, which an undo leaves alone.
QString missingRightsToUndo(const Table& target, const Reach& reach, const Schema& schema)
{
    QStringList grants;
    for (const auto& [table, operation] : reach.writes) {
        const RowOperation inverse = inverseOf(operation);
        if (!table->isView && !mayDo(*table, inverse) && (table == &target || operation == RowOperation::Delete))
            grants
                << QString("GRANT %1 ON %2 TO %3;").arg(nameOf(inverse).toUpper(), table->sql(), sqlName(schema.role));
    }
    grants.sort();
    return grants.isEmpty() ? QString() : "The role lacks: " + grants.join(' ');
}

} // namespace

QStringList adviceOnTables(const Schema& schema, const QStringList& previewMayCall)
{
    QStringList advice;
    for (const auto& [name, relation] : schema.relations) {
        const auto& table = static_cast<const Table&>(*relation);
        const auto reachOf = [&](RowOperation operation) {
            Reach reach(schema, previewMayCall);
            reach.addWrite(table, operation);
            return reach;
        };
        std::map<std::pair<QString, QString>, QStringList> writesByProblem;
        for (const RowOperation operation : {RowOperation::Insert, RowOperation::Update, RowOperation::Delete}) {
            if (!table.isListed || table.isView || !mayDo(table, operation) || !table.rights.contains("SELECT"))
                continue;
            const Reach reach = reachOf(operation);
            std::pair<QString, QString> problem("would be refused", obstacleIn(reach, schema));
            if (problem.second.isEmpty())
                problem = {"could not be undone", missingRightsToUndo(table, reach, schema)};
            if (problem.second.isEmpty())
                problem.second = obstacleIn(reachOf(inverseOf(operation)), schema);
            if (!problem.second.isEmpty())
                writesByProblem[problem] << writesCalled(operation, {}).trimmed();
        }
        for (const auto& [problem, writes] : writesByProblem) {
            QString kinds = writes.join(" and ");
            kinds[0] = kinds[0].toUpper();
            advice << QString("%1 %2 %3. %4").arg(kinds, name, problem.first, problem.second);
        }
    }
    return advice;
}

} // namespace belay::postgres
