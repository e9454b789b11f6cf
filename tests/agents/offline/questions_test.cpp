#include "tests/agents/offline/conversation.h"
#include "tests/tools/catalog/sample_data.h"

#include <QRandomGenerator>

using namespace belay;
using namespace belay::test;

class QuestionsTest : public QObject
{
    Q_OBJECT

    SampleData m_data;

    static Conversation about(const std::vector<SourceConfig>& sources)
    {
        return Conversation(must(Catalog::open(sources, {}, {})));
    }

    static void row(const char* prompt, const char* expected)
    {
        QTest::newRow(prompt) << QString(prompt) << QString(expected);
    }

private slots:
    void answers_data()
    {
        QTest::addColumn<QString>("prompt");
        QTest::addColumn<QString>("expected");
        row("list categories", "There are **2 rows** in categories.\n\n| id | name |\n|---:|---|\n| 1 | Drinks |\n");
        row("Show me every category.", "**2 rows**");
        row("How many products are there?", "**4 rows**");
        row("list order \"lines\"", "**1,200 rows** in Order \"Lines\". This shows the first 25.");
        row("count order \"lines\" where 数量 over 1,100", "**100 rows**");
        row("products with in_stock below their reorder level",
            "**2 rows** in products where in stock is below reorder_level.");
        row("which products have price<=4 and in stock >= 10", "**1 row**");
        row("count products where price is above -2.5", "**3 rows** in products where price is above -2.5.");
        row("count products where price is 1,500", "**1 row**");
        row("count products where price is null", "**1 row**");
        row("count products where name is tea or COFFEE", "**2 rows** in products where name is “Tea” or “Coffee”.");
        row("count products where name is not tea", "**3 rows**");
        row("count products where name is \"tea\"", "**0 rows**");
        row("count products where name is Juice", "**0 rows**");
        row("count products where name is o'hara_s", "**1 row**");
        row("count products where name contains co", "**2 rows**");
        row("count categories where name is ærter and beans and id is 2", "**1 row**");
        row("count products where added is 2024-01-31", "**1 row**");
        row("count products where added after 2024-01-31", "**1 row** in products where added is after 2024-01-31.");
        row("count products where added <= 2024-01-31", "**2 rows**");
        row("count shortfalls where missing over 10", "**1 row**");
        row("count products by category", "| NULL | 1 |\n| 1 | 2 |\n| 2 | 1 |");
        row("What is the total in stock of products where category is 1?",
            "The total in stock in products where category is 1 is 13.");
        row("top 2 name and price of products by price", "| 100% Cocoa | 1500.0 |\n| Coffee | 4.0 |");
        row("list name of products sorted by name desc", "| name |\n|---|\n| Tea |");
        row("list files", "| x'00ff' | (5,000 bytes) |");
        row("show product 9223372036854775807", "| name | O'Hara_s |");
        row("show product 1", "- Referred to by 1,200 rows in Order");
        row("show order \"lines\" 7, 1", "| 数量 | 7 |");
        row("show product 99", "Nothing in \"products\" has the key");
        row("describe products", "| in stock | INTEGER |");
        row("Describe the data", "| categories | id, name |");
        row("what tables are there?", "The data has 6 types.");
        row("SELECT count(*) AS n FROM notes", "| n |\n|---:|\n| 3 |");
        row("select nonsense from notes", "I could not look that up.");
        row("help", "The types are ");

        row("Write me a poem", "ANTHROPIC_API_KEY");
        row("list widgets", "I did not understand “widgets”");
        row("list products that sell well", "I did not understand “that sell well”");
        row("list products where colour is red", "The fields of products are id, name");
        row("list products where cost above 5", "I did not understand “cost above 5”");
        row("list products where price above 5 last year", "I did not understand “last year”");
        row("list products where price above 5 or price below 3", "I did not understand “or price below 3”");
        row("list products where name is Tea or price is 4", "I did not understand “or price is 4”");
        row("list products where name is Tea from India", "I did not understand “Tea from India”");
        row("list products where name is true", "I did not understand “true”");
        row("list products where price is cheap", "I did not understand “cheap”");
        row("list products where price above", "stop short");
        row("list products where price above 1,5", "“1,5” is none of these");
        row("list products where added after 2023", "cannot treat as numbers");
        row("list products where added is 2024", "I did not understand “2024”");
        row("list products where price after 2024-01-01", "cannot treat as dates");
        row("top 2 products", "Top by which field?");
        row("count products sorted by name", "I did not understand “sorted by name”");
        row("total name of products", "cannot treat as numbers");
        row("delete all products", "I did not understand");
    }

