#pragma once

#include <QTemporaryDir>

#include <atomic>
#include <thread>

namespace belay::test {

/// Relays a PostgreSQL server's socket on a thread of its own, since a Source blocks the test's, and breaks the
/// connection that carries a chosen request.
class Cutter
{
public:
    enum class Loss { Request, Reply };

    explicit Cutter(const QString& serverFolder);
    ~Cutter();
    Q_DISABLE_COPY_MOVE(Cutter)

    [[nodiscard]] QString folder() const { return m_folder.path(); }

    /// Counts requests from 0 again, and cuts at that one.
    void cutAt(int request, Loss loss);
    /// The request at which it has cut since; empty if it has not.
    [[nodiscard]] QByteArray cutRequest() const { return m_hasCut ? m_request : QByteArray(); }

private:
    void relay(const std::stop_token& stop);
    bool pass(int from, int to, bool isRequest);

    QString m_serverFolder;
    QTemporaryDir m_folder{"/tmp/belay-cut-XXXXXX"};
    int m_listener;
    std::atomic<int> m_countdown = -1;
    std::atomic<Loss> m_loss = Loss::Request;
    std::atomic<bool> m_hasCut = false;
    QByteArray m_request;
    std::jthread m_thread;
};

} // namespace belay::test
