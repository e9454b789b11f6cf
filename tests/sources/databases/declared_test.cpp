#include "app/config/config_actions.h"
#include "app/config/config_file.h"
#include "app/tools/catalog/action_tools.h"
#include "tests/sources/databases/backend.h"
#include "tests/tools/catalog/sample_data.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto shopSchema = R"(
    CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT, total NUMERIC(8, 2), due DATE, pin TEXT, note TEXT);
    CREATE TABLE products (code VARCHAR(8) PRIMARY KEY);
    CREATE TABLE lines (order_id INTEGER, line INTEGER, product TEXT, units INTEGER, PRIMARY KEY (order_id, line));
    INSERT INTO orders VALUES (1, 'open', 9.50, NULL, 'sesame-1', NULL), (2, 'shipped', 10.25, NULL, 'sesame-2', NULL);
    INSERT INTO products VALUES ('tea'), ('it''s');
    INSERT INTO lines VALUES (1, 1, 'tea', 1), (1, 2, 'tea', 2), (1, 3, 'tea', 3), (2, 1, 'tea', 4);)";

constexpr auto cancelLines = R"json({
    "title": "Cancel {count.n} lines of order {order}",
    "params": {"order": {"references": "orders"}, "lines": {"type": "array", "items": {"type": "integer"}}},
    "let": {"o": "SELECT * FROM orders WHERE id = :order", "count": "SELECT count(*) AS n FROM :lines"},
    "checks": [{"name": "The order is open", "sql": "SELECT :o.status = 'open'", "else": "It is {o.status}"}],
    "effects": [["DELETE FROM lines -- of one order",
                 "WHERE order_id = :order AND line IN (SELECT value FROM :lines)"]]})json";

constexpr auto addLines = R"json({
    "params": {"due": {"type": "date", "minimum": "2026-01-01"},
               "lines": {"type": "array", "minItems": 1, "items": {"type": "object", "properties": {
                   "line": {"type": "integer"}, "productCode": {"references": "products"},
                   "units": {"type": "integer", "default": 1}}}}},
    "effects": ["WITH one AS (SELECT 1 AS id) INSERT INTO lines SELECT id, l.* FROM one, :lines l",
                "UPDATE orders SET due = :due, note = (SELECT min(productCode) FROM :lines) WHERE id = 1"]})json";

constexpr auto halveDifference = R"json({
    "let": {"a": "SELECT total FROM orders WHERE id = 1", "b": "SELECT total, total - :a.total AS gap FROM orders WHERE id = 2"},
    "checks": [{"name": "The second is larger", "sql": "SELECT :b.total > :a.total"}],
    "effects": ["UPDATE orders SET total = 0", "UPDATE orders SET total = :b.gap * 2 WHERE id = 1"]})json";

constexpr auto copyPin = R"json({
    "title": "{o.status} {o.pin} {p.status} {p.part} {q.again}",
    "params": {"allowed": {"type": "boolean"}},
    "let": {"o": "SELECT * FROM orders WHERE id = 1",
            "p": "SELECT status, substr(pin, 1, 6) AS part FROM orders WHERE id = 1",
            "q": "SELECT :p.part AS again"},
    "checks": [{"name": "Allowed", "sql": "SELECT :allowed", "else": "{o.pin} {q.again}"}],
    "effects": ["UPDATE orders SET note = :q.again WHERE id = 2", "UPDATE lines SET product = :o.status WHERE order_id = 2"]})json";

constexpr auto sloppy = R"json({
    "params": {"id": {"type": "integer"}, "ids": {"type": "array", "items": {"type": "integer"}, "default": null}},
    "let": {"o": "SELECT status FROM orders WHERE id >= :id"},
    "effects": ["UPDATE lines SET product = :o.status WHERE line IN (:ids) OR line NOT IN :ids"]})json";

Result<std::vector<ActionDefinition>> declare(const QByteArray& action)
{
    return readSettings<std::vector<ActionDefinition>>(
        "belay.json", R"({"act": )" + action + '}',
        [](const Setting& root) { return readActions(root, {SourceConfig{.name = "shop"}}); });
}

