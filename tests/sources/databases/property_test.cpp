#include "tests/sources/databases/backend.h"

#include <QRandomGenerator>

using namespace belay;
using namespace belay::test;

/// For random schemas and edits, compares the preview with what two full dumps show to have changed.
class PropertyTest : public QObject
{
    Q_OBJECT

    /// How often each row occurs, as the text of its table and its cells.
    using Census = std::map<QString, int>;

    PostgresServer m_server;
    QRandomGenerator m_random;
    bool m_triggersWriteData = true; ///< Besides the log.

    QString oneOf(const QStringList& choices) { return choices[m_random.bounded(static_cast<int>(choices.size()))]; }
    QString table() { return oneOf({"t0", "t1", "t2"}); }
    QString key() { return QString::number(m_random.bounded(1, 8)); }

    QString value()
    {
        if (Backend::isPostgres())
            return oneOf({key(), key(), "NULL", "2.0", "2.50", "1e-20", "9007199254740993.1"});
        return oneOf({key(), key(), "NULL", "2.0", "2.5", "'é'", "'3'", "x'00ff'", "9007199254740993"});
    }

    QString row() { return QString("(%1, %2, %3, %4)").arg(key(), key(), value(), oneOf({key(), "NULL"})); }
    QString where() { return oneOf({"", " WHERE k = " + key(), " WHERE k > " + key(), " WHERE v < " + value()}); }

    QString createTable(int number, bool parentHasKey)
    {
        const QString shape =
            oneOf({"k INTEGER PRIMARY KEY, j)", "k TEXT PRIMARY KEY, j)", "k UNIQUE, j)",
                   "j, k INT PRIMARY KEY) WITHOUT ROWID", "k REAL PRIMARY KEY, j) WITHOUT ROWID",
                   "k, j TEXT, UNIQUE (k), PRIMARY KEY (j, k)) WITHOUT ROWID", "k UNIQUE, j, PRIMARY KEY (j, k))"});
        const QStringList actions{"CASCADE", "SET NULL"};
        const QString link = parentHasKey ? QString("REFERENCES t%1 (k) ON DELETE %2 ON UPDATE %3")
                                                .arg(QString::number(number - 1), oneOf(actions), oneOf(actions))
                                          : QString();
        return QString("CREATE TABLE t%1 (v %2, p %3, %4 %5;")
            .arg(QString::number(number), oneOf({"", "REAL", "INTEGER", "TEXT", "NUMERIC UNIQUE"}), link,
                 oneOf({"", "s AS (typeof(v)) STORED,"}), shape);
    }

    QString createPostgresTable(const QString& name, const QString& parent)
    {
        const QStringList actions{"CASCADE", "SET NULL"};
        const QString link = parent.isEmpty()
            ? QString()
            : QString("REFERENCES %1 (k) ON DELETE %2 ON UPDATE %3").arg(parent, oneOf(actions), oneOf(actions));
        const QString split =
            " PARTITION BY HASH (k); CREATE TABLE %1a PARTITION OF %1 FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
            "CREATE TABLE %1b PARTITION OF %1 FOR VALUES WITH (MODULUS 2, REMAINDER 1)";
        const QString shape =
            oneOf({"k int PRIMARY KEY, j int)", "k int UNIQUE, j text)", "k int UNIQUE, j int, PRIMARY KEY (j, k))",
                   "j text, k bigint PRIMARY KEY)" + split.arg(name)});
        return QString("CREATE TABLE %1 (v numeric, p int %2, %3 %4;")
            .arg(name, link, oneOf({"", "s text GENERATED ALWAYS AS (scale(v)) STORED,"}), shape);
    }

    QString postgresStatement(const QString& target)
    {
        const QString assignment =
            oneOf({"v = " + value(), "v = v + 1", "k = k + 10", "j = " + key(), "p = NULL", "p = " + key()});
        return oneOf(
            {QString("INSERT INTO %1 (k, j, v, p) VALUES %2, %3 ON CONFLICT DO NOTHING").arg(target, row(), row()),
             QString("INSERT INTO %1 (k, j, v, p) VALUES %2 ON CONFLICT (k) DO UPDATE SET v = excluded.v")
                 .arg(target, row()),
             QString("UPDATE %1 SET %2%3").arg(target, assignment, where()),
             QString("DELETE FROM %1%2").arg(target, where())});
    }

