#include "tests/support/program.h"

#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QDir>
#include <QSocketNotifier>

#include <csignal>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace belay::test {

Json Exit::json() const
{
    Result<Json> value = parseJson(out.toUtf8());
    if (!value)
        abortTest(value.error().message + '\n' + describe());
    return *std::move(value);
}

QByteArray Exit::describe() const
{
    return QString("exit %1\nstderr: %2\nstdout: %3")
        .arg(QString::number(status), err.left(1000), out.right(2500))
        .toUtf8();
}

Program::Program(const QStringList& arguments, const ProgramOptions& options)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (options.terminal) {
        environment.insert("TERM", "xterm");
        openTerminal();
    } else {
        m_process.setChildProcessModifier(options.confine);
    }
    for (const QString& name : options.environment.keys())
        environment.insert(name, options.environment[name]);
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(options.folder.isEmpty() ? QDir::homePath() : options.folder);
    m_process.setStandardInputFile(options.inputFile.isEmpty() ? QProcess::nullDevice() : options.inputFile);
    if (!options.outputFile.isEmpty())
        m_process.setStandardOutputFile(options.outputFile);

    QObject::connect(&m_process, &QProcess::readyReadStandardOutput, &m_process,
                     [this] { m_out += m_process.readAllStandardOutput(); });
    QObject::connect(&m_process, &QProcess::readyReadStandardError, &m_process,
                     [this] { m_err += m_process.readAllStandardError(); });
    m_process.start(programPath("belay"), arguments);
    if (!m_process.waitForStarted(-1))
        abortTest("Cannot start belay: " + m_process.errorString());
}

Program::~Program()
{
    m_process.disconnect();
    m_process.kill();
    m_process.waitForFinished(-1);
    if (m_terminalNotifier) {
        m_terminalNotifier.reset();
        close(m_terminal);
        close(m_childTerminal);
    }
}

void Program::openTerminal()
{
    m_terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (m_terminal < 0 || grantpt(m_terminal) != 0 || unlockpt(m_terminal) != 0)
        abortTest("Cannot open a pseudo-terminal.");
    // It stays open here too, so that the child's last words can be read after it has gone.
    m_childTerminal = open(ptsname(m_terminal), O_RDWR | O_NOCTTY | O_CLOEXEC);
    const winsize size{.ws_row = 40, .ws_col = 120};
    ioctl(m_terminal, TIOCSWINSZ, &size);
    m_process.setChildProcessModifier([terminal = m_childTerminal] {
        setsid();
        ioctl(terminal, TIOCSCTTY, 0);
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
            dup2(terminal, stream);
    });
    m_terminalNotifier = std::make_unique<QSocketNotifier>(m_terminal, QSocketNotifier::Read);
    QObject::connect(m_terminalNotifier.get(), &QSocketNotifier::activated, &m_process, [this] { readTerminal(); });
}

void Program::readTerminal()
{
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; m_terminal >= 0 && (size = read(m_terminal, buffer.data(), buffer.size())) > 0;)
        m_out += QByteArray(buffer.data(), size).replace('\r', "");
}

bool Program::waitFor(const QString& text)
{
    const QByteArray wanted = text.toUtf8();
    if (!waitUntil([&] { return m_out.indexOf(wanted, m_matched) >= 0 || !isRunning(); }))
        return false;
    readTerminal();
    const qsizetype found = m_out.indexOf(wanted, m_matched);
    if (found >= 0)
        m_matched = found + wanted.size();
    return found >= 0;
}

void Program::type(const QByteArray& keys)
{
    if (write(m_terminal, keys.constData(), keys.size()) != keys.size())
        abortTest("Cannot type at the terminal.");
}

void Program::sendSignal(int signal)
{
    if (isRunning())
        kill(static_cast<pid_t>(m_process.processId()), signal);
}

Exit Program::waitForExit()
{
    if (!waitUntil([this] { return !isRunning(); }))
        return {-1, output(), "It did not end. " + errors()};
    readTerminal();
    return {m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1, output(), errors()};
}

Exit runBelay(const QStringList& arguments, const ProgramOptions& options)
{
    return Program(arguments, options).waitForExit();
}

} // namespace belay::test
