#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

#include <stdexcept>

#include <fcntl.h>
#include <unistd.h>

using namespace belay;
using namespace belay::test;

namespace {

/// While it lives, the log of a server goes to a pipe that only `take` reads.
class PipedLog
{
public:
    PipedLog() : m_handler(qInstallMessageHandler(nullptr)), m_errors(dup(STDERR_FILENO))
    {
        if (pipe(m_pipe.data()) != 0)
            abortTest("Cannot make a pipe.");
        fcntl(m_pipe[0], F_SETFL, O_NONBLOCK);
        dup2(m_pipe[1], STDERR_FILENO);
        logToStandardError();
    }

    ~PipedLog()
    {
        QLoggingCategory::setFilterRules({});
        qInstallMessageHandler(m_handler);
        dup2(m_errors, STDERR_FILENO);
        for (const int descriptor : {m_errors, m_pipe[0], m_pipe[1]})
            close(descriptor);
    }
    Q_DISABLE_COPY_MOVE(PipedLog)

    QString take()
    {
        QByteArray bytes(1 << 21, '\0');
        bytes.resize(std::max<qsizetype>(read(m_pipe[0], bytes.data(), static_cast<std::size_t>(bytes.size())), 0));
        return QString::fromUtf8(bytes);
    }

private:
    QtMessageHandler m_handler;
    int m_errors;
    std::array<int, 2> m_pipe{};
};

} // namespace

class LoggingTest : public QObject
{
    Q_OBJECT

private slots:
    void onlyFaultsAreToldUnlessAServerRuns()
    {
        QVERIFY(!lcAudit().isInfoEnabled());
        QVERIFY(!lcStore().isWarningEnabled());
        QVERIFY(lcFault().isCriticalEnabled());
    }

    void aMessageIsOneShortLineWhateverItHolds()
    {
        PipedLog piped;
        qCInfo(lcServer).noquote() << "one\n<0>two\r\x1b[2J" + QString(100'000, 'x');
        const QString line = piped.take();
        VERIFY_CONTAINS(line, QRegularExpression(R"(^20\S+Z info belay\.server: one\S+<0>two\S+\n\z)"));
        QCOMPARE(line.count(QRegularExpression("\\p{Cc}")), 1);
        QVERIFY(line.size() < 1'100);
    }

    void neitherAnErrorNorAnExceptionIsQuoted()
    {
        PipedLog piped;
        logIfFailed(lcSources(), "No luck:", Error{ErrorCode::CheckFailed, "Vivian owes 10.99."});
        const Result<int> thrown = guarded("a sum", []() -> Result<int> { throw std::out_of_range("Vivian"); });
        VERIFY_ERROR(thrown, ErrorCode::Internal, "in a sum");

        const QString lines = piped.take();
        VERIFY_CONTAINS(lines, "warning belay.sources: No luck: check_failed");
        VERIFY_CONTAINS(lines, "error belay.fault: Belay failed in a sum, with the exception std::out_of_range.");
        QVERIFY(!(lines + thrown.error().message).contains("Vivian"));
    }

    void aReaderThatStopsCostsOnlyLines()
    {
        PipedLog piped;
        constexpr int sent = 3'000;
        for (int line = 0; line < sent; ++line)
            qCInfo(lcAudit) << QString(900, 'x');
        const qsizetype kept = piped.take().count('\n');
        qCInfo(lcAudit) << "Again.";
        const QString lines = piped.take().remove(',');
        VERIFY_CONTAINS(lines, QString("The log lost %1 lines.").arg(sent - kept));
        VERIFY_CONTAINS(lines, "Again.");
    }
};

BELAY_TEST(LoggingTest)
#include "logging_test.moc"
