#include "models/presentation/webhook_message.h"

#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

/// Only Slack and its imitators want these escaped.
QString withoutEntities(QString text)
{
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
}

Json discordMessage(const QString& text)
{
    static const QRegularExpression markup(R"(([\\*_~`|<>#\[\]]))");
    constexpr qsizetype longestMessage = 2'000;
    return {{"content", shortened(withoutEntities(text).replace(markup, R"(\\1)"), longestMessage)},
            {"allowed_mentions", {{"parse", Json::array()}}}};
}

/// An Adaptive Card, in which a run of text is the one element that is not read as Markdown.
Json teamsMessage(const QString& text)
{
    Json card = {{"type", "AdaptiveCard"}, {"version", "1.2"}};
    for (const QString& line : withoutEntities(text).split('\n')) {
        const Json run = {{"type", "TextRun"}, {"text", line}};
        card["body"].push_back({{"type", "RichTextBlock"}, {"inlines", Json::array({run})}});
    }
    const Json attachment = {{"contentType", "application/vnd.microsoft.card.adaptive"}, {"content", card}};
    return {{"type", "message"}, {"attachments", Json::array({attachment})}};
}

} // namespace

/// A service is known by the form of its path, which is the same on each of its hosts and behind a proxy.
Json webhookMessage(const QUrl& url, const QString& text)
{
    static const QRegularExpression discord(R"(/api/(?:v\d+/)?webhooks/\d+/[^/]+/?\z)");
    static const QRegularExpression teams(R"(/workflows/[^/]+/triggers/[^/]+/paths/invoke)");
    if (discord.match(url.path()).hasMatch())
        return discordMessage(text);
    return teams.match(url.path()).hasMatch() ? teamsMessage(text) : Json{{"text", text}};
}

} // namespace belay
