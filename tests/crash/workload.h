#pragma once

#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

#include <set>

namespace belay::test {

/// An operator who keeps a server busy through any number of its deaths, and remembers what it was told.
///
/// Agent number N proposes to add N to the table `marks`, which has no constraint that would stop a second run. By the
/// number, the card is approved, approved and undone, rejected, or left waiting. The first is undone.
class Workload
{
public:
    /// `width` agents work at once, until `total` have.
    Workload(const QString& journalMode, int width, int total);

    /// Starts the server and works with it. Returns true when all the work is done, and false when the server has died.
    /// With a `life`, it is killed that long after it has answered.
    bool serve(const ProgramOptions& options = {}, std::optional<Milliseconds> life = {});
    /// Whenever a server has stopped itself, it is killed if this says so, and otherwise goes on.
    void killWhen(std::function<bool()> isTheMoment) { m_isTheMoment = std::move(isTheMoment); }
    /// No more agents start.
    void windDown() { m_total = m_started; }

    [[nodiscard]] const Rig& rig() const { return m_rig; }
    [[nodiscard]] int started() const { return m_started; }
    /// Compares the shop and the store with what the server acknowledged. Call it when the work is done.
    void verify();

private:
    void resume();
    void startMore();
    void see(const Action& action);
    void send(const QString& id, const Command& command);
    void transmit(const QString& id);
    [[nodiscard]] bool isDone() const;

    Rig m_rig;
    std::function<bool()> m_isTheMoment;
    int m_width;
    int m_total;
    int m_started = 0;
    int m_working = -1; ///< Sessions, as last heard from this server.
    std::set<int> m_settled;
    std::map<ActionId, int> m_numberOf;
    std::set<QString> m_sent;
    std::map<QString, Command> m_unanswered;
    QStringList m_hashesSeen;
    QStringList m_faults;
    std::unique_ptr<RemoteConnection> m_connection;
};

} // namespace belay::test