Catalog catalogOn(const Backend& shop, const QByteArray& action)
{
    SourceConfig config = shop.config;
    config.name = "shop";
    return must(Catalog::open({config}, must(declare(action)), patientLimits));
}

Execution runAsApproved(const Catalog& catalog, const Proposal& proposal)
{
    return catalog.execute(actionFor(proposal), afterStorage(proposal.preview.changes));
}

QByteArray withParameter(const QByteArray& parameter)
{
    return R"({"effects": ["DELETE FROM t"], "params": {"p": )" + parameter + "}}";
}

} // namespace

/// Declared actions, from their text in belay.json to the rows, on either database.
class DeclaredTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;
    const QStringList m_hide{"orders.pin"};

private slots:
    void initTestCase_data() { addBackendRows(); }

    void aListIsATableAndALetWordsTheCard()
    {
        Backend shop(m_server, shopSchema, m_hide);
        const Catalog catalog = catalogOn(shop, cancelLines);
        VERIFY_OK(catalog.validate(catalog.actions().front()));
        const auto propose = [&](const Json& order) {
            return catalog.propose("act", {{"order", order}, {"lines", {1, 3}}});
        };
        VERIFY_ERROR(propose(2), ErrorCode::CheckFailed, "does not hold. It is shipped");
        VERIFY_ERROR(propose(7), ErrorCode::CheckFailed, "orders has no row whose id is 7.");
        VERIFY_ERROR(propose("01"), ErrorCode::Invalid, "a whole number");

        const Proposal proposal = must(propose("1"));
        QCOMPARE(proposal.params.at("order"), Json(1));
        QCOMPARE(proposal.preview.title, "Cancel 2 lines of order 1");
        shop.run("UPDATE orders SET status = 'held' WHERE id = 1");
        VERIFY_CONTAINS(std::get<execution::Stale>(runAsApproved(catalog, proposal)).reason, "It is held");
        shop.run("UPDATE orders SET status = 'open' WHERE id = 1");
        QVERIFY(std::holds_alternative<execution::Written>(runAsApproved(catalog, proposal)));
        QCOMPARE(toText(shop.rows("SELECT units FROM lines ORDER BY 1")), "[[2],[4]]");

        const ToolSpec tool = actionTools(catalog).at(0);
        QCOMPARE(tool.name, "propose_act");
        QCOMPARE(tool.inputSchema.at("properties").at("order").at("type"), Json("integer"));
    }

    void objectsAreRowsAndStayValues()
    {
        Backend shop(m_server, shopSchema);
        const Catalog catalog = catalogOn(shop, addLines);
        VERIFY_OK(catalog.validate(catalog.actions().front()));
        const auto propose = [&](const char* due, const Json& code) {
            const Json lines = {{{"line", 4}, {"productCode", "tea"}, {"units", 5}},
                                {{"line", 5}, {"productCode", code}}};
            return catalog.propose("act", {{"due", due}, {"lines", lines}});
        };
        VERIFY_ERROR(propose("2026-02-30", "tea"), ErrorCode::Invalid, "a date as YYYY-MM-DD");
        VERIFY_ERROR(propose("2025-12-31", "tea"), ErrorCode::Invalid, "no earlier than");
        VERIFY_ERROR(propose("2026-02-03", true), ErrorCode::Invalid, "lines[1].productCode");
        VERIFY_ERROR(propose("2026-02-03", "'); --"), ErrorCode::CheckFailed, "no row whose code is '); --.");
        QVERIFY(
            std::holds_alternative<execution::Written>(runAsApproved(catalog, must(propose("2026-02-03", "it's")))));
        QCOMPARE(shop.rows("SELECT product, units FROM lines WHERE line > 3 ORDER BY line"),
                 Json::array({Json::array({"tea", 5}), Json::array({"it's", 1})}));
        QCOMPARE(shop.rows("SELECT due, note FROM orders WHERE id = 1").at(0), Json::array({"2026-02-03", "it's"}));
    }

    void aLetKeepsItsTypeAndItsValueFromBeforeTheEffects()
    {
        Backend shop(m_server, shopSchema);
        const Catalog catalog = catalogOn(shop, halveDifference);
        VERIFY_OK(catalog.validate(catalog.actions().front()));
        const Proposal earlier = must(catalog.propose("act", {}));
        shop.run("UPDATE orders SET total = 10.75 WHERE id = 2");
        QVERIFY(std::holds_alternative<execution::Stale>(runAsApproved(catalog, earlier)));
        QVERIFY(std::holds_alternative<execution::Written>(runAsApproved(catalog, must(catalog.propose("act", {})))));
        QCOMPARE(shop.rows("SELECT id FROM orders WHERE total = 2.5").at(0).at(0), Json(1));
    }

    void aHiddenValueReachesNoMessageTitleOrVisibleColumn()
    {
        Backend shop(m_server, shopSchema, m_hide);
        const Catalog catalog = catalogOn(shop, copyPin);
        VERIFY_ERROR(catalog.propose("act", {{"allowed", false}}), ErrorCode::CheckFailed, "hold. (hidden) (hidden)");
        const Proposal proposal = must(catalog.propose("act", {{"allowed", true}}));
        QCOMPARE(proposal.preview.title, "open (hidden) open (hidden) (hidden)");
        const RowChanges& changes = proposal.preview.changes;
        QVERIFY(std::ranges::find(changes, QString("orders"), &RowChange::table)->hidden.contains("note"));
    }

    void aLetNeedsExactlyOneRow()
    {
        Backend shop(m_server, shopSchema);
        const Catalog catalog = catalogOn(shop, sloppy);
        VERIFY_ERROR(catalog.propose("act", {{"id", 1}}), ErrorCode::CheckFailed, "several rows");
        VERIFY_ERROR(catalog.propose("act", {{"id", 3}}), ErrorCode::CheckFailed, "finds no row");
        QCOMPARE(must(catalog.propose("act", {{"id", 2}})).preview.changes.size(), 4U);
    }

    void aMistakeIsFoundWithoutRunning()
    {
        Backend shop(m_server, shopSchema);
        const auto validate = [&shop](const char* right, const char* wrong) {
            const Catalog catalog = catalogOn(shop, QByteArray(cancelLines).replace(right, wrong));
            return catalog.validate(catalog.actions().front());
        };
        VERIFY_ERROR(validate("{o.status}", "{o.statos}"), ErrorCode::Invalid, "Did you mean \"status\"");
        VERIFY_ERROR(validate(":o.status", ":o"), ErrorCode::Invalid, "is a row");
        VERIFY_ERROR(validate("WHERE id = :order", "WHERE id = :count.n"), ErrorCode::Invalid, "only those above it");
        VERIFY_ERROR(validate("\"orders\"", "\"ordres\""), ErrorCode::Invalid, "Did you mean \"orders\"");
        VERIFY_ERROR(validate("\"orders\"", "\"lines\""), ErrorCode::Invalid, "Name a column");
        VERIFY_OK(validate("\"orders\"", "\"lines.order_id\""));

        VERIFY_ERROR(declare(QByteArray(cancelLines).replace("{order}", "{ordr}")), ErrorCode::Configuration, "order");
        VERIFY_ERROR(declare(withParameter("{\"type\": \"array\"}")), ErrorCode::Configuration, "p.items");
        VERIFY_ERROR(declare(withParameter("{\"pattern\": \"(\"}")), ErrorCode::Configuration, "no regular expression");
        const Parameter code = must(declare(withParameter("{\"pattern\": \"^[$A-Z]{2}$\"}"))).at(0).params.at(0);
        VERIFY_OK(checkParameter(code, "A$"));
        VERIFY_ERROR(checkParameter(code, "AB\n"), ErrorCode::Invalid, "fits the pattern");
    }
};

BELAY_TEST(DeclaredTest)
#include "declared_test.moc"
