#include "app/platform/process/database_files.h"
#include "app/tools/workstation/reading.h"
#include "app/tools/workstation/writing.h"
#include "models/base/codec.h"
#include "models/presentation/file_change.h"
#include "tests/tools/workstation/desk.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace belay;
using namespace belay::test;

namespace {

/// By way of its JSON, as the store keeps it.
Execution applyStored(const Desk& desk, const Result<RowChange>& change)
{
    return applyFileChange(desk.folder(), must(decode<RowChange>(must(parseJson(toBytes(encode(must(change))))))));
}

bool wasWritten(const Execution& execution)
{
    return std::holds_alternative<execution::Written>(execution);
}

bool wentStale(const Execution& execution)
{
    return std::holds_alternative<execution::Stale>(execution);
}

} // namespace

class FilesTest : public QObject
{
    Q_OBJECT

private slots:
    void nothingLeadsOutOrToBelaysOwnFiles_data()
    {
        QTest::addColumn<QString>("path");
        for (const char* path : {"../outside/secret.txt", "../desk-two/a.txt", "out/secret.txt", "out/new.txt",
                                 "secret", "missing/../out/secret.txt", "dangling", "dangling/new.txt", "loop",
                                 "belay.json", "BELAY.JSON", "./agents/coder.json", "agents/new.json", ".belay/owner",
                                 "own/owner", "other/.belay/owner", "kept/linked.json"})
            QTest::newRow(path) << path;
    }

    void nothingLeadsOutOrToBelaysOwnFiles()
    {
        QFETCH(QString, path);
        const Desk desk;
        desk.link("out", "../outside");
        desk.link("secret", desk.outer.filePath("outside/secret.txt"));
        desk.link("dangling", "../outside/not-yet");
        desk.link("loop", "loop");
        desk.link("own", ".belay");
        desk.write("kept/linked.json", "treasure\n");
        desk.link("agents/linked.json", "../kept/linked.json");
        const Folder folder = desk.folder();
        for (const QString& form : {path, desk.path(path)}) {
            VERIFY_ERROR(readFileWindow(folder, form, {}), ErrorCode::Refused, "");
            VERIFY_ERROR(listFiles(folder, form, {}), ErrorCode::Refused, "");
            VERIFY_ERROR(searchFiles(folder, form, "t", {}, {}), ErrorCode::Refused, "");
            VERIFY_ERROR(planWrite(folder, form, "x"), ErrorCode::Refused, "");
            VERIFY_ERROR(planDelete(folder, form), ErrorCode::Refused, "");
        }
        QCOMPARE(must(searchFiles(folder, ".", "treasure", {}, {})).text, "[0 matching lines]");
    }

    void noDatabaseIsOpenedUnderAnyName()
    {
        const Desk desk;
        QStringList names{"data/shop", "data/shop-wal", "data/shop-shm", ".belay/store.db", ".belay/owner"};
        const int watch = inotify_init1(IN_NONBLOCK);
        for (const QString& name : QStringList(names)) {
            desk.write(name, "treasure\n");
            const QString copy = QString(name).remove('.').replace('/', '-');
            desk.link(copy + ".txt", name);
            QCOMPARE(link(qPrintable(desk.path(name)), qPrintable(desk.path(copy + ".md"))), 0);
            QVERIFY(inotify_add_watch(watch, qPrintable(desk.path(name)), IN_OPEN) >= 0);
            names << copy + ".txt" << copy + ".md";
        }
        noteDatabase(desk.path("data-shop.txt"));
        for (const QString& name : names << "data/shop-journal") {
            VERIFY_ERROR(readFileWindow(desk.folder(), name, {}), ErrorCode::Refused, "Belay");
            VERIFY_ERROR(planWrite(desk.folder(), name, "x"), ErrorCode::Refused, "Belay");
            VERIFY_ERROR(planDelete(desk.folder(), name), ErrorCode::Refused, "Belay");
        }
        QCOMPARE(must(searchFiles(desk.folder(), ".", "treasure", {}, {})).text, "[0 matching lines]");
        QVERIFY(desk.folder().privatePaths().contains(desk.folder().root() + "/data/shop-wal"));
        inotify_event opened{};
        QCOMPARE(read(watch, &opened, sizeof opened), -1);
        close(watch);
    }

