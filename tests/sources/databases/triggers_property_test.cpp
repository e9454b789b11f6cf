#include "tests/sources/databases/random_ledger.h"

#include <set>

using namespace belay;
using namespace belay::test;

namespace {

using LedgerRows = RandomLedger::Rows;

QStringList linesOf(const LedgerRows& rows)
{
    QStringList lines;
    for (const auto& [name, cells] : rows)
        lines << name.first + ' ' + cells.keys().join(',') + ' ' + cells.values().join(',');
    return lines;
}

LedgerRows outsideLogs(LedgerRows rows)
{
    std::erase_if(rows, [](const auto& row) { return RandomLedger::isLog(row.first.first); });
    return rows;
}

/// What the changes make of the rows. Empty if one of them does not start from a row as it is.
LedgerRows withChanges(LedgerRows rows, const RowChanges& changes)
{
    for (const RowChange& change : changes) {
        const auto before = RandomLedger::textsOf(change.before);
        if (change.op == RowOperation::Insert)
            continue;
        if (const auto old = rows.extract({change.table, before["id"]}); !old || old.mapped() != before)
            return {};
    }
    for (const RowChange& change : changes) {
        if (const auto after = RandomLedger::textsOf(change.after); !after.isEmpty())
            rows[{change.table, after["id"]}] = after;
    }
    return rows;
}

/// What a person reads in these changes, by the marks of the `card`: a new id is any new id, and a counter's row says
/// only how far it moves. It takes none of the marks' word for more than that.
QStringList reading(const RowChanges& changes, const RowChanges& card)
{
    std::set<std::pair<QString, QString>> newIds;
    std::set<std::pair<QString, QString>> byTriggers;
    for (const RowChange& change : card) {
        if (change.indirect && change.op == RowOperation::Update)
            byTriggers.emplace(change.table, keyText(change.key));
    }
    for (const RowChange& change : changes) {
        if (change.op == RowOperation::Insert)
            newIds.emplace(change.table, cellText(change.after.at("id")));
    }
    const QMap<QString, QString> parents{{"account", "accounts"}, {"entry", "entries"}};
    QStringList lines;
    for (const RowChange& change : changes) {
        const auto before = RandomLedger::textsOf(change.before);
        const auto after = RandomLedger::textsOf(change.after);
        const bool isByTrigger = change.op == RowOperation::Update && byTriggers.contains({change.table, before["id"]});
        QString line = nameOf(change.op) + ' ' + change.table;
        for (const QString& column : (after.isEmpty() ? before : after).keys()) {
            const QString parent = column == "id" ? change.table : parents[column];
            // SQLite gives a freed id again, so a log may name an old row and a new one alike.
            const bool isNew = newIds.contains({parent, after[column]}) && change.generated.contains(column);
            if (isByTrigger && RandomLedger::isCounter(column))
                line += QString(" %1 moves by %2").arg(column).arg(after[column].toInt() - before[column].toInt());
            else if (!isByTrigger || column == "id" || before[column] != after[column])
                line += ' ' + column + ' ' + before[column] + '>' + (isNew ? "new" : after[column]);
        }
        if (before != after)
            lines << line;
    }
    lines.sort();
    return lines;
}

/// An action that has run.
struct Deed
{
    Preview card;
    Plan undo;
    LedgerRows before;
    LedgerRows after;
};

/// The rows as they are `now`, less what the action did. Empty if that would lose somebody's later work.
LedgerRows withoutDeed(LedgerRows now, const Deed& deed)
{
    for (const auto& [name, cells] : deed.after) {
        const auto old = deed.before.find(name);
        if (old == deed.before.end()) {
            if (const auto row = now.extract(name); row && row.mapped() != cells)
                return {};
            continue;
        }
        for (const QString& column : cells.keys()) {
            const QString was = old->second[column];
            if (was == cells[column])
                continue;
            QString& cell = now[name][column];
            if (cell != cells[column] && !RandomLedger::isCounter(column))
                return {};
            cell = cell == cells[column] ? was : QString::number(cell.toInt() + was.toInt() - cells[column].toInt());
        }
    }
    for (const auto& [name, cells] : deed.before) {
        if (!deed.after.contains(name) && !now.emplace(name, cells).second)
            return {};
    }
    return now;
}

struct Tally
{
    int written = 0;
    int stale = 0;
    int irreversible = 0;
    int restored = 0;
    int restoredPastOthers = 0;
    int refused = 0;
};

/// A few actions among other programs' writes, and then their undos in reverse order.
class Story
{
public:
    Story(const PostgresServer& server, int seed, Tally& tally)
        : m_ledger(seed), m_text(m_ledger.schema()), m_shop(server, "BEGIN;" + m_text + "COMMIT"), m_tally(tally)
    {
        m_company = static_cast<Company>(seed % 3);
    }

