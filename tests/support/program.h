#pragma once

#include "models/base/json.h"

#include <QMap>
#include <QProcess>

#include <functional>
#include <memory>

class QSocketNotifier;

namespace belay::test {

struct ProgramOptions
{
    QMap<QString, QString> environment; ///< Added to the test's own, which holds no keys.
    QString folder;                     ///< Where it runs; by default the test's temporary home.
    QString inputFile;                  ///< Gives standard input, which is otherwise empty.
    QString outputFile;                 ///< Takes standard output instead.
    bool terminal = false;              ///< All three streams are one pseudo-terminal, read through `output()`.
    std::function<void()> confine;      ///< Runs in the child before the program does, to take something from it.
};

/// How a run of `belay` ended.
struct Exit
{
    int status = -1; ///< -1 if a signal ended it.
    QString out;
    QString err;

    /// Standard output, which must be exactly one JSON value.
    [[nodiscard]] Json json() const;
    /// Everything, for a failed check's message.
    [[nodiscard]] QByteArray describe() const;
};

/// The real `belay` as a child process, killed if it outlives this object. Waiting runs the event loop, so servers
/// in the test's own thread keep answering. A test folder that uses it needs `RUNS belay`.
class Program
{
public:
    explicit Program(const QStringList& arguments, const ProgramOptions& options = {});
    ~Program();
    Q_DISABLE_COPY_MOVE(Program)

    /// Standard output so far.
    [[nodiscard]] QString output() const { return QString::fromUtf8(m_out); }
    [[nodiscard]] QString errors() const { return QString::fromUtf8(m_err); }
    [[nodiscard]] qint64 id() const { return m_process.processId(); }
    [[nodiscard]] bool isRunning() const { return m_process.state() != QProcess::NotRunning; }

    /// Waits for `text` in the output that follows the previous match. False if the program ends without it.
    [[nodiscard]] bool waitFor(const QString& text);
    /// Types at the terminal. "\x03" is Ctrl+C and "\x04" is Ctrl+D.
    void type(const QByteArray& keys);
    void sendSignal(int signal);
    Exit waitForExit();

private:
    void openTerminal();
    void readTerminal();

    QProcess m_process;
    QByteArray m_out;
    QByteArray m_err;
    qsizetype m_matched = 0;
    int m_terminal = -1;
    int m_childTerminal = -1;
    std::unique_ptr<QSocketNotifier> m_terminalNotifier;
};

/// Runs `belay` to its end.
Exit runBelay(const QStringList& arguments, const ProgramOptions& options = {});

} // namespace belay::test

#define VERIFY_EXIT(exit, expected)                                                                                    \
    do {                                                                                                               \
        const belay::test::Exit& checkedExit = (exit);                                                                 \
        QVERIFY2(checkedExit.status == (expected), checkedExit.describe().constData());                                \
    } while (false)