    void filesOfSecretsAreOutOfReachUnlessShown()
    {
        const Desk desk;
        const QStringList secret{".env", "app/.env.local", "prod.env", "tls/server.KEY", "id_ed25519", ".aws/config"};
        for (const QString& name : secret + QStringList{".env.example", "id_ed25519.pub", "env.c"})
            desk.write(name, "needle\n");
        desk.link("settings", ".env");
        for (const QString& name : secret + QStringList{"settings"})
            VERIFY_ERROR(readFileWindow(desk.folder(), name, {}), ErrorCode::Refused, "show_files");
        QCOMPARE(must(searchFiles(desk.folder(), ".", "needle", {}, {})).summary, "3 matching lines");
        VERIFY_OK(readFileWindow(must(Folder::open(".", desk.path(), {".env.*"})), "app/.env.local", {}));
    }

    void aDeletedFileComesBackWithItsMode()
    {
        const Desk desk;
        for (const mode_t mode : {0600U, 0751U}) {
            desk.write("a.sh", "true\n");
            QCOMPARE(chmod(qPrintable(desk.path("a.sh")), mode), 0);
            const QFile::Permissions before = QFile::permissions(desk.path("a.sh"));
            Result<RowChange> change = planDelete(desk.folder(), "a.sh");
            for (int step = 0; step < 4; ++step) {
                QVERIFY(wasWritten(applyStored(desk, change)));
                QCOMPARE(QFile::permissions(desk.path("a.sh")), step % 2 == 1 ? before : QFile::Permissions());
                change = planUndo(desk.folder(), must(change));
            }
        }
    }

    void listsAndFollowsLinksThatStayInside()
    {
        const Desk desk;
        desk.write("notes/a.txt", "One\nneedle\n");
        desk.write("notes/b.md", "A Needle\n");
        desk.write("picture.png", QByteArray("needle\0", 7));
        desk.write(".git/config", "needle\n");
        desk.link("notes/up", "..");
        desk.link("out", "../outside");
        QCOMPARE(must(listFiles(desk.folder(), "", {})).text,
                 ".git/\nnotes/\nout\ta link that you cannot follow\npicture.png\t7 bytes\n[4 items]");
        QCOMPARE(must(readFileWindow(desk.folder(), "notes/up/notes/a.txt", {})).text, "1\tOne\n2\tneedle\n[2 lines]");
        QCOMPARE(must(searchFiles(desk.folder(), ".", "NEEDLE", {}, {})).text,
                 "notes/a.txt:2\tneedle\nnotes/b.md:1\tA Needle\n[2 matching lines]\n"
                 "[Left out as binary, not UTF-8, too large or unreadable: 1 file]");
        QCOMPARE(must(searchFiles(desk.folder(), ".", "needle", "*.md", {})).summary, "1 matching line");
        VERIFY_CONTAINS(must(searchFiles(desk.folder(), ".", "needle", {}, {1, 1})).text, "Go on with start 2");
        QCOMPARE(filePathOf(must(planWrite(desk.folder(), "notes/up/new.txt", "x"))), "new.txt");
    }

