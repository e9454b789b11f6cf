#include "models/presentation/review_wording.h"
#include "tests/support/testing.h"

#include <cmath>

using namespace belay;
using namespace belay::test;

namespace {

/// Rows 1 to `count` of a table, in which `make` gives each row's value before and after.
RowChanges priceChanges(int count, const std::function<std::pair<Json, Json>(int)>& make)
{
    RowChanges changes;
    for (int id = 1; id <= count; ++id) {
        const auto [before, after] = make(id);
        changes.push_back({.table = "film",
                           .key = {{"id", id}},
                           .before = {{"id", id}, {"price", before}},
                           .after = {{"id", id}, {"price", after}},
                           .columns = {"id", "price"},
                           .types = {{"price", "decimal"}}});
    }
    return changes;
}

QString patternWords(RowChanges changes)
{
    QStringList lines;
    for (const Pattern& pattern : markPatterns(changes)) {
        for (const CardNote& note : ReviewWording::pattern(pattern))
            lines << note.text;
    }
    return lines.join(" | ");
}

double inCents(double amount)
{
    return std::round(amount * 100) / 100;
}

} // namespace

class PatternsTest : public QObject
{
    Q_OBJECT

private slots:
    void onePriceAmongManyIsUnusual()
    {
        RowChanges changes = priceChanges(341, [](int id) { return std::pair("0.99", id == 200 ? "12.90" : "1.29"); });
        changes[199].label = "RIDGEMONT";
        QCOMPARE(patternWords(changes),
                 "340 × 0.99 → 1.29 | Unusual: 200 RIDGEMONT, 0.99 → 12.90 | Total 337.59 → 451.50");
        const Pattern pattern = markPatterns(changes).at(0);
        QCOMPARE(pattern.count, 340);
        QCOMPARE(pattern.unusual, 1);
        QCOMPARE(changes[199].unusual, QStringList{"price"});
        QCOMPARE(std::ranges::count(changes, QStringList(), &RowChange::unusual), 340);
    }

    void whatIsFarOutIsUnusualEvenWithoutARule()
    {
        RowChanges added = priceChanges(100, [](int id) { return std::pair(0, id == 40 ? 249.0 : 20 + id * 0.13); });
        for (RowChange& row : added) {
            row.op = RowOperation::Insert;
            row.before = nullptr;
        }
        QCOMPARE(markPatterns(added).at(0).unusual, 1);
        QCOMPARE(added[39].unusual, QStringList{"price"});

        const auto varied = [](int id) { return std::pair(10.0, id == 7 ? 990.0 : id <= 30 ? 3 + id * 0.71 : 11.0); };
        VERIFY_CONTAINS(patternWords(priceChanges(100, varied)), "Unusual: 7, ");
    }

    void aColumnThatOnlyOneRowChangesIsUnusual()
    {
        RowChanges changes = priceChanges(50, [](int /*id*/) { return std::pair(1, 2); });
        changes[9].columns << "title";
        changes[9].before["title"] = "A";
        changes[9].after["title"] = "B";
        VERIFY_CONTAINS(patternWords(changes), "Unusual: 10, A → B");
    }

    void aFactorAllowsForRounding()
    {
        const auto raised = [](const std::function<double(double)>& round) {
            return patternWords(priceChanges(300, [&round](int id) {
                const double price = inCents(2 + id * 0.37);
                return std::pair(price, round(price * (id == 77 ? 1.7 : 1.07)));
            }));
        };
        const QString expected = "299 × multiplied by 1.07 (+7%) | Unusual: 77, 30.49 → ";
        VERIFY_CONTAINS(raised(inCents), expected);
        VERIFY_CONTAINS(raised([](double price) { return std::floor(price * 100) / 100; }), expected);
        VERIFY_CONTAINS(raised([](double price) { return price; }), expected);
        VERIFY_CONTAINS(raised([](double price) { return std::round(price); }), expected);
    }

    void aStepIsFoundThroughARealsNoise()
    {
        VERIFY_CONTAINS(patternWords(priceChanges(50, [](int id) { return std::pair(id * 1.1, id * 1.1 - 0.3); })),
                        "50 × down by 0.3 | Total 1,402.50 → 1,387.50");
    }

    void severalTiersAreSeveralRules()
    {
        const QString words = patternWords(priceChanges(90, [](int id) {
            return id <= 50 ? std::pair("0.99", "1.29")
                : id < 90   ? std::pair("4.99", "4.49")
                            : std::pair("4.99", "44.9");
        }));
        VERIFY_CONTAINS(words, "50 × 0.99 → 1.29 | 39 × 4.99 → 4.49 | Unusual: 90,");
    }

    void valuesOfTheirOwnStillShowASlippedPoint()
    {
        const QString words = patternWords(priceChanges(200, [](int id) {
            const double price = 100 + id * 3.17;
            return std::pair(inCents(price), inCents(price * (1 + (id * 37 % 101) / 500.0) * (id == 5 ? 10 : 1)));
        }));
        VERIFY_CONTAINS(words, "198 × by +0.2% to +20% | Unusual: 5,");
    }

    void nothingIsUnusualWhereThereIsNoRule()
    {
        QCOMPARE(
            patternWords(priceChanges(40, [](int id) { return std::pair(Json("a"), Json(QString("b%1").arg(id))); })),
            "");
        QCOMPARE(patternWords(priceChanges(
                     40,
                     [](int id) {
                         return std::pair(Json(), Json(id <= 20 ? QString("paid") : QString("note %1").arg(id)));
                     })),
                 "20 × NULL → paid | 20 × each in its own way");
    }

    void newAndDeletedRowsHaveTotals()
    {
        RowChanges added = priceChanges(20, [](int id) { return std::pair(Json(), Json(id == 4 ? "99.90" : "9.99")); });
        RowChanges removed = priceChanges(20, [](int /*id*/) { return std::pair(Json("2.50"), Json()); });
        for (std::size_t index = 0; index < added.size(); ++index) {
            added[index].op = RowOperation::Insert;
            removed[index].op = RowOperation::Delete;
            added[index].before = removed[index].after = nullptr;
        }
        QCOMPARE(patternWords(added), "19 × set to 9.99 | Unusual: 4, 99.90 | Total 0.00 → 289.71");
        QCOMPARE(patternWords(removed), "Total 50.00 → 0.00");
    }

    void aHiddenColumnHasNoPattern()
    {
        RowChanges changes = priceChanges(30, [](int id) { return std::pair(1, id == 3 ? 99 : 2); });
        for (RowChange& change : changes)
            change.hidden << "price";
        QVERIFY(markPatterns(changes).empty());
        QVERIFY(changes[2].unusual.isEmpty());
    }

    void approvingSaysWhatIsAtStake()
    {
        using enum Concern::Kind;
        const auto approval = [](const std::vector<Concern>& concerns) {
            return ReviewWording::approval({.changeCount = 31, .concerns = concerns});
        };
        QCOMPARE(approval({}), "Approve");
        QCOMPARE(approval({{Filtered, "t"}}), "Approve");
        QCOMPARE(approval({{Deletion, "t", {}, 1}, {Deletion, "u", {}, 30}}), "Delete 31 rows");
        QCOMPARE(approval({{Deletion, "t", {}, 1}}), "Approve, deleting 1 row");
        QCOMPARE(approval({{EveryRow, "t", {}, 31}}), "Change all 31 rows");
        QCOMPARE(approval({{NoUndo}}), "Approve without undo");
    }
};

BELAY_TEST(PatternsTest)
#include "patterns_test.moc"
