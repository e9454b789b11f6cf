#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QDirIterator>
#include <QProcess>
#include <QRegularExpression>

using namespace belay::test;

class LayersTest : public QObject
{
    Q_OBJECT

    /// The product's sources that hold a match, in order.
    static QStringList filesMatching(const QRegularExpression& pattern)
    {
        QStringList found;
        for (const char* folder : {"app", "models", "views"}) {
            for (QDirIterator files(sourcePath(folder), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                const QString path = files.next();
                if (QString::fromUtf8(readFile(path)).contains(pattern))
                    found << QDir(sourcePath(".")).relativeFilePath(path);
            }
        }
        found.sort();
        return found;
    }

private slots:
    void includesFollowTheArrows_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QStringList>("allowed");
        // Each may use itself and those before it.
        QStringList earlier;
        for (const char* folder : {"models/base", "models/records", "models/protocol", "models/presentation",
                                   "models/client", "models/items", "app/platform", "app/config", "app/engine",
                                   "app/sources", "app/tools", "app/agents", "app/server"}) {
            earlier << folder + QString('/');
            QTest::newRow(folder) << folder << earlier;
        }
        QTest::newRow("the command line") << "app/programs/cli" << earlier + QStringList{"app/programs/cli/"};
        QTest::newRow("the desktop") << "app/programs/desktop"
                                     << earlier + QStringList{"views/", "app/programs/desktop/"};
        QTest::newRow("the rules") << "app/engine/rules" << earlier.first(3) + QStringList{"app/engine/rules/"};
        QTest::newRow("views") << "views" << QStringList{"models/", "views/"};

        // A feature knows only the shared folders; the shell alone knows the features.
        for (const QString& name : QDir(sourcePath("views")).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            if (name != "shell")
                QTest::newRow(qPrintable("views/" + name)) << "views/"
                        + name << QStringList{"models/", "views/theme/", "views/common/", "views/" + name + '/'};
        }
    }

    void everyFolderBelongsToAGroup()
    {
        const auto foldersIn = [](const char* layer) {
            return QDir(sourcePath(layer)).entryList(QDir::Dirs | QDir::NoDotAndDotDot).join(' ');
        };
        QCOMPARE(foldersIn("models"), "base client items presentation protocol records");
        QCOMPARE(foldersIn("app"), "agents config engine platform programs server sources tools");
    }

    void includesFollowTheArrows()
    {
        QFETCH(QString, folder);
        QFETCH(QStringList, allowed);
        const QRegularExpression include(R"re(^#include "(.+/.+)")re", QRegularExpression::MultilineOption);
        int found = 0;
        for (QDirIterator files(sourcePath(folder), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            const QString path = files.next();
            for (const QRegularExpressionMatch& match : include.globalMatch(QString::fromUtf8(readFile(path)))) {
                const QString header = match.captured(1);
                ++found;
                QVERIFY2(
                    std::ranges::any_of(allowed, [&header](const QString& start) { return header.startsWith(start); }),
                    qPrintable(path + " includes " + header));
            }
        }
        QVERIFY(found > 0);
    }

    void onlyTheSourcesAskWhichDatabaseTheyHave()
    {
        const QRegularExpression asks(
            "app/sources/(sqlite|postgres|relational)/|\\b(sqlite|postgres)::|\"(sqlite|postgres(ql)?):(//)?\"");
        QStringList askers = filesMatching(asks);
        QVERIFY(askers.contains("app/sources/driver.cpp"));
        askers.removeIf([](const QString& path) { return path.startsWith("app/sources/"); });
        QCOMPARE(askers, QStringList());
    }

    void onlyTheWiringKnowsWhereTheStoreIs()
    {
        QStringList outside = filesMatching(QRegularExpression(R"(store/(sql|sqlite|postgres)/|store\.db)"));
        outside.removeIf([](const QString& path) { return path.startsWith("app/engine/store/"); });
        const QStringList allowed{"app/server/cluster/shared_files.h", "app/server/host/host.cpp"};
        QCOMPARE(outside, allowed);
    }

    void theHeistApiStaysInItsFolder()
    {
        QStringList outside = filesMatching(QRegularExpression("(?i)heist"));
        outside.removeIf([](const QString& path) { return path.startsWith("app/server/heist/"); });
        const QStringList allowed{
            "app/programs/cli/commands/serve.cpp", // The help of --trust-loopback.
            "app/server/rest/handlers.cpp",        // The key active_heists of /health.
            "app/server/rest/handlers.h",
            "app/server/rest/routes.cpp", // The route table.
        };
        QCOMPARE(outside, allowed);
    }

    void theDrillStaysInItsFiles()
    {
        QStringList outside = filesMatching(QRegularExpression(R"((?i:drill|sabotag|\bmole)|Mole)"));
        outside.removeIf(
            [](const QString& path) { return path.startsWith("app/server/heist/") || path.contains("/drill"); });
        const QStringList allowed{
            "app/agents/offline/crew_story.cpp", // What the offline mole gets wrong.
            "app/engine/rules/decide.cpp",       // Its commands.
            // Where one is started:
            "app/programs/cli/commands/sessions.cpp",
            "app/programs/cli/options/agent_options.cpp",
            "app/server/rest/routes.cpp",
            // Names on the wire and in the store:
            "models/protocol/commands.h",
            "models/protocol/session_commands.h",
            "models/records/event.h",
            "models/records/session.h",
            // Where the window shows or starts one:
            "views/sessions/session_page.cpp",
            "views/sessions/session_page.h",
            "views/sessions/start_dialog.cpp",
            "views/sessions/start_dialog.h",
            "views/sessions/welcome.cpp",
        };
        QCOMPARE(outside, allowed);
    }

    void theCommandLineNeedsNoGraphics()
    {
        QProcess ldd;
        ldd.start("ldd", {programPath("belay")});
        QVERIFY(ldd.waitForFinished());
        const QString libraries = QString::fromUtf8(ldd.readAllStandardOutput());
        VERIFY_CONTAINS(libraries, "libQt6Core");
        QVERIFY(!libraries.contains("libQt6Gui"));
    }
};

BELAY_TEST(LayersTest)
#include "layers_test.moc"
