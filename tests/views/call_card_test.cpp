#include "models/presentation/file_change.h"
#include "tests/support/rig/rig.h"
#include "tests/support/windows/window_driver.h"

#include <QPlainTextEdit>
#include <QScrollBar>

using namespace belay;
using namespace belay::test;

class CallCardTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    void ask(const char* tool, const Json& arguments, const RowChanges& changes = {})
    {
        must(rig->send(CallTool{
            .guest = {GuestKind::ClaudeCode, "abc"}, .tool = tool, .arguments = arguments, .changes = changes}));
    }

    static void photographInBothThemes(WindowDriver& window, const QString& name)
    {
        for (const Theme theme : {Theme::Dark, Theme::Light}) {
            chooseTheme(theme);
            window.photograph(name + (theme == Theme::Dark ? "-dark" : "-light"));
        }
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        QVERIFY(QDir(rig->folder()).mkdir("agents"));
        writeFile(rig->folder() + "/agents/ops.json",
                  R"({"tools": ["filesystem"], "with_dangerous_shell": true, "enable_lsp": true})");
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void aWriteShowsItsDiffAndRemarks()
    {
        const QString file = rig->folder() + "/stock.c";
        writeFile(file,
                  QByteArray("// Stock levels.\n").repeated(8) + "int low(int units)\n{\n\treturn units < 10;\n}\n");
        rig->model().script(
            {Turn::calls("edit_file",
                         {{"path", "stock.c"},
                          {"old_text", "< 10;"},
                          {"new_text", "< reorder_level; // <b>was</b> ten,\u200B which was too few for nuts"},
                          {"reason", "Each item has its own level."}}),
             Turn::says("Done.")});
        WindowDriver window(rig->connection());
        rig->ask();
        VERIFY_SHOWS(window, "cardCall",
                     "return units < 10;\n→   return units < reorder_level; // <b>was</b> ten,⟨U+200B⟩");
        VERIFY_SHOWS(window, "cardSummary", "stock.c: 1 line added, 1 removed");
        VERIFY_SHOWS(window, "cardGuarantee", "only if the file is still as it was");
        QVERIFY(window.shown("cardRemarks") && !window.shown("changes") && !window.shown("cardChecks"));
        photographInBothThemes(window, "file-card");
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QVERIFY(readFile(file).contains("reorder_level"));

        rig->propose("bolts", 1);
        window.press("nextCard");
        VERIFY_SHOWS(window, "cardSummary", "1 row updated");
        QVERIFY(window.shown("changes") && !window.shown("cardCall") && !window.shown("allowForSession"));
    }

    void aCommandAllowedForTheSessionNeedsNoSecondCard()
    {
        const Json command = {{"command", "echo one |\n  tee -a first"}};
        rig->model().script({Turn::calls("run_shell", command), Turn::calls("run_shell", command),
                             Turn::calls("run_shell", {{"command", "touch second"}}), Turn::says("Done.")});
        WindowDriver window(rig->connection());
        const SessionId id = rig->ask().id;
        VERIFY_SHOWS(window, "cardCall", "command, 2 lines\necho one |\n  tee -a first");
        VERIFY_SHOWS(window, "cardRemarks", "No container");
        photographInBothThemes(window, "shell-card");
        window.press("allowForSession");
        QVERIFY(waitUntil([&] {
            const std::vector<Action> open = rig->get(ListActions{.statuses = {ActionStatus::Proposed}}).items;
            return !open.empty() && stringIn(member(open.front().params, "command")) == "touch second";
        }));
        QCOMPARE(readFile(rig->folder() + "/first"), QByteArray("one\none\n"));
        QCOMPARE(rig->get(ListRules{}).items.at(0).sessionId, id);
    }

    void onlyAnAdminIsOfferedAlways()
    {
        ask("mcp__mail__send", {{"to", {"a@example.org"}}, {"body", "Dear all,\nto = \"nobody\""}});
        const auto asOperator = rig->host().connect({"olga", Role::Operator});
        {
            WindowDriver window(*asOperator);
            QVERIFY(waitUntil([&] { return window.canPress("allowForSession"); }));
            QVERIFY(!window.shown("allowAlways") && !window.shown("edit"));
        }
        WindowDriver window(rig->connection());
        VERIFY_SHOWS(window, "cardCall", "arguments\nto = [\"a@example.org\"]\nbody, 2 lines\nDear all,");
        photographInBothThemes(window, "call-card");
        window.press("allowAlways");
        window.press("confirm");
        VERIFY_SHOWS(window, "cardOutcome", "has not yet reported");
        QCOMPARE(describeRule(rig->get(ListRules{}).items.at(0)), "allow mcp__mail__send for claude-code");
    }

    void theLargestChangeCanBeReadToItsEnd()
    {
        const QByteArray after = QByteArray(largestFileChanged - 3, 'x') + "end";
        ask("Write", {{"content", after.toStdString()}},
            {fileChange("big", QByteArray("a\n").repeated(20'000), after)});
        WindowDriver window(rig->connection());
        VERIFY_SHOWS(window, "cardCall", "end\nno line break at the end");
        auto& view = window.find<QPlainTextEdit>("cardCall");
        QCOMPARE(view.toPlainText().count('x'), largestFileChanged - 3);
        view.moveCursor(QTextCursor::End);
        QCOMPARE(view.horizontalScrollBar()->maximum(), 0);
        window.photograph("large-card");
    }
};

BELAY_TEST(CallCardTest)
#include "call_card_test.moc"
