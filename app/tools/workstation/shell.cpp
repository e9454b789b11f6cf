#include "app/tools/workstation/shell.h"

#include "models/base/limits.h"
#include "models/base/text.h"

#include <QDir>
#include <QEventLoop>
#include <QFileInfo>
#include <QStandardPaths>
#include <QUuid>

#include <unistd.h>

namespace belay {
namespace {

constexpr qsizetype outputHeadBytes = 16 * kibibyte;
constexpr qsizetype outputTailBytes = 48 * kibibyte;
constexpr Milliseconds shellGrace(500);

/// Keeps both ends, since a command tends to say what it is doing first and what went wrong last.
class BoundedOutput
{
public:
    void append(const QByteArray& bytes)
    {
        m_total += bytes.size();
        const qsizetype room = std::min(outputHeadBytes - m_head.size(), bytes.size());
        m_head += bytes.first(room);
        m_tail = (m_tail + bytes.sliced(room)).right(outputTailBytes);
    }

    [[nodiscard]] QString text() const
    {
        const qint64 dropped = m_total - m_head.size() - m_tail.size();
        const QString gap = dropped == 0 ? QString() : QString("\n[%1 left out]\n").arg(counted(dropped, "byte"));
        return QString::fromUtf8(m_head + gap.toUtf8() + m_tail);
    }

private:
    QByteArray m_head;
    QByteArray m_tail;
    qint64 m_total = 0;
};

/// A field of `--mount`, which is a line of CSV.
QString mountField(const QString& key, QString path)
{
    return '"' + key + '=' + path.replace('"', "\"\"") + '"';
}

/// Podman may stand in for `docker`, as a link or as a short script.
bool isPodman(const QString& engine)
{
    QFile script(engine);
    return engine.endsWith("/podman") || QFileInfo(engine).canonicalFilePath().endsWith("/podman")
        || (script.open(QIODevice::ReadOnly) && script.peek(2) == "#!"
            && script.read(4 * kibibyte).contains("/podman "));
}

QStringList containerArguments(const QString& engine, const QString& name, const Folder& folder,
                               const WorkstationSettings& settings)
{
    QStringList arguments{
        "run", "--rm", "--name=" + name, "--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges"};
    // So that the files it makes belong to the user. Podman maps ids only when it is not run as root.
    const bool podman = isPodman(engine);
    arguments << (podman && geteuid() != 0 ? "--userns=keep-id" : QString("--user=%1:%2").arg(getuid()).arg(getgid()));
    arguments << "--workdir=/work"
              << "--mount=type=bind," + mountField("source", folder.root()) + ",target=/work";
    for (const QString& path : folder.privatePaths()) {
        const QString target = mountField("target", QDir("/work").filePath(QDir(folder.root()).relativeFilePath(path)));
        // Unless it is told not to, Podman fills the tmpfs with what it covers. Docker does not know the option.
        arguments << (QFileInfo(path).isDir() ? "--mount=type=tmpfs," + target + (podman ? ",notmpcopyup" : "")
                                              : "--mount=type=bind,source=/dev/null," + target);
    }
    // A container outlives the command that started it, so it must end by itself if Belay dies.
    const qint64 seconds = std::chrono::ceil<std::chrono::seconds>(settings.shellTime).count() + 5;
    return arguments << "--entrypoint=timeout" << settings.containerImage << "-s"
                     << "KILL" << QString::number(seconds) << "sh";
}

Result<ShellResult> runToEnd(const ProcessSpec& spec, Milliseconds limit, const std::stop_token& cancellation)
{
    QEventLoop loop;
    ChildProcess child;
    BoundedOutput output;
    ShellResult result;
    const auto end = [&](ShellResult::Ending ending) {
        if (child.isRunning() && result.ending == ShellResult::Ending::Exited)
            result.ending = ending;
        child.stop(shellGrace);
    };
    QObject::connect(&child, &ChildProcess::output, &loop,
                     [&output](const QByteArray& bytes) { output.append(bytes); });
    QObject::connect(&child, &ChildProcess::finished, &loop, [&](const ProcessExit& exit) {
        result.exit = exit;
        loop.quit();
    });
    if (const Result<> started = child.start(spec); !started)
        return started.error();
    child.closeInput();
    QTimer::singleShot(limit, &loop, [&end] { end(ShellResult::Ending::TimedOut); });
    const std::stop_callback onCancel(cancellation, [&] {
        QMetaObject::invokeMethod(
            &loop, [&end] { end(ShellResult::Ending::Cancelled); }, Qt::QueuedConnection);
    });
    loop.exec();
    result.output = output.text();
    return result;
}

} // namespace

Result<QString> findContainerEngine(const QProcessEnvironment& environment)
{
    const QStringList folders = environment.value("PATH").split(':', Qt::SkipEmptyParts);
    for (const char* name : {"docker", "podman"}) {
        if (QString path = folders.isEmpty() ? QString() : QStandardPaths::findExecutable(name, folders);
            !path.isEmpty())
            return path;
    }
    return Error{ErrorCode::Refused,
                 "This agent's commands must run in a container, and there is neither docker nor podman in PATH."};
}

Result<ShellResult> runShell(const QString& command, const Folder& folder, const WorkstationSettings& settings,
                             const QProcessEnvironment& environment, const std::stop_token& cancellation)
{
    if (cancellation.stop_requested())
        return Error{ErrorCode::Conflict, "The command was cancelled before it began."};
    ProcessSpec spec{"/bin/sh", {"-c", "--", command}, folder.root(), minimalEnvironment(environment), true};
    if (settings.containerImage.isEmpty())
        return runToEnd(spec, settings.shellTime, cancellation);

    const Result<QString> engine = findContainerEngine(environment);
    if (!engine)
        return engine.error();
    const QString name = "belay-" + QUuid::createUuid().toString(QUuid::Id128);
    spec.program = *engine;
    spec.arguments = containerArguments(*engine, name, folder, settings) + spec.arguments;
    // These tell the command where its engine is. None of its environment enters the container.
    for (const char* key : {"CONTAINER_HOST", "DOCKER_CONFIG", "DOCKER_CONTEXT", "DOCKER_HOST", "XDG_RUNTIME_DIR"}) {
        if (environment.contains(key))
            spec.environment.insert(key, environment.value(key));
    }
    Result<ShellResult> result = runToEnd(spec, settings.shellTime, cancellation);
    if (result && result->ending != ShellResult::Ending::Exited) {
        spec.arguments = QStringList{"rm", "--force", name};
        if (const auto removed = runToEnd(spec, std::chrono::seconds(15), {}); !removed || removed->exit.status != 0)
            result->strayContainer = name;
    }
    return result;
}

} // namespace belay
