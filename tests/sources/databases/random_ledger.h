#pragma once

#include "tests/sources/databases/backend.h"

#include <QRandomGenerator>

namespace belay::test {

/// Accounts and their entries under a random choice of the triggers that applications have, with random work on them.
class RandomLedger
{
public:
    /// By table and id. Each row maps its columns to their texts, and leaves out its times.
    using Rows = std::map<std::pair<QString, QString>, QMap<QString, QString>>;

    explicit RandomLedger(int seed) : m_random(seed) { }

    /// Draws the triggers, and gives the SQL that makes the database.
    QString schema();
    /// One or more statements. None touches the first account.
    QString work();
    /// What a busy site does all the time, and what may make no card stale.
    QString traffic();
    bool oneIn(int chances) { return m_random.bounded(chances) == 0; }

    /// Whether each account's balance is the sum of its entries after any `work`.
    [[nodiscard]] bool keepsBalances() const { return m_keepsBalances; }
    /// Whether a trigger writes a value that no statement can put back.
    [[nodiscard]] bool mayBeIrreversible() const { return m_mayBeIrreversible; }

    static Rows rowsOf(Backend& shop);
    static QMap<QString, QString> textsOf(const Json& row);
    static bool isLog(const QString& table) { return table == "audit" || table == "history"; }
    static bool isCounter(const QString& column) { return column == "balance" || column == "entries"; }

private:
    QString oneOf(const QStringList& choices) { return choices[m_random.bounded(static_cast<int>(choices.size()))]; }
    QString number(int least, int most) { return QString::number(m_random.bounded(least, most + 1)); }
    QString statement();
    QString logTriggers();
    QString rewritingTriggers();
    QString sumTriggers();

    QRandomGenerator m_random;
    int m_names = 0;
    bool m_keepsBalances = false;
    bool m_mayBeIrreversible = false;
};

} // namespace belay::test
