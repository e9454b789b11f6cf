#include "app/platform/http/listener.h"

#include "app/platform/http/client_socket.h"
#include "app/platform/http/shared_key.h"
#include "app/platform/logging/log.h"

#include <QFile>
#include <QSslKey>
#include <QSslSocket>

namespace belay::http {
namespace {

/// How many connections past the limit are told why they are turned away. Any more are just closed.
constexpr int refusalsAtOnce = 32;

Result<QByteArray> readPem(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{ErrorCode::Configuration, QString("Cannot read %1: %2.").arg(path, file.errorString())};
    return file.read(maxInputBytes);
}

} // namespace

Result<QSslConfiguration> loadCertificate(const QString& certificatePath, const QString& keyPath)
{
    const Result<QByteArray> certificatePem = readPem(certificatePath);
    const Result<QByteArray> keyPem = readPem(keyPath);
    if (!certificatePem || !keyPem)
        return (certificatePem ? keyPem : certificatePem).error();

    const QList<QSslCertificate> chain = QSslCertificate::fromData(*certificatePem);
    if (chain.isEmpty())
        return Error{ErrorCode::Configuration, certificatePath + " holds no certificate in PEM form."};
    const QSslKey key(*keyPem, chain.first().publicKey().algorithm());
    if (key.isNull()) {
        return Error{ErrorCode::Configuration,
                     keyPath + " holds no unencrypted RSA or EC key in PEM form that suits the certificate."};
    }
    // Qt has no call for this, and would fail every handshake in silence. A private key's encoding holds its public
    // half, which is how the certificate's key ends.
    if (!key.toDer().contains(chain.first().publicKey().toDer().right(32)))
        return Error{ErrorCode::Configuration, QString("%1 is not the key of %2.").arg(keyPath, certificatePath)};

    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setLocalCertificateChain(chain);
    tls.setPrivateKey(key);
    tls.setProtocol(QSsl::TlsV1_2OrLater);
    tls.setPeerVerifyMode(QSslSocket::VerifyNone); // Clients show tokens, not certificates.
    return tls;
}

Listener::Listener(Handler handler, const SocketLimits& limits, std::optional<QSslConfiguration> tls)
    : m_handler(std::move(handler)), m_limits(limits), m_tls(std::move(tls))
{
    setListenBacklogSize(1024);
    // Qt stops accepting for good after an error, such as running out of file descriptors.
    connect(this, &QTcpServer::acceptError, this, [this] {
        qCWarning(lcServer) << "A connection was not accepted:" << errorString();
        QTimer::singleShot(std::chrono::milliseconds(250), this, [this] {
            if (isListening())
                resumeAccepting();
        });
    });
}

Listener::~Listener()
{
    qDeleteAll(findChildren<ClientSocket*>(Qt::FindDirectChildrenOnly));
}

void Listener::drain()
{
    close();
    for (ClientSocket* client : std::vector(m_clients))
        client->finish();
}

Result<> Listener::checkRoomFor(const Holder& holder) const
{
    int own = 0;
    int unprivileged = 0;
    for (const ClientSocket* client : m_clients) {
        if (const std::optional<Holder>& other = client->holder()) {
            own += other->key == holder.key ? 1 : 0;
            unprivileged += other->isPrivileged ? 0 : 1;
        }
    }
    if (const int share = std::max(m_limits.connections / 2, 1); own >= share) {
        return Error{
            ErrorCode::LimitExceeded,
            QString("This token is at its limit of %1 connections. Close some, or try again soon.").arg(share)};
    }
    if (!holder.isPrivileged && unprivileged >= m_limits.connections - m_limits.connections / 4)
        return Error{ErrorCode::LimitExceeded, "The remaining connections are kept for operators. Try again soon."};
    return Done{};
}

void Listener::incomingConnection(qintptr descriptor)
{
    auto* encrypted = m_tls || !m_relayKey.isEmpty() ? new QSslSocket : nullptr;
    std::unique_ptr<QTcpSocket> socket(encrypted ? encrypted : new QTcpSocket);
    const bool hasRoom = makeRoom();
    if (!socket->setSocketDescriptor(descriptor) || std::ssize(m_clients) >= m_limits.connections + refusalsAtOnce)
        return;

    const Handler turnAway = [limit = m_limits.connections](Exchange& exchange) {
        const QString message = QString("The server is at its limit of %1 connections. Try again soon.").arg(limit);
        exchange.respond(errorResponse(503, {ErrorCode::LimitExceeded, message}));
    };
    auto* client = new ClientSocket(socket.release(), m_limits, hasRoom ? m_handler : turnAway, *this);
    m_clients.push_back(client);
    connect(client, &ClientSocket::ended, this, [this, client] {
        std::erase(m_clients, client);
        if (isDrained())
            emit drained();
    });
    if (!hasRoom)
        client->closeAfterReply();
    if (!encrypted)
        return;
    if (m_tls) {
        encrypted->setSslConfiguration(*m_tls);
    } else {
        useSharedKey(*encrypted, m_relayKey);
        client->expectIntroduction();
    }
    encrypted->startServerEncryption();
}

/// Connections that say nothing, or have been refused, give way, so that they cannot keep others out.
bool Listener::makeRoom()
{
    if (std::ssize(m_clients) < m_limits.connections)
        return true;
    const auto spare = std::ranges::find_if(
        m_clients, [](const ClientSocket* client) { return client->isSpare() || client->isLoitering(); });
    if (spare != m_clients.end())
        (*spare)->close();
    return std::ssize(m_clients) < m_limits.connections;
}

} // namespace belay::http
