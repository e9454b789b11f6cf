#pragma once

#include <QHostAddress>

#include <functional>

namespace belay::test {

/// A network namespace for each of some machines, all on one bridge. The calling thread moves to the bridge's
/// namespace, which is new too, so nothing of the real network is touched or can be reached. Where the system allows
/// none of that, every machine is loopback.
class Network
{
public:
    /// With no machines it is loopback.
    explicit Network(int machines);
    ~Network();
    Q_DISABLE_COPY_MOVE(Network)

    [[nodiscard]] bool isReal() const { return !m_machines.empty(); }
    [[nodiscard]] QHostAddress ownAddress() const { return addressOf(-1); }
    [[nodiscard]] QHostAddress addressOf(int machine) const;
    /// For a child process to run before its program.
    [[nodiscard]] std::function<void()> entryTo(int machine) const;
    /// While it is unplugged, packets to and from it vanish and nobody is told.
    void plug(int machine, bool isPlugged) const;

private:
    int m_home = -1;
    int m_hub = -1;
    std::vector<int> m_machines;
};

} // namespace belay::test