    QString postgresSchema()
    {
        QString sql = "CREATE TABLE log (what numeric);";
        QString parent;
        for (const QString name : {"t0", "t1", "t2"}) {
            sql += createPostgresTable(name, parent);
            for (int count = 0; count < 6; ++count) {
                const QString link =
                    parent.isEmpty() ? key() : QString("(SELECT k FROM %1 WHERE k = %2)").arg(parent, key());
                sql += QString("INSERT INTO %1 (k, j, v, p) VALUES (%2, %3, %4, %5) ON CONFLICT DO NOTHING;")
                           .arg(name, key(), key(), value(), link);
            }
            parent = name;
        }
        m_triggersWriteData = m_random.bounded(3) == 0;
        for (const QString name : {"t0", "t1"}) {
            // A block with a handler writes under a transaction id of its own, and may roll back.
            const QString more = m_triggersWriteData
                ? QString("; BEGIN %1; EXCEPTION WHEN OTHERS THEN NULL; END").arg(statement("t2"))
                : QString();
            sql += Backend::trigger(QString("AFTER %1 ON %2").arg(oneOf({"INSERT", "UPDATE", "DELETE"}), name),
                                    QString("INSERT INTO log VALUES (%1)").arg(value()) + more);
        }
        return sql;
    }

    QString statement(const QString& target)
    {
        if (Backend::isPostgres())
            return postgresStatement(target);
        const QString resolve = oneOf({"OR IGNORE", "OR REPLACE"});
        const QString insert = QString("INTO %1 (k, j, v, p) VALUES %2, %3").arg(target, row(), row());
        const QString assignment = oneOf({"v = " + value(), "v = v + 1", "k = k + 1", "j = " + key(), "p = NULL"});
        return oneOf({QString("INSERT %1 %2").arg(resolve, insert),
                      QString("INSERT %1 ON CONFLICT DO UPDATE SET v = excluded.v").arg(insert),
                      QString("UPDATE %1 %2 SET %3%4").arg(resolve, target, assignment, where()),
                      QString("DELETE FROM %1%2").arg(target, where())});
    }

    QString sqliteSchema()
    {
        QString sql = "CREATE TABLE log (what);";
        for (int number = 0; number < 3; ++number) {
            const QString name = QString("t%1").arg(number);
            sql += createTable(number, number > 0);
            for (int count = 0; count < 6; ++count)
                sql += QString("INSERT OR IGNORE INTO %1 (k, j, v, p) VALUES %2;").arg(name, row());
            if (number > 0)
                sql += QString("UPDATE %1 SET p = (SELECT k FROM t%2 WHERE k = %1.p);").arg(name).arg(number - 1);
            const QString added = oneOf({"", "late REAL DEFAULT 7", "twice AS (v * 2)"});
            sql += added.isEmpty() ? QString() : QString("ALTER TABLE %1 ADD COLUMN %2;").arg(name, added);
        }
        m_triggersWriteData = m_random.bounded(2) == 0;
        for (int number = 0; number < 2; ++number) {
            sql += QString("CREATE TRIGGER g%1 AFTER %2 ON t%1 BEGIN INSERT INTO log VALUES (%3); %4; END;")
                       .arg(QString::number(number), oneOf({"INSERT", "UPDATE", "DELETE"}), value(),
                            m_triggersWriteData ? statement("t2") : "SELECT 1");
        }
        return sql;
    }

    /// The test's own connection gives a numeric as text, even a whole one.
    static QString entry(const QString& table, Json cells)
    {
        for (Json& cell : cells)
            cell = Backend::isPostgres() && !cell.is_null() ? Json(cellText(cell)) : cell;
        return table + toText(cells);
    }

