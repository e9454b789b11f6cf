#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"
#include "views/sessions/transcript_view.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextFrame>

using namespace belay;
using namespace belay::test;

class ChatTest : public QObject
{
    Q_OBJECT

    QList<QUrl> m_opened;

    static QStringList linksIn(const QTextDocument& document)
    {
        QStringList links;
        for (const QTextFormat& format : formatsIn(document)) {
            if (format.hasProperty(QTextFormat::AnchorHref))
                links << format.stringProperty(QTextFormat::AnchorHref);
        }
        return links;
    }

    static QList<QTextFormat> formatsIn(const QTextDocument& document)
    {
        QList<QTextFormat> formats;
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            for (auto part = block.begin(); !part.atEnd(); ++part)
                formats << part.fragment().charFormat();
        }
        return formats;
    }

    /// Where the row's text begins, in the viewport.
    static QPoint textStart(WindowDriver& window, int row)
    {
        auto& view = window.find<TranscriptView>("transcript");
        const auto& model = static_cast<const TranscriptModel&>(*view.model());
        const auto& delegate = static_cast<const TranscriptDelegate&>(*view.itemDelegate());
        return delegate.partsOf(model.at(row), view.visualRect(model.index(row, 0)).top()).text.topLeft()
            + QPoint(1, 8);
    }

    /// Waits until the transcript has its first page, and ends with `text` in a stored message and not in a draft.
    static bool endsWith(WindowDriver& window, const QString& text)
    {
        const auto& model = static_cast<const TranscriptModel&>(*window.find<TranscriptView>("transcript").model());
        return waitUntil([&] {
            return model.isLoaded() && window.rows("transcript").join('\n').endsWith(text)
                && model.at(model.rowCount() - 1).kind != TranscriptEntry::Draft;
        });
    }

public slots:
    void noteOpened(const QUrl& url) { m_opened << url; }

