#include "app/config/config_sign_in.h"

#include "app/platform/remote/engine_address.h"

#include <cmath>

namespace belay {
namespace {

QString readSafeAddress(const Setting& setting, const QProcessEnvironment& environment)
{
    const QString what = "an https:// address with no user or query, or an http:// one on this machine";
    QString text = expandedText(setting, what, environment);
    const QUrl url(text, QUrl::StrictMode);
    if (!isSafeForSecrets(url) || !url.userInfo().isEmpty() || url.hasQuery() || url.hasFragment())
        setting.refuse(QString("Expected %1.").arg(what));
    return text;
}

std::map<QString, Role> readGroupRoles(const Setting& settings)
{
    std::map<QString, Role> roles;
    for (const Setting& group : settings.members()) {
        roles[group.key()] = group.choice(Role::Agent);
        if (roles[group.key()] == Role::Agent || roles[group.key()] == Role::Hook)
            group.refuse("Expected a person's role: viewer, member, operator or admin.");
    }
    if (roles.empty())
        settings.refuse(R"(Expected a role for at least one group, as in {"leads": "operator"}.)");
    return roles;
}

} // namespace

QUrl readPublicUrl(const Setting& setting, const QProcessEnvironment& environment)
{
    if (!setting)
        return {};
    const QString text = readSafeAddress(setting, environment);
    QUrl url(text.endsWith('/') ? text : text + '/');
    const QString key = environment.value("OPERATOR_KEY").trimmed();
    if (url.path().contains("/belay_") || (!key.isEmpty() && url.path().contains('/' + key + '/')))
        setting.refuse("Leave the token out: notifications hold this address.");
    return url;
}

std::optional<SignInConfig> readSignIn(const Setting& setting, const QProcessEnvironment& environment)
{
    if (!setting)
        return {};
    setting.allowKeys(
        {"issuer", "client_id", "client_secret", "roles", "scopes", "groups_claim", "name_claim", "hours"});
    SignInConfig config{.issuer = readSafeAddress(setting["issuer"], environment),
                        .clientId = expandedText(setting["client_id"], "the client's id", environment),
                        .roles = readGroupRoles(setting["roles"]),
                        .groupsClaim = setting["groups_claim"].text("groups"),
                        .nameClaim = setting["name_claim"].text({})};
    if (const Setting secret = setting["client_secret"])
        config.clientSecret = expandedText(secret, "the client's secret", environment);
    for (const Setting& scope : setting["scopes"].items())
        config.scopes << scope.requiredText("a scope");
    if (const Setting hours = setting["hours"])
        config.lifetime = Milliseconds(std::llround(hours.number(0.0001, 8'760) * 3'600'000));
    return config;
}

} // namespace belay
