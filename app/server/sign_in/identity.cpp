#include "app/server/sign_in/identity.h"

#include "models/base/digest.h"
#include "models/base/names.h"
#include "models/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay {
namespace {

/// A name with dots is a path, unless there is a claim of just that name.
const Json& claimNamed(const Json& claims, const QString& name)
{
    const Json& whole = member(claims, name.toUtf8().constData());
    if (!whole.is_null() || !name.contains('.'))
        return whole;
    return claimNamed(member(claims, name.section('.', 0, 0).toUtf8().constData()), name.section('.', 1));
}

/// By default only what people cannot choose for themselves, since rules name people.
QString claimedName(const Json& claims, const SignInConfig& config)
{
    if (!config.nameClaim.isEmpty())
        return stringIn(claimNamed(claims, config.nameClaim));
    const Json& verified = member(claims, "email_verified");
    const QString email = stringIn(member(claims, "email"));
    return (verified == true || verified == "true") && !email.isEmpty() ? email : stringIn(member(claims, "sub"));
}

/// One that has to be altered gets a suffix, so that two never become the same.
QString asPersonName(const QString& claimed)
{
    static const QRegularExpression unfit(R"(\A[^\p{L}\p{N}]+|[^\p{L}\p{N}_.@-]+)");
    if (checkTokenName(claimed))
        return claimed;
    const QString start = startOf(QString(claimed).remove(unfit), 48);
    return (start.isEmpty() ? start : start + '-') + digestOf(claimed.toUtf8()).first(12);
}

} // namespace

QString subjectOf(const Json& claims)
{
    return stringIn(member(claims, "iss")) + ' ' + stringIn(member(claims, "sub"));
}

Result<Identity> identityFrom(const Json& claims, const SignInConfig& config)
{
    const QString name = claimedName(claims, config);
    if (name.isEmpty()) {
        return Error{ErrorCode::Configuration,
                     QString(R"(The provider gave no "%1", which "name_claim" asks for.)").arg(config.nameClaim)};
    }

    Actor actor{.name = asPersonName(name), .via = Road::SignIn};
    std::vector<Role> granted;
    const Json& groups = claimNamed(claims, config.groupsClaim);
    for (const auto& [group, role] : config.roles) {
        if (std::find(groups.begin(), groups.end(), Json(group)) == groups.end())
            continue;
        actor.groups << group;
        granted.push_back(role);
    }
    for (const Role role : {Role::Admin, Role::Operator, Role::Member, Role::Viewer}) {
        actor.role = role;
        if (std::ranges::count(granted, role) > 0)
            return Identity{actor, subjectOf(claims)};
    }
    const QString cause =
        groups.is_null() ? QString(R"( The provider sent no claim "%1".)").arg(config.groupsClaim) : "";
    return Error{ErrorCode::Forbidden,
                 QString("%1 is in no group that may use this Belay.%2 Ask its admin.").arg(actor.name, cause)};
}

} // namespace belay
