#include "tests/support/serving/fake_slack.h"

#include "tests/support/testing.h"

#include <QNetworkProxy>
#include <QUrlQuery>

namespace belay::test {
namespace {

Json slackRefusal(const char* error)
{
    return {{"ok", false}, {"error", error}};
}

/// The official client sends a form, with each structure as JSON.
Json slackArguments(const http::Request& request, const QByteArray& body)
{
    if (request.header("content-type").startsWith("application/json"))
        return must(parseJson(body));
    Json arguments = Json::object();
    for (const auto& [key, value] :
         QUrlQuery(QString::fromUtf8(body).replace('+', "%20")).queryItems(QUrl::FullyDecoded))
        arguments[key.toStdString()] = key == "blocks" ? must(parseJson(value.toUtf8())) : Json(value);
    return arguments;
}

bool fitsSlackText(const Json& object, qsizetype most)
{
    const qsizetype length = stringIn(member(object, "text")).size();
    return length > 0 && length <= most
        && (member(object, "type") == "plain_text" || member(object, "type") == "mrkdwn");
}

bool isValidSlackButton(const Json& button)
{
    const Json& confirm = member(button, "confirm");
    return fitsSlackText(member(button, "text"), 75) && stringIn(member(button, "value")).size() <= 2'000
        && (confirm.is_null()
            || (fitsSlackText(member(confirm, "title"), 100) && fitsSlackText(member(confirm, "text"), 300)));
}

bool isValidSlackBlock(const Json& block)
{
    const QString type = stringIn(member(block, "type"));
    const Json& elements = member(block, "elements");
    if (type == "header" || type == "section")
        return fitsSlackText(member(block, "text"), type == "header" ? 150 : 3'000);
    if (type == "actions")
        return !elements.empty() && std::all_of(elements.begin(), elements.end(), isValidSlackButton);
    return type == "context" && !elements.empty() && elements.size() <= 10
        && std::all_of(elements.begin(), elements.end(), [](const Json& text) { return fitsSlackText(text, 3'000); });
}

} // namespace

FakeSlack::FakeSlack()
    : m_listener(
        [this](http::Exchange& exchange) {
            exchange.readBody([this, &exchange](const QByteArray& body) { serve(exchange, body); });
        },
        {})
{
    m_listener.setProxy(QNetworkProxy::NoProxy);
    m_sockets.setProxy(QNetworkProxy::NoProxy);
    if (!m_listener.listen(QHostAddress::LocalHost) || !m_sockets.listen(QHostAddress::LocalHost))
        abortTest("The fake Slack cannot listen.");
    connect(&m_sockets, &QWebSocketServer::newConnection, this, [this] { welcome(m_sockets.nextPendingConnection()); });
}

FakeSlack::~FakeSlack()
{
    for (QWebSocket* socket : findChildren<QWebSocket*>())
        socket->disconnect(this);
}

QString FakeSlack::baseUrl() const
{
    return QString("http://127.0.0.1:%1/api/").arg(m_listener.serverPort());
}

Json FakeSlack::config(const Json& more) const
{
    Json slack = {{"bot_token", botToken}, {"app_token", appToken}, {"channel", "C0123"}, {"base_url", baseUrl()}};
    slack.update(more);
    return slack;
}

void FakeSlack::click(const QString& user, const Json& button)
{
    Json action = button;
    action["action_ts"] = QString("1700000000.%1").arg(m_envelopes);
    deliver("interactive",
            {{"type", "block_actions"},
             {"team", {{"id", team}}},
             {"user", {{"id", user}, {"team_id", team}}},
             {"channel", {{"id", "C0123"}}},
             {"actions", Json::array({action})}});
}

Json FakeSlack::slashCommand(const QString& user, const QString& text)
{
    return deliver("slash_commands", {{"command", "/belay"}, {"text", text}, {"team_id", team}, {"user_id", user}});
}

void FakeSlack::refresh()
{
    std::exchange(m_newest, nullptr)
        ->sendTextMessage(toText({{"type", "disconnect"}, {"reason", "refresh_requested"}}));
}

void FakeSlack::hangUp()
{
    std::exchange(m_newest, nullptr)->abort();
}

QString FakeSlack::wordsOf(const Json& message)
{
    if (member(message, "text").is_string() && !message.contains("blocks"))
        return stringIn(message["text"]) + '\n';
    QString words;
    if (message.is_structured()) {
        for (const Json& part : message)
            words += wordsOf(part);
    }
    return words;
}

Json FakeSlack::buttonOf(const Json& message, const char* id)
{
    for (const Json& element : member(message.at("blocks").back(), "elements")) {
        if (member(element, "action_id") == id)
            return element;
    }
    return {};
}

void FakeSlack::serve(http::Exchange& exchange, const QByteArray& body)
{
    heard += body;
    const QString method = QString::fromUtf8(exchange.request().target).section('/', -1);
    const bool isForApp = method == "apps.connections.open";
    if (exchange.request().header("authorization") != QByteArray("Bearer ") + (isForApp ? appToken : botToken))
        return exchange.respond(http::jsonResponse(200, slackRefusal("invalid_auth")));
    if (isForApp || refusals.empty())
        return exchange.respond(http::jsonResponse(200, answer(method, slackArguments(exchange.request(), body))));
    exchange.respond(refusals.front());
    refusals.pop_front();
}

Json FakeSlack::answer(const QString& method, Json arguments)
{
    if (method == "apps.connections.open")
        return {{"ok", true}, {"url", QString("ws://127.0.0.1:%1/link/?ticket=1").arg(m_sockets.serverPort())}};
    if (method == "auth.test")
        return {{"ok", true}, {"team", "Acme"}, {"user", "belay"}};
    const QString channel = stringIn(member(arguments, "channel"));
    if (const Json& blocks = member(arguments, "blocks");
        blocks.size() > 50 || !std::all_of(blocks.begin(), blocks.end(), isValidSlackBlock))
        return slackRefusal("invalid_blocks");
    if (channel.isEmpty())
        return slackRefusal("channel_not_found");
    if (method == "chat.postEphemeral") {
        whispers.push_back(arguments);
        return {{"ok", true}, {"message_ts", "1700000000.000000"}};
    }
    if (method == "chat.postMessage") {
        // A message is changed by its channel's id, also one that was posted by the channel's name.
        arguments["channel"] = channel.startsWith('#') ? "C" + channel.mid(1).toUpper() : channel;
        arguments["ts"] = QString("1700000000.%1").arg(messages.size() + 100'000);
        messages.push_back(arguments);
    } else if (method == "chat.update") {
        const auto old = std::find_if(messages.begin(), messages.end(), [&arguments](const Json& message) {
            return message["ts"] == member(arguments, "ts") && message["channel"] == arguments["channel"];
        });
        if (old == messages.end())
            return slackRefusal("message_not_found");
        old->update(arguments);
    } else {
        return slackRefusal("unknown_method");
    }
    return {{"ok", true}, {"channel", arguments["channel"]}, {"ts", arguments["ts"]}};
}

void FakeSlack::welcome(QWebSocket* socket)
{
    socket->setParent(this);
    m_newest = socket;
    ++connections;
    mostOpenSockets = std::max(mostOpenSockets, ++openSockets);
    connect(socket, &QWebSocket::disconnected, this, [this, socket] {
        --openSockets;
        socket->disconnect(this);
        if (m_newest == socket)
            m_newest = nullptr;
    });
    connect(socket, &QWebSocket::textMessageReceived, this, [this](const QString& text) {
        const Json acknowledgement = must(parseJson(text.toUtf8()));
        m_acknowledged[stringIn(member(acknowledgement, "envelope_id"))] = member(acknowledgement, "payload");
    });
    socket->sendTextMessage(toText({{"type", "hello"}, {"num_connections", openSockets}}));
}

Json FakeSlack::deliver(const QString& type, const Json& payload)
{
    const QString id = QString("envelope-%1").arg(++m_envelopes);
    if (!waitUntil([this] { return !m_newest.isNull(); }))
        abortTest("Nobody has connected to the fake Slack.");
    m_newest->sendTextMessage(toText({{"type", type},
                                      {"envelope_id", id},
                                      {"accepts_response_payload", type == "slash_commands"},
                                      {"payload", payload}}));
    if (!waitUntil([&] { return m_acknowledged.contains(id); }))
        abortTest("An envelope was not acknowledged.");
    return m_acknowledged[id];
}

} // namespace belay::test
