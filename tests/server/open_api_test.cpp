#include "app/server/rest/open_api.h"
#include "app/server/rest/routes.h"
#include "tests/support/serving/served_rig.h"

#include <QRegularExpression>

using namespace belay;
using namespace belay::test;

class OpenApiTest : public QObject
{
    Q_OBJECT

private slots:
    void everyRefusalOfABadRequestIsDescribed()
    {
        ServedRig rig;
        rig.serve();
        const Json document = rig.call("GET /openapi.json").json();
        QCOMPARE(stringIn(document.at("servers").at(0).at("url")), "/");
        const QByteArray token = rig.addToken("adam", Role::Admin).toUtf8();
        const QByteArrayList bodies{
            "",
            "{",
            "[]",
            "{}",
            toBytes({{"type", "absent"}}),
            toBytes({{"title", "T"},
                     {"widgets",
                      Json::array({Json{{"type", "stat"}, {"title", "N"}, {"query", {{"sql", "SELECT 1"}}}}})}})};
        QStringList undescribed;
        for (const Route& route : routes()) {
            if (route.isWebSocket() || route.path == "/mcp")
                continue;
            const Json& described =
                document.at("paths").at(route.path.toStdString()).at(route.method.toLower().toStdString());
            const QByteArray line =
                route.method + ' ' + QString(route.path).replace(QRegularExpression("\\{\\w+\\}"), "7").toUtf8();
            for (const QByteArray& body : route.takesBody() ? bodies : bodies.first(1)) {
                RawClient client(rig.port());
                client.send(
                    httpRequest(line, {"Authorization: Bearer " + token, "Content-Type: application/json"}, body));
                const int status = client.nextReply().status;
                if (!described.at("responses").contains(std::to_string(status)))
                    undescribed << QString("%1 gives %2").arg(line).arg(status);
            }
        }
        QCOMPARE(undescribed.join('\n'), "");
    }

    void theKeysOfAQueryAreDescribed()
    {
        const Json paths = openApiDocument().at("paths");
        const Json& number = paths.at("/agents/{agent}/memory").at("delete").at("parameters").back();
        QCOMPARE(stringIn(number.at("name")), "number");
        QCOMPARE(stringIn(number.at("in")), "query");
        QCOMPARE(number.at("required"), Json(false));
        QCOMPARE(paths.at("/search").at("get").at("parameters").front().at("required"), Json(true));
    }
};

BELAY_TEST(OpenApiTest)
#include "open_api_test.moc"