    void readsAWindowAtATime()
    {
        const Desk desk;
        desk.write("a.txt", "\uFEFFa\r\nb\r\nc\r\nd\r\n" + QByteArray(5'000, 'e'));
        const auto read = [&desk](qint64 first) {
            return must(readFileWindow(desk.folder(), "a.txt", {first, 2})).text;
        };
        QCOMPARE(read(1), "1\ta\n2\tb\n[1 to 2 of 5 lines. Go on with start 3]");
        QCOMPARE(read(5), "5\t" + QString(2'000, 'e') + " [cut: the line has 5,000 characters]\n[5 to 5 of 5 lines]");
        QCOMPARE(read(9), "[Nothing from 9 on: 5 lines]");
    }

    void saysWhyAFileIsNotText()
    {
        const Desk desk;
        desk.write("wide.txt",
                   QByteArray("\xFF\xFE"
                              "a\0",
                              4));
        desk.write("latin.txt", "caf\xE9");
        desk.write("shop.db", QByteArray("SQLite format 3\0", 16));
        QCOMPARE(mkfifo(qPrintable(desk.path("pipe")), 0600), 0);
        for (const auto& [name, cause] : {std::pair("wide.txt", "UTF-16"),
                                          {"latin.txt", "not UTF-8"},
                                          {"shop.db", "binary"},
                                          {"pipe", "not a regular file"},
                                          {".", "a folder"}}) {
            VERIFY_ERROR(readFileWindow(desk.folder(), name, {}), ErrorCode::Invalid, cause);
            VERIFY_ERROR(planWrite(desk.folder(), name, "x"), ErrorCode::Invalid, cause);
        }
        VERIFY_ERROR(readFileWindow(desk.folder(), ":/qt/etc", {}), ErrorCode::NotFound, "does not exist");
    }

    void createsReplacesAndDeletes()
    {
        const Desk desk;
        const Result<RowChange> creation = planWrite(desk.folder(), "new/a.txt", "one\n");
        QCOMPARE(summarizeFileChange(must(creation)), "new/a.txt created with 1 line");
        QVERIFY(!QFile::exists(desk.path("new")));
        QVERIFY(wasWritten(applyStored(desk, creation)));
        VERIFY_ERROR(planWrite(desk.folder(), "new/a.txt", "one\n"), ErrorCode::Invalid, "nothing to change");
        QVERIFY(wasWritten(applyStored(desk, planWrite(desk.folder(), "new/a.txt", ""))));
        QCOMPARE(desk.read("new/a.txt"), "");
        desk.link("short", "new/a.txt");
        for (const char* link : {"short", "short/", "short/.", "gone/../short"})
            VERIFY_ERROR(planDelete(desk.folder(), link), ErrorCode::Invalid, "symbolic link");
        QVERIFY(wasWritten(applyStored(desk, planDelete(desk.folder(), "new/a.txt"))));
        QVERIFY(QDir(desk.path("new")).isEmpty(QDir::Files | QDir::Hidden));
    }

    void keepsModeMarkAndLineEndings()
    {
        const Desk desk;
        desk.write("a.bat", "\uFEFFone\r\ntwo\r\n");
        QCOMPARE(chmod(qPrintable(desk.path("a.bat")), 0750), 0);
        const QFile::Permissions mode = QFile::permissions(desk.path("a.bat"));
        QVERIFY(wasWritten(applyStored(desk, planWrite(desk.folder(), "a.bat", "one\nthree\n"))));
        QCOMPARE(desk.read("a.bat"), "\uFEFFone\r\nthree\r\n");
        QCOMPARE(QFile::permissions(desk.path("a.bat")), mode);

        desk.write("mixed.txt", "\uFEFFa\r\nb\nc\r\nd\r\n");
        QVERIFY(wasWritten(applyStored(desk, planEdit(desk.folder(), "mixed.txt", "c\nd", "x\ny"))));
        QCOMPARE(desk.read("mixed.txt"), "\uFEFFa\r\nb\nx\r\ny\r\n");
    }

    void anEditMustNameOnePlace()
    {
        const Desk desk;
        desk.write("a.txt", "aaa\n");
        VERIFY_ERROR(planEdit(desk.folder(), "a.txt", "aa", "b"), ErrorCode::Invalid, "more than once");
        VERIFY_ERROR(planEdit(desk.folder(), "a.txt", "z", "b"), ErrorCode::Invalid, "does not hold");
        VERIFY_ERROR(planEdit(desk.folder(), "b.txt", "a", "b"), ErrorCode::NotFound, "does not exist");
    }

    void goesStaleIfTheFileChanged()
    {
        const Desk desk;
        desk.write("in/secret.txt", "treasure\n");
        const Result<RowChange> edit = planEdit(desk.folder(), "in/secret.txt", "treasure", "lead");
        const Result<RowChange> creation = planWrite(desk.folder(), "b.txt", "mine\n");
        desk.write("in/secret.txt", "treasure\r\n");
        desk.write("b.txt", "");
        QVERIFY(wentStale(applyStored(desk, edit)));
        QVERIFY(wentStale(applyStored(desk, creation)));
        QCOMPARE(desk.read("b.txt"), "");

        QVERIFY(QDir(desk.path("in")).removeRecursively());
        QVERIFY(wentStale(applyStored(desk, edit)));
        desk.link("in", "../outside");
        QVERIFY(wentStale(applyStored(desk, edit)));
        QCOMPARE(desk.read("in/secret.txt"), "treasure\n");
    }

    void refusesPastTheSizeLimit()
    {
        const Desk desk;
        VERIFY_OK(planWrite(desk.folder(), "a.txt", QByteArray(largestFileChanged, 'a')));
        VERIFY_ERROR(planWrite(desk.folder(), "a.txt", QByteArray(largestFileChanged + 1, 'a')),
                     ErrorCode::LimitExceeded, "262,144 bytes");
        desk.write("big.txt", QByteArray(largestFileChanged + 1, 'a'));
        VERIFY_ERROR(planDelete(desk.folder(), "big.txt"), ErrorCode::LimitExceeded, "262,144 bytes");
    }
};

BELAY_TEST(FilesTest)
#include "files_test.moc"
