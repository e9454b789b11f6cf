#include "app/platform/json_rpc/headers.h"
#include "app/platform/json_rpc/json_rpc.h"
#include "app/platform/json_rpc/line_reader.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::mcp;
using namespace belay::test;

class ProtocolTest : public QObject
{
    Q_OBJECT

private slots:
    void messagesSurviveTheWire()
    {
        for (const char* text :
             {R"({"jsonrpc": "2.0", "id": 1, "method": "a", "params": {"b": 1}})",
              R"({"jsonrpc": "2.0", "method": "a"})", R"({"jsonrpc": "2.0", "id": "x", "result": {}})",
              R"({"jsonrpc": "2.0", "id": null, "error": {"code": -1, "message": "m", "data": [2]}})"})
            QCOMPARE(must(RpcMessage::fromJson(json(text))).toJson(), json(text));
    }

    void malformedMessagesAreNamed()
    {
        const std::pair<const char*, const char*> cases[] = {
            {"[]", "expected an object"},
            {R"({"id": 1, "method": "a"})", "jsonrpc"},
            {R"({"jsonrpc": "2.0", "id": 1.5, "method": "a"})", "a string or an integer"},
            {R"({"jsonrpc": "2.0", "id": null, "method": "a"})", "cannot be null"},
            {R"({"jsonrpc": "2.0", "id": 1, "method": 3})", "must be a name"},
            {R"({"jsonrpc": "2.0", "id": 1, "method": "a", "params": [1]})", "must be an object"},
            {R"({"jsonrpc": "2.0", "id": 1})", "result"}};
        for (const auto& [text, cause] : cases)
            VERIFY_ERROR(RpcMessage::fromJson(json(text)), ErrorCode::Invalid, cause);
    }

    void everySplitGivesTheSameLines()
    {
        const QByteArray stream = "\xEF\xBB\xBFone\r\n\n0123456789abcdef\ntwo\nunfinished";
        for (qsizetype cut = 0; cut <= stream.size(); ++cut) {
            LineReader reader(10);
            QByteArrayList lines;
            for (const QByteArray& piece : {stream.left(cut), stream.mid(cut)}) {
                for (const Result<QByteArray>& line : reader.feed(piece))
                    lines << (line ? *line : "too long");
            }
            QCOMPARE(lines, QByteArrayList({"one", "too long", "two"}));
        }
    }

    void anyTextFitsInAHeader()
    {
        QCOMPARE(encodeHeaderValue("us west"), "us west");
        for (const QString& text : QStringList{" padded", "a\r\nHost: b", "水", "=?base64?YQ==?="}) {
            QVERIFY(encodeHeaderValue(text).startsWith("=?base64?"));
            QCOMPARE(decodeHeaderValue(encodeHeaderValue(text)).value(), text);
        }
        QVERIFY(!decodeHeaderValue("=?base64?***?="));
    }

    void markedArgumentsBecomeHeaders()
    {
        const Json schema = json(R"({"properties": {
            "region": {"type": "string", "x-mcp-header": "Region"}, "absent": {"type": "boolean", "x-mcp-header": "A"},
            "job": {"properties": {"size": {"type": "integer", "x-mcp-header": "Size"}}}}})");
        QVERIFY(must(parameterHeaders(schema, json(R"({"region": "eu", "job": {"size": 3.0}})")))
                == Headers({{"mcp-param-region", "eu"}, {"mcp-param-size", "3"}}));

        for (const char* properties :
             {R"({"a": {"type": "number", "x-mcp-header": "A"}})",
              R"({"a": {"type": "string", "x-mcp-header": "A B"}})",
              R"({"a": {"type": "array", "items": {"type": "string", "x-mcp-header": "A"}}})",
              R"({"a": {"type": "string", "x-mcp-header": "A"}, "b": {"type": "string", "x-mcp-header": "a"}})"})
            VERIFY_ERROR(parameterHeaders({{"properties", json(properties)}}, {}), ErrorCode::Invalid, "x-mcp-header");
    }
};

BELAY_TEST(ProtocolTest)
#include "protocol_test.moc"
