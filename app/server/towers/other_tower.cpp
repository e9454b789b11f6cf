#include "app/server/towers/other_tower.h"

#include "app/platform/remote/remote_connection.h"
#include "models/client/tower_watch.h"

namespace belay {
namespace {

/// Only words of our own, since an error's message comes from the far end and could repeat the link.
QString reasonFor(const Error& error)
{
    switch (error.code) {
    case ErrorCode::Unauthorized:
        return "its link's token is wrong or revoked";
    case ErrorCode::Forbidden:
        return "it refuses its link's role or host name";
    case ErrorCode::Incompatible:
        return "it runs another version of Belay";
    case ErrorCode::Configuration:
        return "its link or SSL_CERT_FILE cannot be used";
    case ErrorCode::Unavailable:
        return "its certificate is not trusted, or it cannot serve now";
    case ErrorCode::Disconnected:
        return "no Belay answers at its link";
    default:
        return "it answered with the error " + nameOf(error.code);
    }
}

} // namespace

OtherTower::OtherTower(TowerConfig config, QString authoritiesFile, QObject* parent)
    : TowerPeer(
        {.id = "tower/" + config.name, .role = config.head ? RowRole::HeadTower : RowRole::Tower, .name = config.name},
        parent),
      m_config(std::move(config)),
      m_authoritiesFile(std::move(authoritiesFile))
{ }

void OtherTower::read()
{
    const auto take = [this](const Result<Tower>& tower) {
        if (tower)
            show(tower->state);
        else
            showUnreachable(reasonFor(tower.error()));
        // The next reading may replace the connection, which is still in this call.
        QMetaObject::invokeMethod(this, &OtherTower::finishReading, Qt::QueuedConnection);
    };
    if (!m_connection || m_connection->state() == ConnectionState::Closed) {
        if (const Result<> dialled = dial(); !dialled)
            return take(dialled.error());
    }
    m_connection->query(GetTower{.local = true}, this, take);
}

Result<> OtherTower::dial()
{
    const Result<EngineAddress> address = parseLink(m_config.link);
    if (!address)
        return address.error();
    RemoteOptions options{.locate = [found = *address] { return Result<EngineAddress>(found); }};
    if (!m_authoritiesFile.isEmpty() && address->base.scheme() == "https") {
        const Result<QList<QSslCertificate>> authorities = wire::loadAuthorities(m_authoritiesFile);
        if (!authorities)
            return authorities.error();
        options.authorities = *authorities;
    }
    m_connection = std::make_unique<RemoteConnection>(std::move(options));
    connect(m_connection.get(), &Connection::stateChanged, this, &OtherTower::noteState);
    connect(m_connection.get(), &Connection::updated, this, [this](const Update& update) {
        if (touchesTower(update))
            requestReading();
    });
    return Done{};
}

void OtherTower::noteState(ConnectionState state)
{
    if (const std::optional<Error> failure = m_connection->failure()) {
        m_wasLost = true;
        showUnreachable(reasonFor(*failure));
    } else if (state == ConnectionState::Connected && std::exchange(m_wasLost, false)) {
        refresh();
    }
}

} // namespace belay
