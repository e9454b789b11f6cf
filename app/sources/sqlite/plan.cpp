#include "app/sources/sqlite/plan.h"

namespace belay::sqlite {

Rows planOf(Database& database, const Statement& query)
{
    Rows plan{{"plan"}};
    std::map<qint64, QString> indents;
    for (Statement step = database.prepare("EXPLAIN QUERY PLAN " + exactText(sqlite3_sql(query.handle())));
         step.step();) {
        const QString indent = indents[step.integer(1)];
        indents[step.integer(0)] = indent + "  ";
        plan.rows.push_back(Json::array({QString(indent + step.text(3))}));
    }
    return plan;
}

} // namespace belay::sqlite