    static Census census(Backend& shop)
    {
        Census rows;
        for (const QString name : {"t0", "t1", "t2", "log"}) {
            for (const Json& cells : shop.rows("SELECT * FROM " + name))
                ++rows[entry(name, cells)];
        }
        return rows;
    }

    static Census withoutLog(Census rows)
    {
        std::erase_if(rows, [](const auto& row) { return row.first.startsWith("log"); });
        return rows;
    }

    static Census applied(Census rows, const RowChanges& changes)
    {
        for (const RowChange& change : changes) {
            for (const auto& [state, step] : {std::pair(&change.before, -1), std::pair(&change.after, 1)}) {
                if (state->is_null())
                    continue;
                Json cells;
                for (const QString& column : change.columns)
                    cells.push_back(state->at(column.toStdString()));
                rows[entry(change.table, cells)] += step;
            }
        }
        std::erase_if(rows, [](const auto& entry) { return entry.second == 0; });
        return rows;
    }

    /// Each change starts from a row that was there, and no row is changed twice.
    static bool startsFromRealRows(const Census& rows, RowChanges changes)
    {
        for (RowChange& change : changes)
            change.after = nullptr;
        const Census left = applied(rows, changes);
        return std::all_of(left.begin(), left.end(), [](const auto& entry) { return entry.second > 0; });
    }

private slots:
    void initTestCase_data() { addBackendRows(); }

    void thePreviewEqualsTheRealDifferenceAndUndoReversesIt()
    {
        const int seeds = seedCount(Backend::isPostgres() ? 50 : 150);
        int compared = 0;
        for (int seed = 0; seed < seeds; ++seed) {
            m_random.seed(seed);
            const QString setUp = Backend::isPostgres() ? postgresSchema() : sqliteSchema();
            Backend shop(m_server, "BEGIN;" + setUp + "COMMIT");
            QStringList effects{statement(table())};
            while (m_random.bounded(2) == 0)
                effects << statement(table());
            const QByteArray story =
                QString("Seed %1: %2 %3").arg(QString::number(seed), setUp, effects.join("; ")).toUtf8();

            const Result<Preview> preview = shop.source->preview(Fixture::edit(effects));
            if (!preview && preview.error().message.contains("The database rejects the change"))
                continue;
            if (!preview)
                QVERIFY2(preview.error().message.contains("change nothing"),
                         qPrintable(preview.error().message + story));
            const RowChanges changes = preview ? preview->changes : RowChanges();

            const Census before = census(shop);
            shop.run("BEGIN;" + effects.join(';'));
            const Census after = census(shop);
            shop.run("ROLLBACK");
            QVERIFY2(startsFromRealRows(before, changes), story);
            QVERIFY2(applied(before, changes) == after, story);
            if (!preview)
                continue;
            const Execution outcome = shop.source->execute({"a"}, Fixture::edit(effects), changes);
            QVERIFY2(outline(outcome) == "written", story);
            QVERIFY2(census(shop) == after, story);

            const Plan undo{.undoes = std::get<execution::Written>(outcome).changes};
            const Result<Preview> inverse = shop.source->preview(undo);
            QVERIFY2(inverse.ok() == preview->whyIrreversible.isEmpty(), story);
            // Triggers fire again, and those that write data may then stand in the way.
            const bool mustRestore = !m_triggersWriteData && withoutLog(before) != withoutLog(after);
            QVERIFY2(inverse || !mustRestore, inverse ? "" : qPrintable(inverse.error().message + story));
            if (!inverse)
                continue;
            QVERIFY2(outline(shop.source->execute({"b"}, undo, inverse->changes)) == "written", story);
            const Census undone = census(shop);
            QVERIFY2(applied(after, inverse->changes) == undone, story);
            QVERIFY2(withoutLog(undone) == withoutLog(before), story);
            ++compared;
        }
        QVERIFY2(compared > seeds / 3, qPrintable(QString::number(compared)));
    }
};

BELAY_TEST(PropertyTest)
#include "property_test.moc"
