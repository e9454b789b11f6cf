#include "tests/sources/databases/random_ledger.h"

namespace belay::test {
namespace {

constexpr auto ledgerTables = R"(
    CREATE TABLE accounts (id AUTO PRIMARY KEY, name TEXT, plan TEXT, balance INT DEFAULT 0, seen_at TIMESTAMP);
    CREATE TABLE profiles (id INT PRIMARY KEY REFERENCES accounts ON DELETE CASCADE, bio TEXT);
    CREATE TABLE entries (id AUTO PRIMARY KEY, account INT NOT NULL REFERENCES accounts ON DELETE CASCADE, amount INT,
                          note TEXT, version INT DEFAULT 0, updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP);
    CREATE TABLE remarks (id AUTO PRIMARY KEY, entry INT, body TEXT);
    CREATE TABLE totals (id INT PRIMARY KEY, entries INT);
    CREATE TABLE audit (id AUTO PRIMARY KEY, logged_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP, what TEXT);
    CREATE TABLE history (id AUTO PRIMARY KEY, entry INT, amount INT, note TEXT, ended_at TIMESTAMP);
    INSERT INTO accounts (name, plan, balance) VALUES ('Busy', 'pro', 1), ('Ada', 'free', 30), ('Bo', 'pro', 7), ('Cy', 'free', 0);
    INSERT INTO profiles VALUES (1, 'busy'), (2, 'hello'), (3, NULL), (4, 'hi');
    INSERT INTO entries (account, amount, note, updated_at) VALUES (2, 10, 'rent', '2020-01-01 10:00:00'),
        (2, 20, 'Food', '2020-01-02 10:00:00'), (3, 12, NULL, NULL), (1, 1, 'fee', NULL), (3, -5, 'rent', NULL);
    INSERT INTO remarks (entry, body) VALUES (1, 'late'), (1, 'paid'), (3, 'why');
    INSERT INTO totals VALUES (1, 5);)";

const std::map<QString, QStringList> ledgerColumns{{"accounts", {"id", "name", "plan", "balance"}},
                                                   {"profiles", {"id", "bio"}},
                                                   {"entries", {"id", "account", "amount", "note", "version"}},
                                                   {"remarks", {"id", "entry", "body"}},
                                                   {"totals", {"id", "entries"}},
                                                   {"audit", {"id", "what"}},
                                                   {"history", {"id", "entry", "amount", "note"}}};

/// SQLite has no assignment to NEW, so its applications update the row again.
QString rewriting(const QString& event, const QString& column, const QString& value)
{
    if (Backend::isPostgres())
        return Backend::trigger("BEFORE " + event + " ON entries", QString("NEW.%1 := %2").arg(column, value));
    return Backend::trigger("AFTER " + event + " ON entries",
                            QString("UPDATE entries SET %1 = %2 WHERE id = NEW.id").arg(column, value));
}

} // namespace

QString RandomLedger::schema()
{
    QString sql = ledgerTables + logTriggers();
    sql += rewritingTriggers();
    sql += sumTriggers();
    if (oneIn(2))
        sql += Backend::trigger("AFTER DELETE ON entries", "DELETE FROM remarks WHERE entry = OLD.id");
    if (oneIn(2))
        sql += Backend::trigger("AFTER INSERT ON accounts", "INSERT INTO profiles (id) VALUES (NEW.id)");
    return sql;
}

QString RandomLedger::logTriggers()
{
    QString sql;
    if (oneIn(2)) {
        for (const QString event : {"INSERT", "UPDATE OF account, amount, note", "DELETE"}) {
            sql += Backend::trigger("AFTER " + event + " ON entries",
                                    QString("INSERT INTO audit (what) VALUES ('%1 ' || %2.amount)")
                                        .arg(event.left(6), event == "DELETE" ? "OLD" : "NEW"));
        }
    }
    if (oneIn(2)) {
        for (const QString event : {"UPDATE OF amount", "DELETE"}) {
            sql += Backend::trigger("AFTER " + event + " ON entries",
                                    "INSERT INTO history (entry, amount, note, ended_at) "
                                    "VALUES (OLD.id, OLD.amount, OLD.note, CURRENT_TIMESTAMP)");
        }
    }
    return sql;
}

