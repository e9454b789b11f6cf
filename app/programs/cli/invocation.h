#pragma once

#include "app/programs/cli/arguments.h"
#include "app/programs/cli/terminal/console.h"
#include "app/server/access/access.h"
#include "models/base/name_lookup.h"

#include <QTemporaryDir>

namespace belay {

enum class ExitStatus { Done, Failed, WrongUsage };

/// One run of `belay`: what it was asked, its console, its way to the engine, and how it ends. Verbs use it as the
/// context of their requests and the parent of their objects.
class Invocation : public QObject
{
    Q_OBJECT

public:
    /// `verbs` must outlive it.
    Invocation(const QStringList& words, const Verbs& verbs, const QProcessEnvironment& environment);
    ~Invocation() override;

    /// Runs the verb on the event loop, and returns the process's exit status.
    int exec();

    [[nodiscard]] const Arguments& arguments() const { return m_arguments; }
    [[nodiscard]] const QProcessEnvironment& environment() const { return m_environment; }
    [[nodiscard]] bool wantsJson() const { return m_arguments.has("json"); }
    Console& console() { return m_console; }

    // These end the invocation when they fail, so the caller only has to return.
    std::optional<QString> workspace();
    /// Never the per-user one unasked: a nightly backup that lacks `-w` would keep copies of the demo.
    std::optional<QString> namedWorkspace();
    /// To the server of `--attach`, or else to the workspace's engine.
    /// With `Scope::Everything` it is there to stay, and so never gives up reconnecting.
    [[nodiscard]] bool openConnection(Scope scope = Scope::Requested);
    /// As if `-w` named the folder, which is then kept at least until the engine has stopped.
    [[nodiscard]] bool openTemporaryWorkspace(std::shared_ptr<QTemporaryDir> folder);
    /// Each leaves `value` alone if the option was not given.
    [[nodiscard]] bool readNumber(const QString& option, qint64 least, qint64 most, std::optional<qint64>& value);
    template<NamedEnum E>
    [[nodiscard]] bool readChoice(const QString& option, std::optional<E>& value);

    /// For a verb that deals with its connection's failures itself.
    Connection& keep(std::unique_ptr<Access> access) { return (m_access = std::move(access))->connection(); }

    Connection& connection() { return m_access->connection(); }
    [[nodiscard]] const Access& access() const { return *m_access; }
    /// Whether agents stop working when this process ends.
    [[nodiscard]] bool ownsEngine() const { return m_access->ownsEngine(); }

    /// A callback that ends the invocation on an error, and otherwise hands the value to `next`.
    template<class T>
    Callback<T> then(std::function<void(T)> next);
    template<class C>
    void send(C command, std::function<void(typename C::Reply)> next)
    {
        connection().send(std::move(command), this, then(std::move(next)));
    }
    template<class Q>
    void query(Q query, std::function<void(typename Q::Reply)> next)
    {
        connection().query(std::move(query), this, then(std::move(next)));
    }

    /// For a verb that waits: from now on, an engine that cannot go on ends the invocation with its reason.
    void failOnEngineProblem();
    /// Replaces what Ctrl+C, a request to end or a failed output does. The handler must end the invocation.
    void onInterrupt(std::function<void()> handler) { m_interruptHandler = std::move(handler); }

    /// A `belay` command for the user to type, with what it needs to reach the same workspace.
    [[nodiscard]] QString commandLine(const QString& words) const;

    /// Only the first of these counts. `result` is printed under `--json`.
    void finish(const Json& result, ExitStatus status = ExitStatus::Done);
    void fail(const Error& error);
    void failUsage(const QString& message);
    /// For a verb that has printed its JSON itself.
    void end(ExitStatus status);
    [[nodiscard]] bool hasEnded() const { return m_status.has_value(); }

private:
    void start();
    void printHelp();
    void report(const Error& error, ExitStatus status);
    bool adopt(Result<std::unique_ptr<Access>> access);
    void noteConnectionState(ConnectionState state);
    void interrupt();

    const Verbs& m_verbs;
    QProcessEnvironment m_environment;
    Arguments m_arguments;
    Console m_console;
    std::shared_ptr<QTemporaryDir> m_temporaryWorkspace;
    std::unique_ptr<Access> m_access;
    QString m_target; ///< The options that name the workspace or server in use, if it needs any.
    bool m_stays = false;
    bool m_wasConnected = false;
    bool m_watchesProblems = false;
    QTimer m_reconnectDeadline;
    std::function<void()> m_interruptHandler;
    std::optional<ExitStatus> m_status;
};

/// The text as one word of a shell command.
QString shellWord(const QString& text);

template<NamedEnum E>
bool Invocation::readChoice(const QString& option, std::optional<E>& value)
{
    if (!m_arguments.has(option))
        return true;
    value = enumNamed<E>(m_arguments.value(option));
    if (!value) {
        const QString given = m_arguments.value(option);
        failUsage(QString("--%1 cannot be \"%2\". %3").arg(option, given, suggestion(given, allNames<E>())));
    }
    return value.has_value();
}

template<class T>
Callback<T> Invocation::then(std::function<void(T)> next)
{
    return [this, next = std::move(next)](Result<T> result) {
        if (!result)
            fail(result.error());
        else if (!hasEnded())
            next(*std::move(result));
    };
}

} // namespace belay
