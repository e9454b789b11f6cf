#include "app/programs/cli/invocation.h"

#include "app/programs/cli/help.h"
#include "app/tools/workspace/workspace.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace belay {

Invocation::Invocation(const QStringList& words, const Verbs& verbs, const QProcessEnvironment& environment)
    : m_verbs(verbs),
      m_environment(environment),
      m_arguments(parseArguments(words, verbs)),
      m_console(wantsJson(), m_environment)
{
    connect(&m_console, &Console::outputFailed, this, &Invocation::interrupt, Qt::QueuedConnection);
    m_reconnectDeadline.setSingleShot(true);
    m_reconnectDeadline.setInterval(std::chrono::seconds(15));
    connect(&m_reconnectDeadline, &QTimer::timeout, this, [this] { noteConnectionState(ConnectionState::Closed); });
}

Invocation::~Invocation()
{
    // The verb's objects use the connection and the console, so they go first.
    while (!children().isEmpty())
        delete children().back();
    if (m_access)
        connection().disconnect(this);
}

int Invocation::exec()
{
    catchSignals(this, [this] { interrupt(); });
    QMetaObject::invokeMethod(this, &Invocation::start, Qt::QueuedConnection);
    return QCoreApplication::exec();
}

void Invocation::start()
{
    if (m_arguments.mistake)
        return failUsage(m_arguments.mistake->message);
    if (m_arguments.has("version")) {
        m_console.print("belay " + QCoreApplication::applicationVersion());
        return finish({{"version", QCoreApplication::applicationVersion()}});
    }
    if (m_arguments.has("help"))
        return printHelp();
    if (m_arguments.verb)
        return m_arguments.verb->run(*this);
    m_console.printLines(overviewHelp(m_verbs, {}));
    m_console.separate();
    report({ErrorCode::Invalid, "A command is missing."}, ExitStatus::WrongUsage);
}

void Invocation::printHelp()
{
    const Lines help = m_arguments.verb ? verbHelp(*m_arguments.verb) : overviewHelp(m_verbs, m_arguments.topic);
    m_console.printLines(help);
    QString text;
    for (const Line& line : help)
        text += QString::fromUtf8(line.bytes(false)) + '\n';
    finish({{"help", text}});
}

std::optional<QString> Invocation::workspace()
{
    const Result<QString> folder = findWorkspace(m_arguments.value("workspace"), m_environment);
    if (!folder) {
        fail(folder.error());
        return std::nullopt;
    }
    return *folder;
}

std::optional<QString> Invocation::namedWorkspace()
{
    if (namesWorkspace(m_arguments.value("workspace"), m_environment))
        return workspace();
    failUsage("This folder is no workspace. Name one with -w.");
    return std::nullopt;
}

bool Invocation::openConnection(Scope scope)
{
    m_stays = scope == Scope::Everything;
    if (m_arguments.has("attach")) {
        // The link holds a token, so it is never printed.
        m_target = "--attach LINK";
        Result<std::unique_ptr<Access>> access = Access::toLink(m_arguments.value("attach"));
        if (!access)
            failUsage(access.error().message);
        return access && adopt(std::move(access));
    }
    const std::optional<QString> folder = workspace();
    if (m_arguments.has("workspace"))
        m_target = "-w " + shellWord(m_arguments.value("workspace"));
    return folder && adopt(Access::toWorkspace({.workspace = *folder, .scope = scope, .environment = m_environment}));
}

bool Invocation::openTemporaryWorkspace(std::shared_ptr<QTemporaryDir> folder)
{
    m_temporaryWorkspace = std::move(folder);
    m_arguments.options["workspace"] = QStringList{m_temporaryWorkspace->path()};
    return openConnection();
}

bool Invocation::adopt(Result<std::unique_ptr<Access>> access)
{
    if (!access) {
        fail(access.error());
        return false;
    }
    m_access = *std::move(access);
    connect(&connection(), &Connection::stateChanged, this, &Invocation::noteConnectionState);
    noteConnectionState(connection().state());
    return !hasEnded();
}

