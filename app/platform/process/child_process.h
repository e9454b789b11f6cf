#pragma once

#include "models/base/result.h"
#include "models/base/timestamp.h"

#include <QProcess>
#include <QTimer>

namespace belay {

struct ProcessSpec
{
    QString program; ///< A path, relative to `folder`, or a name to find in the `PATH` of `environment`.
    QStringList arguments;
    QString folder;
    QProcessEnvironment environment; ///< All that the child gets. Start from `minimalEnvironment`.
    bool mergeOutput = false;        ///< Standard error arrives as `output`, in the order of writing.

    friend bool operator==(const ProcessSpec&, const ProcessSpec&) = default;
};

struct ProcessExit
{
    int status = 0;
    int signal = 0; ///< Not 0 if a signal ended it.

    /// "exited with status 3", "was ended by signal 9".
    [[nodiscard]] QString text() const;
};

/// The few variables of `parent` that any program needs: `PATH`, `HOME`, the user, the locale. Never a key.
QProcessEnvironment minimalEnvironment(const QProcessEnvironment& parent);

/// One run of a program, in a process group of its own and without Belay's terminal. The whole group is killed when
/// the program exits, when this object goes, and when Belay dies, even by SIGKILL. Only a process that leaves the
/// group, as a daemon does, outlives it. Use `deleteLater` from a slot of this object's signals.
class ChildProcess : public QObject
{
    Q_OBJECT

public:
    explicit ChildProcess(QObject* parent = nullptr);
    ~ChildProcess() override;

    /// Call it once. After an error, which is `Unavailable`, no signal comes.
    Result<> start(const ProcessSpec& spec);
    [[nodiscard]] bool isRunning() const { return m_group != 0; }

    void write(const QByteArray& bytes);
    /// How much of what was written the child has had no chance to read, because its pipe is full.
    [[nodiscard]] qint64 unsentBytes() const { return m_process.bytesToWrite(); }
    void closeInput();

    /// Closes the input, sends SIGTERM after `grace`, and SIGKILL after as long again.
    void stop(Milliseconds grace);
    void kill();

signals:
    void output(const QByteArray& bytes);
    void errorOutput(const QByteArray& bytes);
    /// Comes once, after all output.
    void finished(const belay::ProcessExit& exit);

private:
    Result<> startGuard();
    void escalate();
    void signalGroup(int signal);
    void cleanUp();

    QProcess m_process;
    QProcess m_guard;
    QTimer m_escalation;
    qint64 m_group = 0;
    bool m_terminated = false;
};

} // namespace belay
