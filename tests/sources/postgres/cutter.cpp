#include "tests/sources/postgres/cutter.h"

#include "tests/support/testing.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace belay::test {
namespace {

/// `attach` is bind or connect.
int socketIn(const QString& folder, int (*attach)(int, const sockaddr*, socklen_t))
{
    sockaddr_un address{.sun_family = AF_UNIX};
    qstrncpy(address.sun_path, qPrintable(folder + "/.s.PGSQL.5432"), sizeof address.sun_path);
    const int handle = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (attach(handle, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        abortTest("Cannot use a socket in " + folder);
    return handle;
}

} // namespace

Cutter::Cutter(const QString& serverFolder) : m_serverFolder(serverFolder), m_listener(socketIn(folder(), ::bind))
{
    listen(m_listener, SOMAXCONN);
    m_thread = std::jthread([this](const std::stop_token& stop) { relay(stop); });
}

Cutter::~Cutter()
{
    m_thread.request_stop();
    shutdown(m_listener, SHUT_RDWR);
    m_thread.join();
    close(m_listener);
}

void Cutter::cutAt(int request, Loss loss)
{
    m_hasCut = false;
    m_loss = loss;
    m_countdown = request;
}

void Cutter::relay(const std::stop_token& stop)
{
    // After the listener, each client is followed by its server.
    std::vector<pollfd> ends{{m_listener, POLLIN, 0}};
    while (poll(ends.data(), ends.size(), -1) >= 0 && !stop.stop_requested()) {
        for (std::size_t client = 1; client < ends.size(); client += 2) {
            pollfd& near = ends[client];
            pollfd& far = ends[client + 1];
            if ((near.revents && !pass(near.fd, far.fd, true)) || (far.revents && !pass(far.fd, near.fd, false))) {
                close(std::exchange(near.fd, -1));
                close(std::exchange(far.fd, -1));
            }
        }
        const bool isCalled = ends[0].revents != 0;
        std::erase_if(ends, [](const pollfd& end) { return end.fd < 0; });
        if (isCalled) {
            ends.push_back({accept(m_listener, nullptr, nullptr), POLLIN, 0});
            ends.push_back({socketIn(m_serverFolder, ::connect), POLLIN, 0});
        }
    }
    for (std::size_t end = 1; end < ends.size(); ++end)
        close(ends[end].fd);
}

bool Cutter::pass(int from, int to, bool isRequest)
{
    std::array<char, 65536> buffer{};
    const ssize_t size = read(from, buffer.data(), buffer.size());
    if (size <= 0)
        return false;
    // A client says goodbye with an X, without waiting, so that may still arrive from the call before.
    const bool cuts = isRequest && buffer[0] != 'X' && m_countdown-- == 0;
    if (cuts) {
        m_request = QByteArray(buffer.data(), size);
        m_hasCut = true;
    }
    const bool isLost = cuts && m_loss == Loss::Request;
    return !isLost && send(to, buffer.data(), size, MSG_NOSIGNAL) == size && !cuts;
}

} // namespace belay::test
