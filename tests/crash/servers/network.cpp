#include "tests/crash/servers/network.h"

#include "tests/support/testing.h"

#include <QProcess>
#include <QStandardPaths>

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

namespace belay::test {
namespace {

int currentNamespace()
{
    return open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
}

/// The thread moves there.
int newNamespace()
{
    return unshare(CLONE_NEWNET) == 0 ? currentNamespace() : -1;
}

/// In the thread's namespace.
bool runIp(const QStringList& commands)
{
    QProcess ip;
    ip.start(QStandardPaths::findExecutable("ip", {"/usr/sbin", "/sbin", "/usr/bin"}), {"-batch", "-"});
    ip.write(commands.join('\n').toUtf8() + '\n');
    ip.closeWriteChannel();
    return ip.waitForFinished(-1) && ip.exitCode() == 0;
}

} // namespace

Network::Network(int machines) : m_home(currentNamespace()), m_hub(machines > 0 ? newNamespace() : -1)
{
    if (m_hub < 0)
        return;
    if (!runIp({"link set lo up", "link add name hub type bridge", "link set hub address 02:00:00:00:00:01",
                "address add 10.77.0.1/24 dev hub", "link set hub up", "link add name trial type veth peer name trial2",
                "link delete trial"})) {
        setns(m_home, CLONE_NEWNET);
        return;
    }
    const QString hub = QString("/proc/%1/fd/%2").arg(getpid()).arg(m_hub);
    for (int machine = 0; machine < machines; ++machine) {
        m_machines.push_back(newNamespace());
        const QString cable = QString("cable%1").arg(machine);
        const bool isWired = m_machines.back() >= 0
            && runIp({"link set lo up", QString("link add name eth0 type veth peer name %1 netns %2").arg(cable, hub),
                      QString("address add %1/24 dev eth0").arg(addressOf(machine).toString()), "link set eth0 up"});
        if (setns(m_hub, CLONE_NEWNET) != 0 || !isWired || !runIp({QString("link set %1 master hub up").arg(cable)}))
            abortTest("A network namespace could not be set up.");
    }
}

Network::~Network()
{
    if (isReal())
        setns(m_home, CLONE_NEWNET);
    for (const int handle : m_machines)
        close(handle);
    close(m_hub);
    close(m_home);
}

QHostAddress Network::addressOf(int machine) const
{
    return QHostAddress(isReal() ? QString("10.77.0.%1").arg(machine + 2) : QString("127.0.0.1"));
}

std::function<void()> Network::entryTo(int machine) const
{
    return [space = isReal() ? m_machines.at(static_cast<std::size_t>(machine)) : -1] {
        if (space >= 0 && setns(space, CLONE_NEWNET) != 0)
            _exit(1);
    };
}

void Network::plug(int machine, bool isPlugged) const
{
    if (!runIp({QString("link set cable%1 %2").arg(QString::number(machine), isPlugged ? "master hub" : "nomaster")}))
        abortTest("A machine's cable could not be moved.");
}

} // namespace belay::test
