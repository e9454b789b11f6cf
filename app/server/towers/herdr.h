#pragma once

#include "app/server/towers/herdr_request.h"
#include "app/server/towers/tower_peer.h"

#include <QPointer>
#include <QProcessEnvironment>

namespace belay {

/// `HERDR_SOCKET_PATH`, else `herdr/herdr.sock` in the user's configuration folder. Empty if there is no such folder.
QString herdrSocketPath(const QProcessEnvironment& environment);

/// A Herdr, the terminal multiplexer for coding agents. It has no row while its socket is not there.
class Herdr : public TowerPeer
{
    Q_OBJECT

public:
    Herdr(QString path, QObject* parent);

    /// From the next reading on, Herdr's events bring one too.
    void follow();

private:
    void read() override;
    void runOutOfTime() override;
    void takeSnapshot(const Json& reply);
    void fail(const QString& reason);
    void subscribe(const QStringList& panes);
    void unsubscribe();

    QString m_path;
    bool m_following = false;
    QPointer<HerdrRequest> m_snapshot;
    HerdrRequest* m_subscription = nullptr;
    bool m_accepted = false;
    QStringList m_panes; ///< Those that the subscription names.
};

} // namespace belay