private slots:
    void hostileMarkdownStaysText()
    {
        const QTemporaryDir folder;
        const QString picture = folder.filePath("red.png");
        QImage red(200, 200, QImage::Format_RGB32);
        red.fill(Qt::red);
        QVERIFY(red.save(picture));
        const QString text =
            QString("<img src='%1'> <b>bold</b> List<T> after &lt;i&gt;\n\n<script>x</script>\n\n"
                    "![plain](%1) ![url](file://%1) [![inner](%1)](file:///tmp)\n\n"
                    "[a](file:///etc/passwd) [b](javascript:alert(1)) [c](smb://127.0.0.1/x) [d](#top) "
                    "<mailto:a@example.com> [good](https://example.com/x)\n\n| h |\n|---|\n| ![cell](%1) |")
                .arg(picture);
        SafeDocument document(text, Qt::MarkdownText);
        VERIFY_CONTAINS(document.toPlainText(), "<b>bold</b> List<T> after <i>");
        VERIFY_CONTAINS(document.toPlainText(), "<script>x</script>");
        VERIFY_CONTAINS(document.toPlainText(), "[image not shown: plain]");
        QCOMPARE(linksIn(document), QStringList{"https://example.com/x"});
        QVERIFY(std::ranges::none_of(formatsIn(document), &QTextFormat::isImageFormat));
        QCOMPARE(document.resource(QTextDocument::ImageResource, QUrl::fromLocalFile(picture)).value<QImage>().size(),
                 QSize(1, 1));
    }

    void aShortTextCannotAskForAHugeTableOrHideByNesting()
    {
        const QString head = QString("|a").repeated(100) + "|\n" + QString("|---").repeated(100) + "|\n";
        QCOMPARE(SafeDocument(head + "b\n", Qt::MarkdownText).rootFrame()->childFrames().size(), 1);
        QCOMPARE(
            SafeDocument(head + QString("b\n").repeated(5'000), Qt::MarkdownText).rootFrame()->childFrames().size(), 0);

        for (const char* level : {"> ", "- "}) {
            SafeDocument nested(QString(level).repeated(2'000) + "words", Qt::MarkdownText);
            nested.setTextWidth(400);
            QVERIFY2(nested.size().width() <= 400, level);
            VERIFY_CONTAINS(nested.toPlainText(), "words");
        }
    }

    void onlyAClickOnAWebLinkOpensIt()
    {
        for (const char* scheme : {"https", "file"})
            QDesktopServices::setUrlHandler(scheme, this, "noteOpened");
        const auto stage = Stage::shop();
        stage->model().script(
            {Turn::says("[a local file](file:///tmp/x)"), Turn::says("[the manual](https://example.com/manual)")});
        WindowDriver window(stage->connection());
        window.say("<h1>one</h1>");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        window.say("two");
        QVERIFY(endsWith(window, "manual)"));
        QCOMPARE(window.text("sessionTitle"), "<h1>one</h1>");
        QCOMPARE(m_opened, QList<QUrl>());

        for (const int row : {1, 3})
            QTest::mouseClick(window.find<TranscriptView>("transcript").viewport(), Qt::LeftButton, {},
                              textStart(window, row) + QPoint(9, 0));
        QCOMPARE(m_opened, QList<QUrl>{QUrl("https://example.com/manual")});
        for (const char* scheme : {"https", "file"})
            QDesktopServices::unsetUrlHandler(scheme);
    }

    void textCanBeCopiedInPartOrWhole()
    {
        const auto stage = Stage::shop();
        const QString answer = "Order **more** tea.\n\n## 倉庫の状況\n\n1. `items` has *twenty* rows\n2. "
                               "北の倉庫は在庫が少なくなっています\n\n"
                               "```sql\nSELECT name, stock\nFROM items WHERE stock < 5\n```\n\n"
                               "| Item | Stock |\n|---|---|\n| Tea | 1,200 |\n| Rice | 7 |\n\n> A quotation\n\n"
            + QString(150, 'x');
        stage->model().script({Turn::says(answer)});
        WindowDriver window(stage->connection());
        window.say("在庫について教えてください");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        QVERIFY(endsWith(window, answer));
        window.photograph("markdown");

        auto& view = window.find<TranscriptView>("transcript");
        view.doItemsLayout(); // One that is still due would follow the tail again.
        view.scrollToTop();
        const QPoint start = textStart(window, 1);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, start);
        window.key(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), answer);

        QTest::mousePress(view.viewport(), Qt::LeftButton, {}, start);
        QTest::mouseMove(view.viewport(), start + QPoint(300, 0));
        QTest::mouseRelease(view.viewport(), Qt::LeftButton, {}, start + QPoint(300, 0));
        window.key(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "Order more tea.");
    }

    void aHugeMessageShowsItsStartAndOpensWhole()
    {
        const auto stage = Stage::shop();
        const QString answer = QString("word ").repeated(200'000) + "end";
        stage->model().script({Turn::says(answer)});
        WindowDriver window(stage->connection());
        window.say("Everything, please");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        QVERIFY(endsWith(window, answer.left(TranscriptModel::shownCharacters)));

        window.clickRow("transcript", 1);
        VERIFY_SHOWS(window, "wholeText", "end");
        auto& whole = window.find<TextBox>("wholeText");
        whole.selectAll();
        whole.copy();
        QVERIFY(QApplication::clipboard()->text() == answer);
    }

    void aCallCanBeInspected()
    {
        const auto stage = Stage::shop();
        stage->model().script({Turn::calls("run_sql", {{"sql", "SELECT name FROM items WHERE id = 7"}})
                                   .andCalls("run_sql", {{"sql", "DROP TABLE items"}}),
                               Turn::says("Seven.").withoutUsage()});
        WindowDriver window(stage->connection());
        window.say("Which is the seventh?");
        VERIFY_SHOWS(window, "sessionFacts", "turn 2  ·  at least 120 tokens  ·  cost unknown  ·  fake/model");
        QVERIFY(endsWith(window, "Seven."));
        window.photograph("trace");
        window.clickRow("transcript", 1);
        VERIFY_SHOWS(window, "callArguments", "SELECT name FROM items WHERE id = 7");
        QCOMPARE(window.rows("widgetRows"), QStringList{"Item 7"});
        window.photograph("call-dialog");
        window.press("exportResult");
        const QString file = stage->folder() + "/seventh.csv";
        window.fill("fileNameEdit", file);
        window.key(Qt::Key_Return);
        QVERIFY(waitUntil([&] { return QFile::exists(file); }));
        QCOMPARE(readFile(file), QByteArray("\xEF\xBB\xBF\"name\"\r\n\"Item 7\"\r\n"));
        window.press("resultAsText");
        VERIFY_SHOWS(window, "wholeText", "Item 7");
    }

    void aRefusedMessageStaysInTheComposer()
    {
        const auto stage = Stage::shop();
        stage->model().script({Turn::says("Thinking").held()});
        WindowDriver window(stage->connection());
        window.say("Start");
        VERIFY_SHOWS(window, "sessionStatus", "Working");
        QCOMPARE(window.text("composer"), "");

        const SessionId id = must(queryOf(stage->connection(), ListSessions{})).items.at(0).id;
        window.press("newSession");
        for (int queued = 1; queued < maxQueuedMessages; ++queued)
            stage->connection().send(SendMessage{id, "more"}, this, [](const Result<Session>& /*reply*/) {});
        VERIFY_OK(sendTo(stage->connection(), SendMessage{id, "the last that fits"}));
        window.fill("composer", "for a new session");
        window.clickRow("towerTree", 0);
        window.say("one too many");
        VERIFY_SHOWS(window, "sessionRefusal", "1,000");
        QCOMPARE(window.text("composer"), "one too many");
        window.photograph("refused");

        window.waitForPages("transcript");
        auto& view = window.find<TranscriptView>("transcript");
        QVERIFY(waitUntil([&] { return view.verticalScrollBar()->maximum() > 0; }));
        const QPersistentModelIndex top = view.model()->index(0, 0);
        view.verticalScrollBar()->setValue(0);
        QVERIFY(waitUntil([&] { return top.row() > 0; }));
        QCOMPARE(view.visualRect(top).top(), 0);

        window.press("newSession");
        QCOMPARE(window.text("composer"), "for a new session");
    }

    void scrollingUpAsAMessageArrivesIsNotUndone()
    {
        const auto stage = Stage::shop();
        stage->model().script({Turn::says(QString("A line.\n\n").repeated(100)), Turn::says("The end.")});
        WindowDriver window(stage->connection());
        window.say("Start");
        auto& view = window.find<TranscriptView>("transcript");
        QScrollBar* bar = view.verticalScrollBar();
        QVERIFY(waitUntil([&] { return bar->maximum() > 0; }));
        const SessionId id = must(queryOf(stage->connection(), ListSessions{})).items.at(0).id;

        // The new row is not yet laid out at this moment.
        connect(
            view.model(), &QAbstractItemModel::rowsInserted, bar, [bar] { bar->setValue(0); },
            Qt::SingleShotConnection);
        VERIFY_OK(sendTo(stage->connection(), SendMessage{id, "Go on"}));
        QVERIFY(waitUntil([&] { return window.rows("transcript").contains("The end."); }));
        view.doItemsLayout();
        QCOMPARE(bar->value(), 0);
    }

    void aSessionIsPausedResumedAndAnimatedOnlyWhileItWorks()
    {
        const auto stage = Stage::shop();
        stage->model().script(
            {Turn::calls("list_actions").held(), Turn::fails(401, "Wrong key."), Turn::says("Done.")});
        WindowDriver window(stage->connection());
        const Ticker& ticker = *window.window().findChild<Ticker*>();
        window.say("Go");
        QVERIFY(waitUntil([&] { return stage->model().openStreams() == 1; }));
        VERIFY_SHOWS(window, "workingCount", "1 working");
        QVERIFY(ticker.isRunning());
        window.window().hide();
        QVERIFY(!ticker.isRunning());
        window.window().show();
        QVERIFY(ticker.isRunning());

        window.press("pauseSession");
        VERIFY_SHOWS(window, "sessionStatus", "Paused");
        stage->model().release();
        window.press("resumeSession");
        VERIFY_SHOWS(window, "sessionStatus", "Failed");
        QVERIFY(!window.text("sessionReason").isEmpty());
        window.photograph("failed");
        window.press("resumeSession");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        // The tower reads half a second after the change.
        QVERIFY(waitUntil([&] { return !ticker.isRunning(); }));
    }
};

BELAY_TEST(ChatTest)
#include "chat_test.moc"
