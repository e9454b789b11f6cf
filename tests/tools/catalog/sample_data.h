#pragma once

#include "app/tools/catalog/tools.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace belay::test {

/// A SQLite file in a folder of its own. By default it holds a small shop with awkward names and values.
struct SampleData
{
    static constexpr auto shop = R"(
        CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, category INTEGER REFERENCES categories,
                               price REAL, "in stock" INTEGER, reorder_level INTEGER, cost INTEGER, added DATETIME);
        CREATE TABLE "Order ""Lines""" ("order" INTEGER, product INTEGER REFERENCES products, "数量" INTEGER,
                                        PRIMARY KEY ("order", product));
        CREATE TABLE files (digest BLOB PRIMARY KEY, content BLOB);
        CREATE TABLE notes (body);
        CREATE VIEW shortfalls AS SELECT name, reorder_level - "in stock" AS missing, substr(added, 1, 4) AS year
                                  FROM products;
        INSERT INTO categories VALUES (1, 'Drinks'), (2, 'Ærter and Beans');
        INSERT INTO products VALUES
            (1, 'Tea', 1, 2.5, 10, 5, 7771, '2023-05-01 09:30:00'),
            (2, 'Coffee', 1, 4, 3, 5, 7772, '2024-01-31 23:59:00'),
            (3, '100% Cocoa', 2, 1500, 0, 20, 7773, '2024-02-01 00:00:00'),
            (9223372036854775807, 'O''Hara_s', NULL, NULL, 8, 8, 7774, NULL);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
        INSERT INTO "Order ""Lines""" SELECT i, 1, i FROM n;
        INSERT INTO files VALUES (x'00ff', zeroblob(5000));
        INSERT INTO notes VALUES (7), ('7'), ('seven');)";

    explicit SampleData(const QString& sql = shop) { database.run("PRAGMA synchronous = OFF;" + sql); }

    [[nodiscard]] SourceConfig config(const QStringList& hide = {}) const
    {
        return {.name = "shop", .url = "sqlite:" + path, .hide = hide};
    }

    QTemporaryDir folder;
    QString path = folder.filePath("data.db");
    Database database{path};
};

inline ActionDefinition restockAction()
{
    return {.name = "restock",
            .description = "Order more of a product",
            .source = "shop",
            .params = {{.name = "product", .type = ParameterType::Integer},
                       {.name = "units", .type = ParameterType::Integer, .defaultValue = Json(10), .minimum = 1}},
            .checks = {{"Product has a price", "SELECT price IS NOT NULL FROM products WHERE id = :product"}},
            .effects = {R"(UPDATE products SET "in stock" = "in stock" + :units WHERE id = :product)"}};
}

/// The action that an engine would store for the proposal.
inline Action actionFor(const Proposal& proposal, const QString& id = "act_1")
{
    return {.id = {id},
            .action = proposal.action,
            .source = proposal.source,
            .params = proposal.params,
            .definition = proposal.definition};
}

} // namespace belay::test