void Invocation::noteConnectionState(ConnectionState state)
{
    if (state == ConnectionState::Connecting) {
        m_console.setProgress("Connecting to " + connection().location());
    } else if (state == ConnectionState::Connected) {
        m_wasConnected = true;
        m_reconnectDeadline.stop();
    } else if (state == ConnectionState::Reconnecting && m_wasConnected) {
        m_console.setProgress("Reconnecting to " + connection().location());
        if (!m_stays && !m_reconnectDeadline.isActive())
            m_reconnectDeadline.start();
    } else {
        fail(connection().failure().value_or(Error{ErrorCode::Disconnected, "The engine has gone. Try again."}));
    }
}

bool Invocation::readNumber(const QString& option, qint64 least, qint64 most, std::optional<qint64>& value)
{
    if (!m_arguments.has(option))
        return true;
    bool isNumber = false;
    value = m_arguments.value(option).toLongLong(&isNumber);
    if (isNumber && *value >= least && *value <= most)
        return true;
    const QString upTo = most == std::numeric_limits<qint64>::max() ? QString("up") : QString("to %1").arg(most);
    failUsage(QString("--%1 must be a whole number from %2 %3.").arg(option, QString::number(least), upTo));
    return false;
}

void Invocation::failOnEngineProblem()
{
    if (std::exchange(m_watchesProblems, true))
        return;
    const auto consider = [this](const Overview& overview) {
        if (!overview.problem.isEmpty())
            fail({ErrorCode::Storage, overview.problem});
    };
    connect(&connection(), &Connection::updated, this, [consider](const Update& update) { consider(update.overview); });
    query(GetWorkspace{}, [consider](const WorkspaceInfo& info) { consider(info.overview); });
}

void Invocation::interrupt()
{
    if (hasEnded())
        return;
    m_console.cancelQuestion();
    if (m_interruptHandler)
        std::exchange(m_interruptHandler, nullptr)();
    else if (m_console.outputFailure())
        end(ExitStatus::Failed);
    else
        fail({ErrorCode::Unavailable, "Interrupted."});
}

QString Invocation::commandLine(const QString& words) const
{
    return QString("belay %1 %2").arg(words, m_target).trimmed();
}

void Invocation::finish(const Json& result, ExitStatus status)
{
    if (wantsJson() && !hasEnded())
        m_console.printData(toBytes(result, 2) + '\n');
    end(status);
}

void Invocation::fail(const Error& error)
{
    report(error, error.code == ErrorCode::Configuration ? ExitStatus::WrongUsage : ExitStatus::Failed);
}

void Invocation::failUsage(const QString& message)
{
    const QString help = QString("belay %1 --help").arg(m_arguments.topic).simplified();
    report({ErrorCode::Invalid, QString("%1 See \"%2\".").arg(message, help)}, ExitStatus::WrongUsage);
}

void Invocation::report(const Error& error, ExitStatus status)
{
    if (hasEnded())
        return;
    m_console.note("belay: " + error.message, Style::Danger);
    finish({{"error", encode(error)}}, status);
}

void Invocation::end(ExitStatus status)
{
    if (hasEnded())
        return;
    m_console.setProgress({});
    m_console.cancelQuestion();
    const std::optional<WriteFailure>& failure = m_console.outputFailure();
    if (failure && !failure->readerLeft)
        m_console.note("belay: Cannot write to standard output: " + failure->cause + '.', Style::Danger);
    m_status = failure && status == ExitStatus::Done ? ExitStatus::Failed : status;
    QCoreApplication::exit(static_cast<int>(*m_status));
}

QString shellWord(const QString& text)
{
    static const QRegularExpression harmless(R"(\A[\w@%+=:,./-]+\z)", QRegularExpression::UseUnicodePropertiesOption);
    return harmless.match(text).hasMatch() ? text : '\'' + QString(text).replace('\'', R"('\'')") + '\'';
}

} // namespace belay