    void answers()
    {
        QFETCH(QString, prompt);
        QFETCH(QString, expected);
        VERIFY_CONTAINS(about({m_data.config({"products.cost"})}).ask(prompt), expected);
    }

    void dataStaysText()
    {
        const SampleData data(
            R"j(CREATE TABLE t ("a|b"); INSERT INTO t VALUES )j"
            R"j(('<b>*x*</b> ![i](http://a.test) `c` _u_ a_b \' || char(10) || '# h' || char(8238)) )j");
        QCOMPARE(about({data.config()}).ask("list t").section('\n', 2),
                 "| a\\|b |\n|---|\n"
                 R"(| \<b\>\*x\*\</b\> !\[i\](http\://a.test) \`c\` \_u\_ a_b \\ # h⟨U+202E⟩ |)");
    }

    void aTypeMayBeNamedLikeAKeyword()
    {
        const SampleData data("CREATE TABLE totals (n); CREATE TABLE actions (n); INSERT INTO totals VALUES (1);"
                              "CREATE TABLE counts (n); CREATE TABLE lists (n)");
        Conversation chat = about({data.config()});
        VERIFY_CONTAINS(chat.ask("show totals"), "**1 row** in totals");
        VERIFY_CONTAINS(chat.ask("list actions"), "**0 rows** in actions");
        VERIFY_CONTAINS(chat.ask("list totals"), "**1 row** in totals");
        VERIFY_CONTAINS(chat.ask("count lists"), "**0 rows** in lists");
    }

    void aNameInTwoSourcesMustBeQualified()
    {
        const SampleData other("CREATE TABLE products (id); CREATE TABLE vans (id)");
        Conversation chat = about({m_data.config(), {"depot", other.config().url}});
        VERIFY_CONTAINS(chat.ask("count products"), "shop.products or depot.products");
        VERIFY_CONTAINS(chat.ask("count shop.products"), "**4 rows**");
        VERIFY_CONTAINS(chat.ask("count vans"), "**0 rows** in depot.vans");
    }

    void aHugeOntologyIsReadOneTypeAtATime()
    {
        QString sql = "BEGIN;";
        for (int i = 0; i < 300; ++i)
            sql += QString("CREATE TABLE t%1 (a INT, b, c); INSERT INTO t%1 VALUES (%1, 0, 0);").arg(i);
        const SampleData data(sql + "COMMIT");
        VERIFY_CONTAINS(about({data.config()}).ask("list a of t250 where a is 250"), "| a |\n|---:|\n| 250 |");
    }

    void whatItCannotReadItSaysSo()
    {
        VERIFY_CONTAINS(about({{"shop", "sqlite:" + m_data.folder.filePath("gone.db")}}).ask("list products"),
                        "gone.db");
        VERIFY_CONTAINS(about({}).ask("list products"), "has no data");

        Conversation chat = about({m_data.config()});
        chat.longestResult = 4'000;
        VERIFY_CONTAINS(chat.ask("first 900 order \"lines\""), "too long for me to read");
        chat.request.tools.removeIf([](const ToolSpec& tool) { return tool.name == "query_objects"; });
        VERIFY_CONTAINS(chat.ask("list products"), "needs the tool query_objects");
        chat.request.tools.clear();
        VERIFY_CONTAINS(chat.ask("list products"), "I can see no data");
    }

