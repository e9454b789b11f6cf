#include "app/tools/hooks/edit_preview.h"
#include "models/presentation/file_change.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class EditPreviewTest : public QObject
{
    Q_OBJECT

private slots:
    /// Each result is what Claude Code 2.1.358 wrote.
    void thePreviewIsWhatClaudeCodeWrites_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("input");
        QTest::addColumn<QByteArray>("after");
        const auto row = [](const char* name, const QByteArray& before, const Json& input, const QByteArray& after) {
            QTest::newRow(name) << before << toBytes(input) << after;
        };
        const auto edit = [](const char* oldText, const char* newText, bool everywhere = false) {
            return Json{{"old_string", oldText}, {"new_string", newText}, {"replace_all", everywhere}};
        };
        row("a deletion takes the line break", "a b\nc\n", edit(" b", ""), "ac\n");
        row("but not a second one", "a\nb\n\nc\n", edit("b\n", ""), "a\n\nc\n");
        row("and then only ends of lines", "x b y\nb\nb z\n", edit("b", "", true), "x b y\nb z\n");
        row("a CRLF too", "a b\r\nc\r\n", edit(" b", ""), "ac\r\n");
        row("new lines end like the old", "a\r\nb\nc\r\nd\r\n", edit("c", "C\nD"), "a\r\nb\nC\r\nD\r\nd\r\n");
        row("each in its place", "a\r\nb\r\nc\nb\nq\r\n", edit("b", "E\nF", true), "a\r\nE\r\nF\r\nc\nE\nF\nq\r\n");
        row("a given CRLF stays", "a\nb\n", edit("b", "c\r\nd"), "a\nc\r\nd\n");
        row("quotes are curled", "say “hi” it’s\n", edit("say \"hi\" it's", "say \"ho\" it's"), "say “ho” it’s\n");
        row("only of that kind", "‘a’ x\n", edit("'a' x", "'b' \"c\" 5' {'z"), "‘b’ \"c\" 5’ {‘z\n");
        row("an empty file is filled", "  \n", edit("", "new"), "new");
        row("an edit keeps the mark", "\uFEFFa\nb\n", edit("b", "$&"), "\uFEFFa\n$&\n");
        row("so does a write", "\uFEFFa\r\n", {{"content", "x\ny\n"}}, "\uFEFFx\ny\n");
        row("no guess at mixed endings", "a\nb\r\n", edit("b", "E\nF"), "");
    }

    void thePreviewIsWhatClaudeCodeWrites()
    {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, input);
        QFETCH(QByteArray, after);
        const QTemporaryDir folder;
        writeFile(folder.filePath("a.txt"), before);
        HookEvent event{
            .folder = folder.path(), .tool = input.contains("content") ? "Write" : "Edit", .input = json(input)};
        event.input["file_path"] = "a.txt";
        const Result<RowChange> change = previewEdit(event);
        QCOMPARE(change ? QByteArray::fromStdString(std::string(fileTextIn(change->after))) : QByteArray(), after);
    }
};

BELAY_TEST(EditPreviewTest)
#include "edit_preview_test.moc"
