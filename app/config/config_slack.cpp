#include "app/config/config_slack.h"

#include "app/platform/remote/engine_address.h"

#include <QRegularExpression>

namespace belay {
namespace {

bool namesChannel(const QString& text)
{
    static const QRegularExpression form(R"(\A(#\S+|[CGD][A-Z0-9]+)\z)");
    return form.match(text).hasMatch();
}

QString readSlackToken(const Setting& setting, const QString& what, const QProcessEnvironment& environment)
{
    static const QRegularExpression form(R"(\A[!-~]+\z)");
    QString token = expandedText(setting, what, environment).trimmed();
    if (!form.match(token).hasMatch())
        setting.refuse(QString("Expected %1, without spaces.").arg(what));
    return token;
}

QString readSlackAddress(const Setting& setting, const QProcessEnvironment& environment)
{
    const QString what = "an https:// address, or an http:// one on this machine";
    const QString text = setting ? expandedText(setting, what, environment) : "https://slack.com/api/";
    if (!isSafeForSecrets(QUrl(text, QUrl::StrictMode)))
        setting.refuse(QString("Expected %1.").arg(what));
    return text.endsWith('/') ? text : text + '/';
}

int readSlackRows(const Setting& setting)
{
    constexpr int defaultRows = 10;
    constexpr int mostRows = 50;
    if (!setting || setting.json().is_boolean())
        return setting.flag(false) ? defaultRows : 0;
    return setting.wholeNumber(0, mostRows);
}

} // namespace

std::optional<SlackConfig> readSlack(const Setting& setting, const QProcessEnvironment& environment)
{
    if (!setting)
        return {};
    setting.allowKeys({"bot_token", "app_token", "channel", "buttons", "rows", "base_url"});
    SlackConfig config{.botToken = readSlackToken(setting["bot_token"], "the bot's token, xoxb-…", environment),
                       .channel = expandedText(setting["channel"], "a channel's id", environment),
                       .buttons = setting["buttons"].flag(false),
                       .rows = readSlackRows(setting["rows"]),
                       .baseUrl = readSlackAddress(setting["base_url"], environment)};
    if (config.buttons || setting["app_token"])
        config.appToken = readSlackToken(setting["app_token"], "the app's token, xapp-…", environment);
    if (!namesChannel(config.channel))
        setting["channel"].refuse(R"(Expected a channel's id such as "C0123", or its name such as "#approvals".)");
    return config;
}

QString slackChannelFor(const QString& notify, const Config& config)
{
    if (!config.slack || std::ranges::count(config.webhooks, notify, &WebhookConfig::name) > 0)
        return {};
    if (notify == "slack")
        return config.slack->channel;
    return namesChannel(notify) ? notify : QString();
}

} // namespace belay
