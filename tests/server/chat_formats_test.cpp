#include "app/server/webhooks/webhook_post.h"
#include "tests/support/serving/served_rig.h"

#include <QNetworkAccessManager>

using namespace belay;
using namespace belay::test;

class ChatFormatsTest : public QObject
{
    Q_OBJECT

    static Json postedTo(const QString& path, const QString& text)
    {
        Json posted;
        http::Listener listener{[&posted](http::Exchange& exchange) {
                                    exchange.readBody([&posted, &exchange](const QByteArray& body) {
                                        posted = must(parseJson(body));
                                        exchange.respond({202});
                                    });
                                },
                                {}};
        if (!listener.listen(QHostAddress::LocalHost))
            abortTest(listener.errorString());
        QNetworkAccessManager network;
        const QString url = "http://127.0.0.1:" + QString::number(listener.serverPort()) + path;
        const QPointer post = new WebhookPost(network, {"chat", url}, text, Milliseconds(1));
        if (!waitUntil([&post] { return post.isNull(); }))
            abortTest("The post did not end.");
        return posted;
    }

private slots:
    void discordGetsContentThatMentionsNobody()
    {
        const Json message = postedTo("/api/webhooks/123/a-b_c?thread_id=4", "a_b_c &amp; &lt;#1&gt;");
        QCOMPARE(stringIn(message.at("content")), "a\\_b\\_c & \\<\\#1\\>");
        QCOMPARE(message.at("allowed_mentions").at("parse"), Json::array());
        QCOMPARE(stringIn(postedTo("/api/v10/webhooks/1/a", QString(3'000, '*')).at("content")).size(), 2'000);
        QCOMPARE(postedTo("/api/webhooks/123/a/slack", "a_b"), Json({{"text", "a_b"}}));
    }

    void teamsGetsACardOfPlainLines()
    {
        for (const QString start : {"", "/powerautomate/automations/direct"}) {
            const Json message = postedTo(start + "/workflows/0a/triggers/manual/paths/invoke?sig=s", "a &amp; b\n*c*");
            QCOMPARE(stringIn(message.at("type")), "message");
            const Json& attachment = message.at("attachments").at(0);
            QCOMPARE(stringIn(attachment.at("contentType")), "application/vnd.microsoft.card.adaptive");
            QStringList lines;
            for (const Json& block : attachment.at("content").at("body"))
                lines << stringIn(block.at("inlines").at(0).at("text"));
            QCOMPARE(lines, QStringList({"a & b", "*c*"}));
        }
    }
};

BELAY_TEST(ChatFormatsTest)
#include "chat_formats_test.moc"
