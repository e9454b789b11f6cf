#pragma once

#include "models/client/connection.h"
#include "tests/crash/servers/cluster.h"

#include <QElapsedTimer>

namespace belay::test {

/// A client that proposes the next mark, approves it and waits until it is written, over and over. It repeats only a
/// request that got no answer, and with the same id, so whatever was acknowledged and then lost stays lost.
class Approver : public QObject
{
public:
    /// What all approvers have been told.
    struct Ledger
    {
        int lastNumber = 0;
        std::map<int, ActionId> approved;
        QStringList faults;
    };

    /// Over REST, at one server whatever becomes of it.
    Approver(Ledger& ledger, Cluster& cluster, int server);
    /// As a desktop does.
    Approver(Ledger& ledger, Connection& connection);

    /// Each mark takes two.
    [[nodiscard]] int steps() const { return m_steps; }
    /// Since the last call, the longest that it has taken to get a card, or to have an approved one written.
    Milliseconds takeLongestGap() { return std::exchange(m_longestGap, {}); }
    void windDown() { m_goesOn = false; }
    [[nodiscard]] bool isDone() const { return m_isDone; }

private:
    void next();
    void noteStep();
    void propose();
    void approve();
    void send(const QString& id, const QByteArray& line, const Json& body, const Command& command,
              const Callback<Action>& done);
    void repeatOrFail(const Error& error, void (Approver::*step)());

    Ledger& m_ledger;
    Cluster* m_cluster = nullptr;
    int m_server = 0;
    Connection* m_connection = nullptr;
    int m_number = 0;
    ActionId m_card;
    int m_steps = 0;
    QElapsedTimer m_sinceLast;
    Milliseconds m_longestGap{0};
    bool m_goesOn = true;
    bool m_isDone = false;
};

} // namespace belay::test
