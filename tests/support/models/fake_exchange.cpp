#include "tests/support/models/fake_exchange.h"

#include <QTcpSocket>

namespace belay::test {

FakeExchange::FakeExchange(QTcpSocket* socket, quint32 seed, Handler handler, std::atomic<int>& openStreams,
                           QObject* parent)
    : QObject(parent), m_socket(socket), m_random(seed), m_handler(std::move(handler)), m_openStreams(openStreams)
{
    socket->setParent(this);
    socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    connect(socket, &QTcpSocket::readyRead, this, &FakeExchange::read);
    connect(&m_pace, &QTimer::timeout, this, &FakeExchange::writePiece);
    connect(socket, &QTcpSocket::disconnected, this, [this] {
        m_pace.stop();
        setAnswering(false);
        deleteLater();
    });
}

void FakeExchange::release()
{
    if (!m_answering || m_delivery != Turn::Delivery::Held)
        return;
    m_delivery = Turn::Delivery::Whole;
    m_unsent += m_heldBack;
    m_pace.start();
}

void FakeExchange::read()
{
    m_received += m_socket->readAll();
    const qsizetype headEnd = m_received.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    SeenRequest request;
    QByteArrayList lines = m_received.first(headEnd).split('\n');
    request.path = QString::fromUtf8(lines.takeFirst().split(' ').value(1));
    for (const QByteArray& line : lines)
        request.headers[line.left(line.indexOf(':')).toLower()] = line.mid(line.indexOf(':') + 1).trimmed();
    if (m_received.size() - headEnd - 4 < request.headers["content-length"].toLongLong())
        return;

    if (Result<Json> body = parseJson(std::exchange(m_received, {}).sliced(headEnd + 4), 128))
        request.body = *std::move(body);
    setAnswering(true);
    answer(m_handler(std::move(request)));
}

void FakeExchange::answer(const Answer& answer)
{
    const Turn& turn = answer.turn;
    m_delivery = turn.delivery;
    if (m_delivery == Turn::Delivery::HungUp) {
        m_socket->disconnectFromHost();
        return;
    }

    auto headers = turn.headers;
    if (turn.status != 200 && !headers.contains("retry-after"))
        headers.emplace("retry-after-ms", "1");
    headers.emplace("content-type", turn.status == 200 ? "text/event-stream" : "application/json");
    QByteArray head = "HTTP/1.1 " + QByteArray::number(turn.status) + " Scripted\r\n";
    for (const auto& [name, value] : headers)
        head += name + ": " + value + "\r\n";
    m_socket->write(head + "transfer-encoding: chunked\r\nconnection: close\r\n\r\n");

    m_unsent = answer.stream.content;
    m_heldBack = answer.stream.ending;
    if (!turn.raw && m_random.bounded(2) == 0) {
        m_unsent.replace("\n", "\r\n");
        m_heldBack.replace("\n", "\r\n");
    }
    if (m_delivery != Turn::Delivery::Held && m_delivery != Turn::Delivery::BrokenOff)
        m_unsent += m_heldBack;
    m_largestPiece = std::max<qsizetype>(64, m_unsent.size() / 20);
    m_pace.start();
}

void FakeExchange::writePiece()
{
    if (!m_unsent.isEmpty()) {
        const QByteArray piece = m_unsent.left(1 + m_random.bounded(qint64(m_largestPiece)));
        m_unsent.remove(0, piece.size());
        m_socket->write(QByteArray::number(piece.size(), 16) + "\r\n" + piece + "\r\n");
        m_socket->flush();
        return;
    }
    m_pace.stop();
    if (m_delivery == Turn::Delivery::Held)
        return;
    if (m_delivery != Turn::Delivery::BrokenOff)
        m_socket->write("0\r\n\r\n");
    setAnswering(false);
    m_socket->disconnectFromHost();
}

void FakeExchange::setAnswering(bool answering)
{
    if (std::exchange(m_answering, answering) != answering)
        m_openStreams += answering ? 1 : -1;
}

} // namespace belay::test