    void play()
    {
        for (int count = 0; count < 3 && !QTest::currentTestFailed(); ++count)
            act();
        for (; !m_deeds.empty() && !QTest::currentTestFailed(); m_deeds.pop_back())
            undo(m_deeds.back());
    }

    [[nodiscard]] const QString& text() const { return m_text; }

private:
    /// Who else writes.
    enum class Company { Nobody, Traffic, Rivals };

    /// True if what they wrote may rightly stand in the way of a card.
    bool letOthersWrite()
    {
        if (m_company == Company::Nobody || m_ledger.oneIn(3))
            return false;
        const bool isRival = m_company == Company::Rivals && !m_ledger.oneIn(3);
        const QString sql = isRival ? m_ledger.work() : m_ledger.traffic();
        m_text += "\nOthers: " + sql;
        m_shop.run(sql);
        return isRival;
    }

    Result<Preview> preview(const Plan& plan)
    {
        const LedgerRows before = RandomLedger::rowsOf(m_shop);
        Result<Preview> card = m_shop.source->preview(plan);
        if (RandomLedger::rowsOf(m_shop) != before)
            QTest::qFail("The preview wrote.", __FILE__, __LINE__);
        m_text += "\nCard: " + (card ? outline(card->changes) + ' ' + card->whyIrreversible : card.error().message);
        return card;
    }

    /// Approves the card, or else the one that replaces it. Leaves `deed.undo` empty if nothing ran.
    void approve(const Plan& plan, Deed& deed, bool mayBeStale)
    {
        deed.before = RandomLedger::rowsOf(m_shop);
        const ActionId id{QString::number(++m_ids)};
        const Execution outcome = m_shop.source->execute(id, plan, afterStorage(deed.card.changes));
        deed.after = RandomLedger::rowsOf(m_shop);
        m_text += "\nOutcome: " + outline(outcome);
        if (const auto* stale = std::get_if<execution::Stale>(&outcome); stale && mayBeStale) {
            ++m_tally.stale;
            QCOMPARE(linesOf(deed.after), linesOf(deed.before));
            if (stale->fresh) {
                deed.card = *stale->fresh;
                approve(plan, deed, false);
            }
            return;
        }
        QCOMPARE(outline(outcome), "written");
        const RowChanges& written = std::get<execution::Written>(outcome).changes;
        m_text += ' ' + outline(written);
        QCOMPARE(linesOf(withChanges(deed.before, written)), linesOf(deed.after));
        QCOMPARE(reading(written, deed.card.changes), reading(deed.card.changes, deed.card.changes));
        if (m_ledger.keepsBalances()) {
            QCOMPARE(m_shop.rows("SELECT id FROM accounts a WHERE balance <> "
                                 "(SELECT coalesce(sum(amount), 0) FROM entries WHERE account = a.id)"),
                     Json::array());
        }
        deed.undo.undoes = afterStorage(written);
    }

