#pragma once

#include "tests/support/models/streams.h"

#include <QRandomGenerator>
#include <QTimer>

#include <atomic>
#include <functional>

class QTcpSocket;

namespace belay::test {

/// One connection to the fake model server: it reads a request and writes the answer in random pieces.
class FakeExchange : public QObject
{
    Q_OBJECT

public:
    struct Answer
    {
        Turn turn;
        FakeStream stream;
    };
    using Handler = std::function<Answer(SeenRequest)>;

    /// Deletes itself when the connection closes. `openStreams` counts it while it answers.
    FakeExchange(QTcpSocket* socket, quint32 seed, Handler handler, std::atomic<int>& openStreams, QObject* parent);

    void release();

private:
    void read();
    void answer(const Answer& answer);
    void writePiece();
    void setAnswering(bool answering);

    QTcpSocket* m_socket;
    QRandomGenerator m_random;
    Handler m_handler;
    std::atomic<int>& m_openStreams;
    QTimer m_pace;
    QByteArray m_received;
    QByteArray m_unsent;
    QByteArray m_heldBack;
    Turn::Delivery m_delivery = Turn::Delivery::Whole;
    qsizetype m_largestPiece = 0;
    bool m_answering = false;
};

} // namespace belay::test