    void eachTurnIsAFunctionOfTheRequestWithFreshCallIds()
    {
        Conversation chat = about({m_data.config()});
        const QString first = chat.ask("count products");
        VERIFY_CONTAINS(chat.ask("count categories"), "**2 rows**");
        QCOMPARE(chat.ask("count products"), first);
        QStringList ids;
        for (const Message& message : chat.request.messages) {
            for (const ToolCall& call : message.toolCalls)
                ids << call.id;
        }
        QCOMPARE(ids.size(), 9);
        QCOMPARE(ids.removeDuplicates(), 0);

        chat.request.messages.pop_back();
        const ModelReply again = offlineReply(chat.request);
        QCOMPARE(again.text, first);
        QCOMPARE(again.usage.modelCalls, 1);
        QCOMPARE(again.usage.inputTokens + again.usage.outputTokens + again.usage.uncountedCalls, 0);
    }

    void aStrayWordIsNeverDroppedSilently()
    {
        QRandomGenerator random(2);
        const QStringList requests{"how many products where price is below 5 and name is not tea", "show product 1",
                                   "top 2 name and price of products where name contains o by price",
                                   "list products where added after 2023-06-01 sorted by name desc",
                                   "average price of products where category is 1 or 2 by category"};
        for (int i = 0; i < 120; ++i) {
            QStringList words = requests[i % requests.size()].split(' ');
            words.insert(random.bounded(words.size() + 1), "zebra");
            VERIFY_CONTAINS(about({m_data.config()}).ask(words.join(' ')),
                            QRegularExpression("zebra|I did not understand"));
        }
    }

    void northwind()
    {
        const SampleData data("");
        if (!createNorthwind(data.path))
            QSKIP(northwindMissing);
        Conversation chat = about({data.config()});
        Database database(data.path);
        const auto verifyCount = [&](const char* prompt, const QString& rest) {
            const qint64 count = database.value("SELECT count(*) FROM " + rest).get<qint64>();
            QVERIFY(count > 1);
            VERIFY_CONTAINS(chat.ask(prompt), QString("**%1 rows**").arg(QLocale(QLocale::English).toString(count)));
        };
        VERIFY_CONTAINS(chat.ask("products with UnitsInStock below ReorderLevel"), "**18 rows**");
        verifyCount("how many orders where ShipCountry is France", "Orders WHERE ShipCountry = 'France'");
        verifyCount("customers whose city is méxico d.f. and country is mexico",
                    "Customers WHERE City = 'México D.F.'");
        verifyCount("count order details", "[Order Details]");
        verifyCount("list products above average price", "[Products Above Average Price]");
        verifyCount("products where discontinued is 1", "Products WHERE Discontinued = '1'");
        verifyCount("how many orders where OrderDate after 1997-12-31", "Orders WHERE OrderDate >= '1998-01-01'");
        verifyCount("orders where ShipCountry is France or Spain and Freight > 100",
                    "Orders WHERE ShipCountry IN ('France', 'Spain') AND Freight > 100");
        VERIFY_CONTAINS(chat.ask("products with units in stock below reorder level"), "**18 rows**");
        VERIFY_CONTAINS(chat.ask("list ProductName and UnitPrice of products sorted by UnitPrice desc"),
                        "---:|\n| Côte de Blaye | 263.5 |");
        VERIFY_CONTAINS(chat.ask("total Freight of orders by ShipCountry"), "| Argentina | 598.5");
        VERIFY_CONTAINS(chat.ask("count customers by country"), "| France | 11 |");
        VERIFY_CONTAINS(chat.ask("show order details 10248, 11"), "| Quantity | 12 |");
        VERIFY_CONTAINS(chat.ask("show customer alfki"), "Alfreds Futterkiste");
    }
};

BELAY_TEST(QuestionsTest)
#include "questions_test.moc"
