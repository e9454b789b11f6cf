#include "views/setup/keychain.h"

#include <qt6keychain/keychain.h>

namespace belay {
namespace {

constexpr auto keychainService = "Belay";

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

} // namespace

void probeKeychain(QObject* context, const Callback<Done>& done)
{
    using Job = QKeychain::ReadPasswordJob;
    runKeychainJob<Job>(new Job(keychainService), "probe", [context = QPointer(context), done](const Job& job) {
        if (context)
            done(outcomeOf(job));
    });
}

void writeSecret(const QString& name, const QString& secret, QObject* context, const Callback<Done>& done)
{
    using Job = QKeychain::WritePasswordJob;
    auto* writing = new Job(keychainService);
    writing->setTextData(secret);
    runKeychainJob<Job>(writing, name, [context = QPointer(context), done](const Job& job) {
        if (context)
            done(job.error() == QKeychain::NoError ? Result<>(Done{})
                                                   : Error{ErrorCode::Unavailable, job.errorString()});
    });
}

void readSecret(const QString& name, QObject* context, const Callback<QString>& done)
{
    using Job = QKeychain::ReadPasswordJob;
    runKeychainJob<Job>(new Job(keychainService), name, [context = QPointer(context), done](const Job& job) {
        if (context && job.error() == QKeychain::NoError)
            done(job.textData());
        else if (context)
            done(Error{job.error() == QKeychain::EntryNotFound ? ErrorCode::NotFound : ErrorCode::Unavailable,
                       job.errorString()});
    });
}

void deleteSecret(const QString& name, QObject* context, const Callback<Done>& done)
{
    using Job = QKeychain::DeletePasswordJob;
    runKeychainJob<Job>(new Job(keychainService), name, [context = QPointer(context), done](const Job& job) {
        if (context)
            done(outcomeOf(job));
    });
}

} // namespace belay
