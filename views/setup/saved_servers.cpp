#include "views/setup/saved_servers.h"

#include <QCoreApplication>
#include <QSettings>
#include <QUrl>
#include <qt6keychain/keychain.h>

namespace belay {
namespace {

constexpr auto keychainService = "Belay";
constexpr auto serversSetting = "servers";

/// The job deletes itself.
template<class Job>
void runKeychainJob(Job* job, const QString& key, std::function<void(const Job&)> finished)
{
    job->setKey(key);
    job->setInsecureFallback(false);
    QObject::connect(job, &Job::finished, job, [job, finished = std::move(finished)] { finished(*job); });
    job->start();
}

/// An entry that is not there is no failure of the keychain.
Result<> outcomeOf(const QKeychain::Job& job)
{
    if (job.error() == QKeychain::NoError || job.error() == QKeychain::EntryNotFound)
        return Done{};
    return Error{ErrorCode::Unavailable, job.errorString()};
}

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
    return QUrl(link).toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

QStringList savedServers()
{
    return QSettings().value(serversSetting).toStringList();
}

void probeKeychain(QObject* context, const Callback<Done>& done)
{
    using Job = QKeychain::ReadPasswordJob;
    runKeychainJob<Job>(new Job(keychainService), "probe", [context = QPointer(context), done](const Job& job) {
        if (context)
            done(outcomeOf(job));
    });
}

void saveServer(const QString& link, QObject* context, const Callback<Done>& done)
{
    using Job = QKeychain::WritePasswordJob;
    auto* writing = new Job(keychainService);
    writing->setTextData(link);
    runKeychainJob<Job>(writing, addressOf(link), [context = QPointer(context), done](const Job& job) {
        const bool saved = job.error() == QKeychain::NoError;
        if (saved)
            setListed(job.key(), true);
        if (context)
            done(saved ? Result<>(Done{}) : Error{ErrorCode::Unavailable, job.errorString()});
    });
}

void readSavedLink(const QString& address, QObject* context, const Callback<QString>& done)
{
    using Job = QKeychain::ReadPasswordJob;
    runKeychainJob<Job>(new Job(keychainService), address, [context = QPointer(context), done](const Job& job) {
        if (context && job.error() == QKeychain::NoError)
            done(job.textData());
        else if (context)
            done(Error{ErrorCode::Unavailable, job.errorString()});
    });
}

void forgetServer(const QString& address, QObject* context, const Callback<Done>& done)
{
    using Job = QKeychain::DeletePasswordJob;
    setListed(address, false);
    runKeychainJob<Job>(new Job(keychainService), address, [context = QPointer(context), done](const Job& job) {
        if (context)
            done(outcomeOf(job));
    });
}

} // namespace belay
