#include "app/platform/logging/log.h"

#include "models/base/enum_names.h"
#include "models/base/text.h"
#include "models/base/timestamp.h"

#include <mutex>

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace belay {

Q_LOGGING_CATEGORY(lcAudit, "belay.audit", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcConfig, "belay.config", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcEngine, "belay.engine", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcFault, "belay.fault", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcServer, "belay.server", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcSources, "belay.sources", QtCriticalMsg)
Q_LOGGING_CATEGORY(lcStore, "belay.store", QtCriticalMsg)

namespace {

/// So that a line fits in PIPE_BUF, and a pipe takes all of it at once.
constexpr qsizetype longestLogMessage = 1'000;
constexpr int readerPatienceMs = 200;

struct LogLevel
{
    const char* name;
    int priority; ///< As syslog numbers them.
};

LogLevel levelOf(QtMsgType type)
{
    switch (type) {
    case QtDebugMsg:
        return {"debug", 7};
    case QtInfoMsg:
        return {"info", 6};
    case QtWarningMsg:
        return {"warning", 4};
    case QtCriticalMsg:
    case QtFatalMsg:
        break;
    }
    return {"error", 3};
}

/// The variable is inherited, so it counts only while it names the very stream.
bool writesToJournal()
{
    struct stat stream = {};
    return fstat(STDERR_FILENO, &stream) == 0
        && qgetenv("JOURNAL_STREAM").toStdString()
        == std::to_string(stream.st_dev) + ':' + std::to_string(stream.st_ino);
}

bool writeLogLine(QtMsgType type, const char* category, const QString& message, int patienceMs)
{
    static const bool isJournal = writesToJournal();
    const LogLevel level = levelOf(type);
    const QString head =
        isJournal ? QString("<%1>").arg(level.priority) : toIsoText(currentTime()) + ' ' + level.name + ' ';
    const QByteArray line =
        (head + category + ": " + shortened(revealInvisible(message), longestLogMessage) + '\n').toUtf8();
    pollfd stream{STDERR_FILENO, POLLOUT, 0};
    return poll(&stream, 1, patienceMs) == 1 && stream.revents == POLLOUT
        && write(STDERR_FILENO, line.constData(), static_cast<std::size_t>(line.size())) == line.size();
}

/// A reader that has stopped costs lines, which are counted, and never holds up the engine.
void handleLogMessage(QtMsgType type, const QMessageLogContext& context, const QString& message)
{
    static std::mutex mutex;
    static qint64 lost = 0;
    const std::scoped_lock lock(mutex);
    if (lost > 0 && writeLogLine(QtWarningMsg, "belay.server", "The log lost " + counted(lost, "line") + '.', 0))
        lost = 0;
    if (lost > 0 || !writeLogLine(type, context.category ? context.category : "default", message, readerPatienceMs))
        ++lost;
}

} // namespace

void logToStandardError()
{
    QLoggingCategory::setFilterRules("belay.*.info=true\nbelay.*.warning=true");
    qInstallMessageHandler(handleLogMessage);
}

QDebug operator<<(QDebug line, const Error& error)
{
    const QString code = nameOf(error.code);
    line << qUtf8Printable(error.code == ErrorCode::Storage ? code + ": " + error.message : code);
    return line;
}

void logIfFailed(const QLoggingCategory& category, const char* what, const Result<>& result)
{
    if (!result && category.isWarningEnabled())
        QMessageLogger().warning(category) << what << result.error();
}

} // namespace belay
