#include "views/setup/saved_servers.h"

#include <QSettings>
#include <QUrl>

namespace belay {
namespace {

constexpr auto serversSetting = "servers";

void setListed(const QString& address, bool listed)
{
    QStringList servers = savedServers();
    servers.removeAll(address);
    if (listed)
        servers.prepend(address);
    QSettings().setValue(serversSetting, servers);
}

} // namespace

QString addressOf(const QString& link)
{
    // The first of several stands for them all.
    QUrl url(link.section(',', 0, 0).simplified().section(' ', 0, 0));
    // The path ends in the token. What comes before that tells apart the servers behind one proxy.
    QStringList segments = url.path().split('/', Qt::SkipEmptyParts);
    segments.resize(std::max<qsizetype>(segments.size() - 1, 0));
    url.setPath(segments.isEmpty() ? QString() : '/' + segments.join('/'));
    return url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

QStringList savedServers()
{
    return QSettings().value(serversSetting).toStringList();
}

void saveServer(const QString& link, QObject* context, const Callback<Done>& done)
{
    const QString address = addressOf(link);
    writeSecret(address, link, context, [address, done](const Result<>& saved) {
        if (saved)
            setListed(address, true);
        done(saved);
    });
}

void readSavedLink(const QString& address, QObject* context, const Callback<QString>& done)
{
    readSecret(address, context, done);
}

void forgetServer(const QString& address, QObject* context, const Callback<Done>& done)
{
    setListed(address, false);
    deleteSecret(address, context, done);
}

} // namespace belay
