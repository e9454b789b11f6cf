#include "app/agents/providers/context.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>

using namespace belay;
using namespace belay::test;

class ContextTest : public QObject
{
    Q_OBJECT

    static void addExchange(ModelRequest& request, const QStringList& results)
    {
        const std::size_t assistant = request.messages.size();
        request.messages.push_back({.role = MessageRole::Assistant, .text = QString::number(assistant)});
        for (const QString& result : results) {
            const QString id = QString::number(request.messages.size());
            request.messages[assistant].toolCalls.push_back({id, "f"});
            request.messages.push_back({.role = MessageRole::Tool, .text = result, .callId = id});
        }
    }

    static QStringList textsOf(const ModelRequest& request)
    {
        QStringList texts;
        for (const Message& message : request.messages)
            texts << message.text;
        return texts;
    }

    static bool isPaired(const ModelRequest& request)
    {
        QStringList open;
        for (const Message& message : request.messages) {
            if (message.role == MessageRole::Tool ? open.isEmpty() || open.takeFirst() != message.callId
                                                  : !open.isEmpty())
                return false;
            for (const ToolCall& call : message.toolCalls)
                open << call.id;
        }
        return open.isEmpty();
    }

private slots:
    void whatFitsIsUntouched()
    {
        ModelRequest request{.messages = {{.text = "Question"}}};
        addExchange(request, {QString(5'000, 'x'), "short"});
        QCOMPARE(textsOf(fitted(request, 10'000)), textsOf(request));
    }

    void onlyLongResultsAreExcerpted()
    {
        ModelRequest request{.messages = {{.text = "Question"}}};
        addExchange(request, {QString("🚰").repeated(100'000), QString(900, 'x')});
        for (int tokens = 4'000; tokens < 4'008; ++tokens) {
            const QStringList texts = textsOf(fitted(request, tokens));
            VERIFY_CONTAINS(texts[2], "🚰\n[Excerpt");
            VERIFY_CONTAINS(texts[2], "of 200,000 characters");
            QCOMPARE(texts[3], QString(900, 'x'));
        }
    }

    void jsonStaysJsonAndIsCutByWholeRows()
    {
        Json rows = Json::array();
        for (int i = 0; i < 3'000; ++i)
            rows.push_back({i, "a \"quoted\" ], 🚰 \\", {{"blob", "00"}}});
        const QString whole = toText({{"columns", {"n", "text", "data"}}, {"cut", false}, {"rows", rows}});
        // The store gives only the start of a long result, which may end anywhere.
        for (int step = 0; step < 60; ++step) {
            ModelRequest request{.messages = {{.text = "Question"}}};
            addExchange(request, {step == 0 ? whole : whole.left(20'000 + step)});
            request.messages.back().length = whole.size();
            const ModelRequest sent = fitted(request, step % 2 == 0 ? 2'000 + step : 100'000);
            const Json excerpt = must(parseJson(sent.messages.back().text.toUtf8()));
            QVERIFY(estimatedTokens(sent) <= (step % 2 == 0 ? 2'000 + step : 100'000));
            QCOMPARE(excerpt["cut"], Json(true));
            QVERIFY(excerpt.contains("excerpt") && excerpt["rows"].size() > 10);
            QVERIFY(std::equal(excerpt["rows"].begin(), excerpt["rows"].end(), rows.begin()));
        }
    }

    void anExcerptOfJsonKeepsWhatIsShortAsItWasWritten()
    {
        const auto excerptOf = [](const QString& result, int tokens) {
            ModelRequest request{.messages = {{.text = "Question"}}};
            addExchange(request, {result});
            return fitted(request, tokens).messages.back().text;
        };
        const QString text = toText(QString("é\n🚰\"").repeated(9'000));
        for (int tokens = 2'000; tokens < 2'020; ++tokens) {
            const QString object =
                excerptOf("{\"z\": " + text + ", \"id\": 12345678901234567890123, \"a\": true}", tokens);
            VERIFY_CONTAINS(object, "[cut]\",\"id\":12345678901234567890123,\"a\":true");
            VERIFY_OK(parseJson(object.toUtf8()));

            const Json row = must(parseJson(excerptOf("[[1, " + text + ", 3], [4, 5, 6]]", tokens).toUtf8()))["items"];
            QCOMPARE(row.size(), 1U);
            QCOMPARE(row[0][2], Json(3));
        }
        VERIFY_CONTAINS(excerptOf("[INFO] " + text, 2'000), "\n[Excerpt");
        VERIFY_OK(parseJson(excerptOf(QString(30'000, '[') + QString(30'000, ']'), 2'000).toUtf8()));
    }

    void aResultThatCameCutIsMarked()
    {
        ModelRequest request{.messages = {{.text = "Question"}}};
        addExchange(request, {"start"});
        request.messages.back().length = 5'000;
        VERIFY_CONTAINS(textsOf(fitted(request, 10'000)).last(), "first 5 characters of 5,000");
    }

    void aGrowingConversationFitsAndKeepsItsPrefix()
    {
        constexpr int tokens = 8'000;
        for (quint32 seed = 0; seed < 5; ++seed) {
            QRandomGenerator random(seed);
            ModelRequest request{.system = QString(2'000, 's'), .messages = {{.text = "Request"}}};
            QStringList current{"Request"};
            QStringList previous;
            int cuts = 0;
            for (int step = 0; step < 120; ++step) {
                QStringList results;
                for (int i = random.bounded(4); i > 0; --i)
                    results << QString(random.bounded(20) == 0 ? 90'000 : random.bounded(600), u'é');
                addExchange(request, results);
                if (results.isEmpty())
                    current.clear();
                if (results.isEmpty() || random.bounded(10) == 0) {
                    current << "Request " + QString::number(step);
                    request.messages.push_back({.text = current.last()});
                }

                const ModelRequest sent = fitted(request, tokens);
                const QStringList texts = textsOf(sent);
                QVERIFY(estimatedTokens(sent) <= tokens);
                QVERIFY(isPaired(sent));
                QCOMPARE(sent.messages.front().role, MessageRole::User);
                QCOMPARE(sent.messages.back().callId, request.messages.back().callId);
                if (sent.messages.size() < request.messages.size())
                    VERIFY_CONTAINS(texts.first(), "left out");
                for (const QString& text : current)
                    QVERIFY2(texts.contains(text), qPrintable(text));
                cuts += texts.mid(0, previous.size()) == previous ? 0 : 1;
                previous = texts;
            }
            QVERIFY2(cuts > 0 && cuts <= 24, qPrintable(QString::number(cuts)));
        }
    }

    void windowsFollowTheProvider()
    {
        QCOMPARE(contextWindow({.api = ModelApi::Anthropic}), 200'000);
        QCOMPARE(contextWindow({.baseUrl = "https://openrouter.ai/api/v1"}), 128'000);
        QCOMPARE(contextWindow({.baseUrl = "http://gpu:8000/v1"}), 32'768);
        QCOMPARE(contextWindow({.baseUrl = "http://gpu:11434/v1"}), 4'096);
        QCOMPARE(contextWindow({.name = "ollama", .contextTokens = 9'000}), 9'000);
    }
};

BELAY_TEST(ContextTest)
#include "context_test.moc"
