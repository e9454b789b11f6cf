#pragma once

#include "tests/support/rig/rig.h"

namespace belay::test {

/// A workspace with a real engine, for a window or an item model to show.
class Stage
{
public:
    /// The demo workspace, where the offline model answers.
    static std::unique_ptr<Stage> demo();
    /// An editable source made by `sql`, which is `shopSql` unless given, and a fake model server.
    /// `sourceOptions` are added to the source's configuration.
    static std::unique_ptr<Stage> shop(const QString& sql = shopSql, const Json& sourceOptions = Json::object());
    /// Null if the sample is not there.
    static std::unique_ptr<Stage> northwind();

    /// Items 1 to 20, with ten of each in stock. The action `restock` takes `item` and `units`.
    static constexpr auto shopSql = R"(
        CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, stock INTEGER);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20)
        INSERT INTO items SELECT i, 'Item ' || i, 10 FROM n;)";

    /// An admin's connection, named "olive".
    [[nodiscard]] Connection& connection() { return *m_connection; }
    [[nodiscard]] Host& host() { return *m_host; }
    [[nodiscard]] FakeModelServer& model() { return m_model; }
    [[nodiscard]] Database& database() { return *m_database; }
    [[nodiscard]] QString folder() const { return m_folder.path(); }

    Action restock(int item, int units = 5);
    Action edit(const Json& sql, const QString& reason = {});
    Action reread(const ActionId& id) { return must(queryOf(connection(), GetAction{id})); }
    /// The types of the action's events, in order.
    QStringList auditOf(const ActionId& id);
    /// Adds that many idle sessions, and with each one event.
    void addSessions(int count);
    /// Lets go of the workspace, for another process to open.
    void stop();

private:
    void configure(const Json& sourceOptions);
    void start(const QString& databaseName);

    QTemporaryDir m_folder;
    FakeModelServer m_model;
    std::unique_ptr<Database> m_database;
    std::unique_ptr<Host> m_host;
    std::unique_ptr<Connection> m_connection;
};

} // namespace belay::test
