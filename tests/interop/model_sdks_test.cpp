#include "tests/support/files.h"
#include "tests/support/models/conversation.h"
#include "tests/support/node.h"
#include "tests/support/testing.h"

#include <QProcess>

using namespace belay;
using namespace belay::test;

/// The official SDKs read the fake server's streams, so that the fake is more than our own reading of the APIs.
class ModelSdksTest : public QObject
{
    Q_OBJECT

    static Json readBySdk(const Turn& turn, quint32 seed)
    {
        FakeModelServer server(currentApi(), seed);
        server.script({turn});
        QProcess node;
        node.start(nodeProgram(18),
                   {sourcePath("tests/interop/read_stream.mjs"), nameOf(currentApi()), server.baseUrl()});
        if (!node.waitForFinished(120'000) || node.exitCode() != 0)
            abortTest("node failed: " + QString::fromUtf8(node.readAllStandardError()));
        return must(parseJson(node.readAllStandardOutput()));
    }

    static Json readByBelay(const Turn& turn, quint32 seed)
    {
        FakeModelServer server(currentApi(), seed);
        server.script({turn});
        const ModelReply reply = must(Conversation(server.provider()).next());
        Json calls = Json::array();
        for (const ToolCall& call : reply.toolCalls)
            calls.push_back(Json::array({call.id, call.name, call.arguments}));
        return {{"text", reply.text},
                {"calls", calls},
                {"input", reply.usage.inputTokens},
                {"cached", reply.usage.cacheReadTokens},
                {"output", reply.usage.outputTokens},
                {"cutOff", reply.notice.contains("cut off")}};
    }

private slots:
    void initTestCase() { REQUIRE_NODE(18); }

    void theyAssembleTheSameReply_data() { addApiRows(); }
    void theyAssembleTheSameReply()
    {
        const std::vector<Turn> turns{Turn::says("Größe 水 🚰\r\n\ndata: \"[DONE]\"")
                                          .andCalls("run_sql", json(R"({"sql": "SELECT '水\n🚰'", "rows": [1, null]})"))
                                          .andCalls("count")
                                          .withReasoning(),
                                      Turn::calls("run_sql", {{"sql", "SELECT 1"}}),
                                      Turn::says("It goes on and").cutOff()};
        quint32 seed = 0;
        for (const Turn& turn : turns) {
            ++seed;
            const Json theirs = readBySdk(turn, seed);
            QCOMPARE(readByBelay(turn, seed), theirs);
            QCOMPARE(stringIn(theirs.at("text")), turn.text);
            QCOMPARE(theirs.at("calls").size(), turn.toolCalls.size());
        }
    }

    void theySeeTheErrors_data() { addApiRows(); }
    void theySeeTheErrors()
    {
        const Json refused = readBySdk(Turn::fails(429, "Slow down."), 1);
        VERIFY_CONTAINS(stringIn(member(refused, "error")), "Slow down.");
        QCOMPARE(member(refused, "status"), Json(429));
        VERIFY_CONTAINS(stringIn(member(readBySdk(Turn::says("Hi").withStreamError(), 2), "error")), "Overloaded");
    }
};

BELAY_TEST(ModelSdksTest)
#include "model_sdks_test.moc"
