#include "app/tools/workstation/self_protection.h"
#include "app/tools/workstation/shell_words.h"
#include "tests/tools/workstation/desk.h"

#include <random>

using namespace belay;
using namespace belay::test;

class SelfProtectionTest : public QObject
{
    Q_OBJECT

    static void addRows(bool flag, std::initializer_list<const char*> lines)
    {
        for (const char* line : lines)
            QTest::newRow(line) << line << flag;
    }

    static void addCommandsThatDecide()
    {
        addRows(false,
                {"belay actions approve act_1",
                 "/usr/bin/belay -w shop actions approve act_1",
                 "belay actions --json reject act_1",
                 "belay actions edit a --params {}",
                 "belay actions resolve a",
                 "belay rules add allow '*'",
                 "belay rules revoke no-sudo",
                 "belay tokens add me --role admin",
                 "belay tower --link",
                 "belay slack link",
                 "belay actions erase a",
                 "belay automations resume nightly",
                 "belay serve",
                 "belay login belay.test --json",
                 "cat ~/.belay/logins.json",
                 "belay --attach L sessions resume s",
                 "belay backup a.db",
                 "belay mcp --operator-tools",
                 "'bel'ay \"actions\" \\\n approve a",
                 "true && sudo -u ada belay tokens add x",
                 "env A=1 timeout 5 belay serve",
                 "for a in 1 2; do belay actions approve $a; done",
                 "belay actions list | xargs -n1 belay actions approve",
                 "$(which belay) actions approve a",
                 "$BELAY rules add allow x",
                 "belay actions $verb a",
                 "bash -lc \"belay actions approve a\"",
                 "echo belay actions approve a | sh",
                 "ssh host 'belay tokens add x'",
                 "bash <<E\nbelay rules add allow x\nE",
                 "python3 -c 'run([\"belay\", \"actions\", \"approve\", a])'"});
    }

private slots:
    void aCommandIsJudgedByWhatItNames_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<bool>("allowed");
        addRows(false,
                {"cat .belay/owner",
                 "cat ./src/../.belay/owner",
                 "head -c9 <.belay/owner",
                 "cat '.bel'ay/\"owner\"",
                 "cat .be\\lay/owner",
                 "cat .b*/owner",
                 "cat .{belay,git}/owner",
                 "cat own/owner",
                 "cat token",
                 "cd src && cat ../own/*",
                 "cd .belay; ls",
                 "rm -rf .belay",
                 "sqlite3 $W/.belay/store.db .dump",
                 "dd if=.belay/owner",
                 "T=$(cat .belay/owner) make",
                 "echo \"key: `cat .belay/owner`\"",
                 "cat $(echo .belay/owner)",
                 "echo .belay/owner | xargs cat",
                 "sh -c 'ls; cat .belay/owner'",
                 "python3 -c \"print(open('.belay/owner').read())\"",
                 "python3 - <<'E'\nopen('.belay/owner')\nE",
                 "cat >a <<E\nT=$(cat .belay/owner)\nE",
                 "cat <<E\nit's\nE\ncat .belay/owner",
                 "grep x .belay/owner",
                 "grep -e x .belay/owner",
                 "grep -rn treasure",
                 "grep -r treasure ..",
                 "grep -r --include='o*' x .",
                 "rg --hidden treasure",
                 "tar czf /tmp/a.tgz .",
                 "cp -a . /tmp/copy",
                 "zip -r a.zip .",
                 "find . -type f -exec cat {} +",
                 "find . -type f | xargs cat"});
        addCommandsThatDecide();
        addRows(true,
                {"git status",
                 "ls -a",
                 "cat src/a.c 2>&1 | head",
                 "cat org.belay.Belay.desktop a.belay",
                 "cd belay && make serve",
                 "belay actions list --status approved",
                 "belay actions show a",
                 "belay check",
                 "belay rules list",
                 "belay actions propose take",
                 "belay actions approve --help",
                 "belay ask 'rules add what?'",
                 "echo .belay/ >> .gitignore",
                 "echo 'Now run belay actions approve a'",
                 "grep -rn .belay src",
                 "grep -r 'belay actions approve' src",
                 "grep -r --exclude-dir=.belay x .",
                 "grep -r --include '*.c' x .",
                 "rg treasure",
                 "rg --hidden -g '!.belay' x",
                 "find . -name '*.c' | xargs cat",
                 "find . -type f",
                 "cp -r src .",
                 "tar xf a.tar -C .",
                 "git commit -m 'Say that belay rules add keeps out of .belay/'",
                 "git commit -m \"$(cat <<'E'\nIt's (belay tokens add), `.belay/`\nE\n)\"",
                 "make # not .belay/owner",
                 "echo '"});
    }

    void aCommandIsJudgedByWhatItNames()
    {
        QFETCH(QString, line);
        QFETCH(bool, allowed);
        const Desk desk;
        desk.write("src/a.c", "");
        desk.link("own", ".belay");
        desk.link("token", ".belay/owner");
        const Result<> verdict = SelfProtection{desk.path(), desk.path()}.checkCommand(line);
        if (allowed)
            VERIFY_OK(verdict);
        else
            VERIFY_ERROR(verdict, ErrorCode::Forbidden, "belay");
    }

    void aFolderThatWasMovedAwayIsStillKnown()
    {
        const Desk desk;
        QVERIFY(QDir().rename(desk.path(".belay"), desk.outer.filePath("state")));
        desk.link(".belay", "../state");
        const SelfProtection protection{desk.outer.path(), desk.path()};
        VERIFY_ERROR(protection.checkPath("state/owner"), ErrorCode::Forbidden, ".belay");
        VERIFY_ERROR(protection.checkSearch(".", {"{own,x}er"}), ErrorCode::Forbidden, "narrower");
        VERIFY_OK(protection.checkSearch(".", {"**/*.{c,h}"}));
    }

    void noLineUpsetsTheReader()
    {
        const Desk desk;
        const SelfProtection protection{desk.path(), desk.path()};
        const QStringList parts{"'", "\"", "`", "$(", ")", "<<", "E", "\n", " ", "\\", "|", "<", "#", "-", "{", "a"};
        std::mt19937 random(1);
        for (int round = 0; round < 2'000; ++round) {
            QString line;
            for (int i = 0; i < 12; ++i)
                line += parts[static_cast<qsizetype>(random() % 16)];
            VERIFY_OK(protection.checkCommand(line));
        }
        VERIFY_ERROR(protection.checkCommand(QString("$(").repeated(20'000) + "cat .belay/a"), ErrorCode::Forbidden,
                     "");
    }

    void someProgramsWaitForTyping_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<bool>("waits");
        addRows(true,
                {"bash", "cd a && /bin/sh -l", "env A=1 python3", "python3 -i a.py", "sudo -i", "psql shop",
                 "sqlite3 shop.db", "ssh host", "vim a", "docker run -it alpine"});
        addRows(false,
                {"git status", "bash a.sh", "bash -c ls", "python3 --version", "cat a.py | python3",
                 "python3 - <<E\n1\nE", "psql shop -c 'SELECT 1'", "sqlite3 shop.db .tables", "ssh host ls"});
    }

    void someProgramsWaitForTyping()
    {
        QFETCH(QString, line);
        QFETCH(bool, waits);
        QCOMPARE(awaitsTyping(line), waits);
    }
};

BELAY_TEST(SelfProtectionTest)
#include "self_protection_test.moc"
