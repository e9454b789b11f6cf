#include "app/platform/process/child_process.h"

#include <QDir>
#include <QStandardPaths>

#include <csignal>
#include <unistd.h>

namespace belay {
namespace {

Result<QString> findProgram(const ProcessSpec& spec)
{
    if (!spec.program.contains('/')) {
        const QStringList folders = spec.environment.value("PATH").split(':', Qt::SkipEmptyParts);
        const QString found = folders.isEmpty() ? QString() : QStandardPaths::findExecutable(spec.program, folders);
        if (found.isEmpty()) {
            return Error{
                ErrorCode::Unavailable,
                QString("There is no program \"%1\" in PATH. Install it, or give its full path.").arg(spec.program)};
        }
        return found;
    }
    const QFileInfo file(QDir(spec.folder), spec.program);
    if (!file.isFile() || !file.isExecutable()) {
        return Error{ErrorCode::Unavailable,
                     QString(file.exists() ? "%1 is not executable." : "%1 does not exist.").arg(spec.program)};
    }
    return file.absoluteFilePath();
}

void startInNewSession(QProcess& process, const QString& program, const QStringList& arguments,
                       QProcessEnvironment environment)
{
    // Qt 6.4 takes an empty environment to mean "inherit everything".
    if (environment.isEmpty())
        environment.insert("PATH", "");
    process.setProcessEnvironment(environment);
    process.setChildProcessModifier([] { setsid(); });
    process.start(program, arguments);
}

} // namespace

QString ProcessExit::text() const
{
    return signal != 0 ? QString("was ended by signal %1").arg(signal) : QString("exited with status %1").arg(status);
}

QProcessEnvironment minimalEnvironment(const QProcessEnvironment& parent)
{
    QProcessEnvironment kept;
    for (const char* name :
         {"HOME", "LANG", "LC_ALL", "LC_CTYPE", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TZ", "USER"}) {
        if (parent.contains(name))
            kept.insert(name, parent.value(name));
    }
    return kept;
}

ChildProcess::ChildProcess(QObject* parent) : QObject(parent), m_process(this), m_guard(this), m_escalation(this)
{
    connect(&m_escalation, &QTimer::timeout, this, &ChildProcess::escalate);
    connect(&m_process, &QProcess::readyReadStandardOutput, this,
            [this] { emit output(m_process.readAllStandardOutput()); });
    connect(&m_process, &QProcess::readyReadStandardError, this,
            [this] { emit errorOutput(m_process.readAllStandardError()); });
    connect(&m_process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        cleanUp();
        emit finished(status == QProcess::NormalExit ? ProcessExit{.status = code}
                                                     : ProcessExit{.status = -1, .signal = code});
    });
}

ChildProcess::~ChildProcess()
{
    m_process.disconnect(this);
    cleanUp();
    m_process.waitForFinished();
}

Result<> ChildProcess::start(const ProcessSpec& spec)
{
    if (!QFileInfo(QDir(spec.folder).absolutePath()).isDir())
        return Error{ErrorCode::Unavailable, QString("The folder %1 does not exist.").arg(spec.folder)};
    const Result<QString> program = findProgram(spec);
    if (!program)
        return program.error();
    if (const Result<> guarded = startGuard(); !guarded)
        return guarded.error();

    m_process.setWorkingDirectory(spec.folder);
    m_process.setProcessChannelMode(spec.mergeOutput ? QProcess::MergedChannels : QProcess::SeparateChannels);
    startInNewSession(m_process, *program, spec.arguments, spec.environment);
    if (!m_process.waitForStarted()) {
        cleanUp();
        return Error{ErrorCode::Unavailable,
                     QString("%1 could not be started: %2.").arg(spec.program, m_process.errorString())};
    }
    m_group = m_process.processId();
    m_guard.write(QByteArray::number(m_group) + '\n');
    m_guard.waitForBytesWritten();
    return Done{};
}

/// The guard learns the group's id, then waits on a pipe that only Belay's death closes. Linux's parent-death signal
/// would reach just the child, not what it started, and would come when the starting thread ends.
Result<> ChildProcess::startGuard()
{
    m_guard.setStandardOutputFile(QProcess::nullDevice());
    m_guard.setStandardErrorFile(QProcess::nullDevice());
    startInNewSession(m_guard, "/bin/sh",
                      {"-c", R"(read -r group || exit; read -r _; kill -s KILL -- "-$group")", "belay-guard"}, {});
    if (!m_guard.waitForStarted())
        return Error{ErrorCode::Unavailable, QString("/bin/sh could not be started: %1.").arg(m_guard.errorString())};
    return Done{};
}

void ChildProcess::write(const QByteArray& bytes)
{
    if (isRunning())
        m_process.write(bytes);
}

void ChildProcess::closeInput()
{
    m_process.closeWriteChannel();
}

void ChildProcess::stop(Milliseconds grace)
{
    if (!isRunning() || m_escalation.isActive())
        return;
    closeInput();
    m_escalation.start(grace);
}

void ChildProcess::kill()
{
    signalGroup(SIGKILL);
}

void ChildProcess::escalate()
{
    signalGroup(std::exchange(m_terminated, true) ? SIGKILL : SIGTERM);
    m_escalation.start();
}

void ChildProcess::signalGroup(int signal)
{
    if (isRunning())
        ::kill(static_cast<pid_t>(-m_group), signal);
}

void ChildProcess::cleanUp()
{
    kill();
    m_group = 0;
    m_escalation.stop();
    m_guard.kill();
    m_guard.waitForFinished();
}

} // namespace belay
