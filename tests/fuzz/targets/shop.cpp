#include "tests/fuzz/targets/shop.h"

#include "tests/fuzz/targets/targets.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

namespace belay::test {
namespace {

struct FuzzedShop
{
    FuzzedShop()
    {
        writeFile(folder.filePath("belay.json"), "{}");
        Database(path).run(
            "CREATE TABLE stock (item TEXT PRIMARY KEY, depot TEXT, quantity INTEGER, cost INTEGER);"
            "INSERT INTO stock VALUES ('bolts', 'north', 10, 770011), ('nuts', NULL, -1, 770011);"
            "CREATE TABLE parts (sku TEXT PRIMARY KEY, name VARCHAR(20), price NUMERIC, sold BOOLEAN, since DATE);"
            "INSERT INTO parts VALUES ('007', 'Nut', 1.5, 1, '2025-01-02'), ('7', 'Bolt', 2, 0, NULL)");
        firstRows = rows();
    }

    [[nodiscard]] Json rows() const { return Database(path).rows("SELECT * FROM stock, parts ORDER BY item, sku"); }

    QTemporaryDir folder;
    QString path = folder.filePath("shop.db");
    Json firstRows;
};

const FuzzedShop& fuzzedShop()
{
    static const FuzzedShop shop;
    return shop;
}

} // namespace

QString shopFolder()
{
    return fuzzedShop().folder.path();
}

Catalog shopCatalog(std::vector<ActionDefinition> actions)
{
    const SourceConfig source{
        .name = "shop", .url = "sqlite:" + fuzzedShop().path, .edits = true, .hide = {"stock.cost"}};
    return must(Catalog::open({source}, std::move(actions), {.queryTime = std::chrono::seconds(2)}));
}

void requireShopUnchanged()
{
    require(fuzzedShop().rows() == fuzzedShop().firstRows, "The data has changed without an approval.");
}

} // namespace belay::test
