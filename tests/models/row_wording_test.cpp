#include "models/base/cell.h"
#include "models/presentation/csv.h"
#include "models/presentation/geometry.h"
#include "models/presentation/row_wording.h"
#include "models/presentation/sql_layout.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

namespace {

RowChange updateOfV(const Json& before, const Json& after, const QString& type = "other")
{
    return {.table = "t",
            .key = {{"id", 1}},
            .before = {{"id", 1}, {"v", before}},
            .after = {{"id", 1}, {"v", after}},
            .columns = {"id", "v"},
            .types = {{"v", type}}};
}

QString shownUpdate(const Json& before, const Json& after, const QString& type = "other")
{
    return RowWording::cell(updateOfV(before, after, type), "v", ChangeSet::Previewed).joined();
}

constexpr auto tangledSql =
    "with old as (select id from orders o left join lines l on l.id = o.id where day between 1 and 2) update orders "
    "set a = 'x;  from', b = coalesce(b, 0) where id in (select id from old) and c is distinct from 1 -- why\n"
    "returning id; insert into t (a) values (1), (2)";

constexpr auto untangledSql = R"(with old as (
    select id
    from orders o
    left join lines l on l.id = o.id
    where day between 1 and 2)
update orders
set a = 'x;  from',
    b = coalesce(b, 0)
where id in (
    select id
    from old)
  and c is distinct from 1 -- why
returning id;
insert into t (a)
values (1),
       (2))";

} // namespace

class RowWordingTest : public QObject
{
    Q_OBJECT

private slots:
    void numbersAreNumbersAndTextIsText()
    {
        QCOMPARE(shownUpdate("0.99", "12.90", "decimal"), "0.99 → 12.90");
        QCOMPARE(shownUpdate(1.5, "1.5", "number"), "1.5 → \"1.5\"");
        QCOMPARE(shownUpdate(1.5, "1,50", "number"), "1.5 → \"1,50\"");
        QCOMPARE(shownUpdate(nullptr, "NULL"), "NULL → \"NULL\"");
    }

    void timesAreReadableUnlessThatHidesTheChange()
    {
        QCOMPARE(shownUpdate("2022-02-15 09:45:25.996577+00", "2022-03-01T10:00:00+05:30", "time"),
                 "2022-02-15 09:45:25 UTC → 2022-03-01 10:00:00 UTC+05:30");
        QCOMPARE(shownUpdate("2022-02-15 09:45:25.1", "2022-02-15 09:45:25.2", "time"),
                 "2022-02-15 09:45:25.1 → 2022-02-15 09:45:25.2");
        QCOMPARE(shownUpdate(nullptr, 1'700'000'000, "time"), "NULL → 1700000000 (2023-11-14 22:13:20 UTC)");
    }

    void documentsAndLongTextShowWhatDiffers()
    {
        const Json before = toText({{"name", "Ada"}, {"plan", {{"seats", 5}}}, {"tags", {"a", "c"}}});
        const Json after = toText({{"name", "Ada"}, {"plan", {{"seats", 50}}}, {"tags", {"a", "b", "c"}}});
        QCOMPARE(shownUpdate(before, after), "{… plan.seats: 5, tags[1]: absent} → {… plan.seats: 50, tags[1]: \"b\"}");
        QCOMPARE(std::ranges::count(RowWording::difference(updateOfV(before, after), "v"), DiffLine::Kind::Added,
                                    &DiffLine::kind),
                 2);
        QCOMPARE(shownUpdate("{\"a\":1}", "{\"a\": 1}"), "{\"a\":1} → {\"a\": 1}");
        const QString filler(5'000, 'x');
        const QString lead(16, 'x');
        QCOMPARE(shownUpdate(filler + "10" + filler, filler + "99" + filler),
                 QString("…%110%1… → …%199%1…").replace("%1", lead));
    }

    void geometryIsWellKnownText()
    {
        const QString point = "000000000000F03F0000000000000440";
        const auto blob = [](const QString& digits) { return blobCell(QByteArray::fromHex(digits.toLatin1())); };
        QCOMPARE(shownUpdate(nullptr, "0101000020E6100000" + point, "geometry"), "NULL → SRID=4326;POINT(1 2.5)");
        QCOMPARE(wellKnownText(blob("47500001E61000000101000000" + point)), "SRID=4326;POINT(1 2.5)");
        QCOMPARE(wellKnownText(blob("0001E6100000" + point + point + "7C01000000" + point + "FE")),
                 "SRID=4326;POINT(1 2.5)");
        QCOMPARE(wellKnownText("01030000000100000002000000" + point + point), "POLYGON((1 2.5,1 2.5))");
        QCOMPARE(wellKnownText("0107000000020000000101000000" + point + "010200000000000000"),
                 "GEOMETRYCOLLECTION(POINT(1 2.5),LINESTRING EMPTY)");
        QVERIFY(!wellKnownText("0102000000FFFFFFFF" + point));
        QVERIFY(!wellKnownText("(1,2)"));
    }

    void sqlIsLaidOutWithNothingLost()
    {
        QCOMPARE(laidOutSql(tangledSql), untangledSql);
        QCOMPARE(laidOutSql("update [Order  Details] set a = array[1, 2]"),
                 "update [Order  Details]\nset a = array[1, 2]");
        QCOMPARE(laidOutSql("delete from t -- all\nwhere 'a\nb' = $x$ -- $x$" + QString(QChar(0x202E))),
                 "delete from t -- all\nwhere 'a↵\nb' = $x$ -- $x$⟨U+202E⟩");
        QStringList keywords;
        for (const SqlToken& token : layOutSql("UPDATE t /* set */ SET t.set = E'\\' where' WHERE \"from\"")) {
            if (token.kind == SqlToken::Kind::Keyword)
                keywords << token.text;
        }
        QCOMPARE(keywords.join(' '), "UPDATE SET WHERE");
        QCOMPARE(sqlOf({.action = "edit_rows", .params = {{"sql", {"DELETE FROM a -- one", "DELETE FROM b"}}}}),
                 "DELETE FROM a -- one\n;\nDELETE FROM b;");
    }

    void rowsAreExportedWithNumbersAndNoFormulas()
    {
        RowChange named = updateOfV("a", "=1+1");
        named.label = "@Ada";
        QCOMPARE(csvOf({updateOfV("0.99", "-1.20", "decimal"), named}, ChangeSet::Previewed).mid(3),
                 "\"table\",\"op\",\"key\",\"label\",\"indirect\",\"unusual\",\"v before\",\"v after\"\r\n"
                 "\"t\",update,\"1\",,,,0.99,-1.20\r\n"
                 "\"t\",update,\"1\",\"'@Ada\",,,\"a\",\"'=1+1\"\r\n");
        QCOMPARE(csvOf(WidgetData{{"a", "b"}, {Json::array({"-5.50", "-5+A1"})}}).mid(3),
                 "\"a\",\"b\"\r\n\"-5.50\",\"'-5+A1\"\r\n");
    }
};

BELAY_TEST(RowWordingTest)
#include "row_wording_test.moc"