QString RandomLedger::rewritingTriggers()
{
    QString sql;
    if (oneIn(2))
        sql += rewriting("UPDATE", "updated_at", "CURRENT_TIMESTAMP");
    if (oneIn(4))
        sql += rewriting("INSERT", "note", "upper(NEW.note)");
    if (oneIn(6)) {
        sql += rewriting("UPDATE OF note", "note", "lower(NEW.note)");
        m_mayBeIrreversible = true;
    }
    if (oneIn(6)) {
        sql += rewriting("UPDATE OF amount", "version", "OLD.version + 1");
        m_mayBeIrreversible = true;
    }
    return sql;
}

QString RandomLedger::sumTriggers()
{
    const QString add = "UPDATE accounts SET balance = balance + NEW.amount WHERE id = NEW.account";
    const QString take = "UPDATE accounts SET balance = balance - OLD.amount WHERE id = OLD.account";
    QString sql;
    if (!oneIn(3)) {
        sql += Backend::trigger("AFTER INSERT ON entries", add);
        m_keepsBalances = !oneIn(3);
    }
    if (m_keepsBalances) {
        sql += Backend::trigger("AFTER DELETE ON entries", take)
            + Backend::trigger("AFTER UPDATE OF account, amount ON entries", take + "; " + add);
    }
    if (oneIn(2)) {
        sql += Backend::trigger("AFTER INSERT ON entries", "UPDATE totals SET entries = entries + 1");
        if (!oneIn(3))
            sql += Backend::trigger("AFTER DELETE ON entries", "UPDATE totals SET entries = entries - 1");
    }
    return sql;
}

QString RandomLedger::statement()
{
    const QString account = number(2, 4);
    const QString amount = number(-9, 99);
    const QString note = oneOf({"'rent'", "'Gift'", "NULL"});
    const QString some =
        " WHERE account > 1 AND " + oneOf({"id = " + number(1, 6), "account = " + account, "amount > 9"});
    const QString name = QString("new%1").arg(++m_names);
    const QString insert = "INSERT INTO entries (account, amount, note) ";
    return oneOf(
        {insert + QString("SELECT id, %1, %2 FROM accounts WHERE id = %3").arg(amount, note, account),
         insert + QString("SELECT id, %1, %2 FROM accounts WHERE id > 1 ORDER BY id").arg(amount, note),
         "UPDATE entries SET amount = " + amount + some, "UPDATE entries SET amount = amount + 1" + some,
         "UPDATE entries SET note = " + note + some,
         "UPDATE entries SET account = (SELECT min(id) FROM accounts WHERE id > 1)" + some,
         "DELETE FROM entries" + some, "DELETE FROM accounts WHERE id = " + account,
         QString("UPDATE accounts SET plan = '%1' WHERE id = %2").arg(name, account),
         QString("UPDATE profiles SET bio = '%1' WHERE id >= %2").arg(name, account),
         QString("INSERT INTO accounts (name) VALUES ('%1'); %2SELECT id, %3, %4 FROM accounts WHERE name = '%1'")
             .arg(name, insert, amount, note)});
}

QString RandomLedger::work()
{
    QStringList statements{statement()};
    while (oneIn(3))
        statements << statement();
    // A row that is made and deleted again would leave an id in the logs that no dump can account for.
    std::stable_partition(statements.begin(), statements.end(),
                          [](const QString& sql) { return sql.startsWith("DELETE"); });
    return statements.join("; ");
}

QString RandomLedger::traffic()
{
    return "INSERT INTO entries (account, amount, note) VALUES (1, 3, 'fee');"
           "UPDATE accounts SET seen_at = CURRENT_TIMESTAMP WHERE id <= "
        + number(1, 9);
}

RandomLedger::Rows RandomLedger::rowsOf(Backend& shop)
{
    Rows rows;
    for (const auto& [table, columns] : ledgerColumns) {
        for (const Json& cells : shop.rows("SELECT " + columns.join(", ") + " FROM " + table)) {
            for (qsizetype at = 0; at < columns.size(); ++at)
                rows[{table, cellText(cells.at(0))}][columns[at]] = cellText(cells.at(at));
        }
    }
    return rows;
}

QMap<QString, QString> RandomLedger::textsOf(const Json& row)
{
    QMap<QString, QString> texts;
    for (const auto& cell : row.items()) {
        if (!cell.key().ends_with("_at"))
            texts[QString::fromStdString(cell.key())] = cellText(cell.value());
    }
    return texts;
}

} // namespace belay::test
