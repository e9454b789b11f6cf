#include "app/platform/process/child_process.h"
#include "tests/support/processes.h"
#include "tests/support/testing.h"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace belay;
using namespace belay::test;

class ChildProcessTest : public QObject
{
    Q_OBJECT

    struct Run
    {
        explicit Run(const ProcessSpec& spec)
        {
            connect(&child, &ChildProcess::output, &child, [this](const QByteArray& bytes) { out += bytes; });
            connect(&child, &ChildProcess::errorOutput, &child, [this](const QByteArray& bytes) { err += bytes; });
            connect(&child, &ChildProcess::finished, &child, [this](const ProcessExit& how) { exit = how; });
            must(child.start(spec));
        }

        bool ends()
        {
            return waitUntil([this] { return exit.has_value(); });
        }

        bool says(const char* text)
        {
            return waitUntil([&] { return out.contains(text); });
        }

        QByteArray out;
        QByteArray err;
        std::optional<ProcessExit> exit;
        ChildProcess child;
    };

    QTemporaryDir m_folder;
    /// Two shells that ignore the end of their input and SIGTERM.
    const QString m_stubborn = "trap '' TERM; (echo ready; while :; do sleep 1; done) & while :; do sleep 1; done";

    [[nodiscard]] ProcessSpec shell(const QString& script) const
    {
        return {"sh",
                {"-c", script, m_folder.path()},
                m_folder.path(),
                minimalEnvironment(QProcessEnvironment::systemEnvironment())};
    }

    [[nodiscard]] bool allAreGone() const
    {
        return waitUntil([this] { return processesMarked(m_folder.path()).isEmpty(); });
    }

private slots:
    void itCarriesInputOutputAndStatus()
    {
        Run run(shell("cat; pwd >&2; exit 3"));
        run.child.write("hello");
        run.child.closeInput();
        QVERIFY(run.ends());
        QCOMPARE(run.out, "hello");
        QCOMPARE(QString::fromUtf8(run.err).trimmed(), QFileInfo(m_folder.path()).canonicalFilePath());
        QCOMPARE(run.exit->text(), "exited with status 3");
    }

    void mergedOutputKeepsItsOrder()
    {
        ProcessSpec spec = shell("echo 1; echo 2 >&2; echo 3");
        spec.mergeOutput = true;
        Run run(spec);
        QVERIFY(run.ends());
        QCOMPARE(run.out, "1\n2\n3\n");
    }

    void theChildGetsNoOtherVariables()
    {
        qputenv("SOME_KEY", "secret");
        for (const QProcessEnvironment& environment : {shell("").environment, QProcessEnvironment()}) {
            Run run({.program = "/usr/bin/env", .environment = environment});
            QVERIFY(run.ends());
            QVERIFY(run.out.contains("PATH="));
            QVERIFY(!run.out.contains("SOME_KEY"));
        }
    }

    void aFailedStartNamesItsCause()
    {
        ProcessSpec spec = shell("");
        spec.program = "no-such-program";
        VERIFY_ERROR(ChildProcess().start(spec), ErrorCode::Unavailable, "no program \"no-such-program\" in PATH");
        spec.program = "./absent";
        VERIFY_ERROR(ChildProcess().start(spec), ErrorCode::Unavailable, "./absent does not exist");
        spec.folder = m_folder.filePath("nowhere");
        VERIFY_ERROR(ChildProcess().start(spec), ErrorCode::Unavailable, "nowhere does not exist");
    }

    void stoppingGoesOnlyAsFarAsItMust()
    {
        Run polite(shell("cat"));
        polite.child.stop(std::chrono::minutes(1));
        QVERIFY(polite.ends());
        QCOMPARE(polite.exit->text(), "exited with status 0");

        Run stubborn(shell(m_stubborn));
        QVERIFY(stubborn.says("ready"));
        stubborn.child.stop(Milliseconds(10));
        QVERIFY(stubborn.ends());
        QCOMPARE(stubborn.exit.value().signal, SIGKILL);
        QVERIFY(allAreGone());
    }

    void whatItStartedGoesWithIt()
    {
        Run run(shell("(while :; do sleep 1; done) & exit 0"));
        QVERIFY(run.ends());
        QVERIFY(allAreGone());
        {
            Run dropped(shell(m_stubborn));
            QVERIFY(dropped.says("ready"));
            QVERIFY(processesMarked(m_folder.path()).size() >= 2);
        }
        QVERIFY(allAreGone());
    }

    void nothingOutlivesAKilledParent()
    {
        const pid_t parent = fork();
        if (parent == 0) {
            ChildProcess child;
            must(child.start(shell(m_stubborn)));
            raise(SIGSTOP);
            _exit(0);
        }
        QCOMPARE(waitpid(parent, nullptr, WUNTRACED), parent);
        const bool started = waitUntil([this] { return processesMarked(m_folder.path()).size() >= 2; });
        ::kill(parent, SIGKILL);
        waitpid(parent, nullptr, 0);
        QVERIFY(started);
        QVERIFY(allAreGone());
    }
};

BELAY_TEST(ChildProcessTest)
#include "child_process_test.moc"
