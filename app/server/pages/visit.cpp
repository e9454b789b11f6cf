#include "app/server/pages/visit.h"

#include "app/server/rest/routes.h"
#include "models/base/digest.h"

namespace belay {

Visit::Visit(const Host& host, const http::Request& request, const Route& route) : now(host.now())
{
    const bool endsInSlash = request.target.left(request.target.indexOf('?')).endsWith('/');
    root = "./" + QString("../").repeated(route.segments.size() - (endsInSlash ? 0 : 1));
    if (const QString token = sessionCookie(host).valueIn(request); !token.isEmpty())
        guard = digestOf("guard " + token.toUtf8());

    const std::shared_ptr<const Config> config = host.config();
    workspace = config->name;
    if (config->signIn) {
        signInLink = root + "login";
        provider = QUrl(config->signIn->issuer).host();
    }
}

QString Visit::inboxLink(const ActionId& card) const
{
    return root + "inbox" + (card.isEmpty() ? QByteArray() : '/' + QUrl::toPercentEncoding(card.text));
}

bool Visit::isGuarding(const QByteArray& form) const
{
    return !guard.isEmpty() && matchesDigest(http::fieldOf(http::parseForm(form), "guard"), digestOf(guard.toUtf8()));
}

http::Cookie sessionCookie(const Host& host)
{
    // Cookies know no ports, so two servers on one machine need different names.
    return {"belay-" + digestOf(host.siteName()).first(8).toLatin1(), host.publicUrl().scheme() == "https"};
}

} // namespace belay