    void act()
    {
        const Plan plan = Fixture::edit({m_ledger.work()});
        m_text += "\nAction: " + plan.effects.front();
        const Result<Preview> card = preview(plan);
        if (!card) {
            VERIFY_CONTAINS(card.error().message, "change nothing");
            return;
        }
        Deed deed{*card};
        approve(plan, deed, letOthersWrite());
        if (deed.undo.undoes.empty())
            return;
        ++m_tally.written;
        const bool isReversible = deed.card.whyIrreversible.isEmpty();
        m_tally.irreversible += isReversible ? 0 : 1;
        QVERIFY(isReversible || m_ledger.mayBeIrreversible());
        // It may have written nothing but times, which leaves no trace here and perhaps nothing to take back.
        if (outsideLogs(deed.before) == outsideLogs(deed.after))
            return;
        QCOMPARE(preview(deed.undo).ok(), isReversible);
        m_deeds.push_back(std::move(deed));
    }

    void undo(const Deed& deed)
    {
        letOthersWrite();
        m_text += "\nUndo of: " + outline(deed.undo.undoes);
        const bool isAsItWasLeft = outsideLogs(RandomLedger::rowsOf(m_shop)) == outsideLogs(deed.after);
        const Result<Preview> card = preview(deed.undo);
        if (!card) {
            ++m_tally.refused;
            // Traffic takes freed ids on SQLite, and has no other way to get in the way.
            const bool hasRightOfWay =
                isAsItWasLeft || (m_company == Company::Traffic && Backend::isPostgres() && !m_isBlocked);
            QVERIFY(!hasRightOfWay || !deed.card.whyIrreversible.isEmpty());
            QVERIFY(card.error().code == ErrorCode::Conflict || card.error().message.contains("change nothing"));
            m_isBlocked = true;
            return;
        }
        Deed inverse{*card};
        const bool mayBeStale = letOthersWrite() || (m_company != Company::Nobody && !Backend::isPostgres());
        approve(deed.undo, inverse, mayBeStale);
        if (inverse.undo.undoes.empty()) {
            m_isBlocked = true;
            return;
        }
        const Deed data{.before = outsideLogs(deed.before), .after = outsideLogs(deed.after)};
        QCOMPARE(linesOf(outsideLogs(inverse.after)), linesOf(withoutDeed(outsideLogs(inverse.before), data)));
        for (const auto& [name, cells] : deed.before)
            QVERIFY(!RandomLedger::isLog(name.first) || inverse.after.contains(name));
        ++(isAsItWasLeft ? m_tally.restored : m_tally.restoredPastOthers);
    }

    RandomLedger m_ledger;
    QString m_text;
    Backend m_shop;
    Tally& m_tally;
    Company m_company = Company::Nobody;
    std::vector<Deed> m_deeds;
    int m_ids = 0;
    bool m_isBlocked = false; ///< A later action could not be undone.
};

} // namespace

/// Under random triggers and other programs' writes, judges each card and each undo by full dumps.
class TriggersPropertyTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void initTestCase_data() { addBackendRows(); }

    void whatIsWrittenEqualsTheCardAndAnUndoRestoresOrRefuses()
    {
        const int seeds = seedCount(Backend::isPostgres() ? 30 : 60);
        Tally tally;
        for (int seed = 0; seed < seeds; ++seed) {
            Story story(m_server, seed, tally);
            story.play();
            if (QTest::currentTestFailed()) {
                qInfo("Seed %d: %s", seed, qPrintable(story.text()));
                return;
            }
        }
        qInfo("%d written, %d stale, %d irreversible; undos: %d restored, %d past others' work, %d refused",
              tally.written, tally.stale, tally.irreversible, tally.restored, tally.restoredPastOthers, tally.refused);
        QVERIFY(tally.written > 2 * seeds && tally.restored > seeds / 2 && tally.restoredPastOthers > seeds / 2);
        QVERIFY(tally.stale > 0 && tally.irreversible > 0 && tally.refused > tally.irreversible);
    }
};

BELAY_TEST(TriggersPropertyTest)
#include "triggers_property_test.moc"
