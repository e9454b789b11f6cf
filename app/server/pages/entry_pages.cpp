#include "app/server/pages/entry_pages.h"

#include "app/server/pages/frame.h"
#include "app/server/rest/rest_call.h"

namespace belay {
namespace {

QString lonePage(const QString& title, const QString& html)
{
    return page::framed(title, R"(<main class="alone"><h1>)" + htmlText(title) + "</h1>" + html + "</main>");
}

QString whoIsSignedIn(const Actor& holder)
{
    return QString("%1, with the role %2").arg(holder.name, nameOf(holder.role));
}

/// Offers the provider, and takes a token. Both lead on to `card`, or to the inbox. `problem` may be empty.
QString signInPage(const Visit& visit, const ActionId& card, const QString& problem)
{
    const bool hasProvider = !visit.signInLink.isEmpty();
    const QString byToken =
        page::form(visit, visit.root + "login", {{"card", card.text}},
                   QString(R"(<label for="token">Your token</label>)"
                           R"(<input id="token" name="token" type="password" autocomplete="current-password" required>)"
                           R"(<button id="use-token" class="%1">Continue</button>)")
                       .arg(hasProvider ? "" : "filled"));
    const QString start =
        visit.signInLink + (card.isEmpty() ? QByteArray() : '?' + http::encodeForm({{"card", card.text}}));
    const QString ways = hasProvider
        ? page::link(start, "Sign in with " + visit.provider, "button filled") + page::folded("Use a token", byToken)
        : byToken;
    return lonePage("Sign in to Belay",
                    page::section({}, page::paragraph(problem), "refusal") + ways
                        + page::paragraph("Or choose “Pair a phone” in Belay's window, and scan its code.", "muted"));
}

} // namespace

QString pairingPage(const Visit& visit, const QString& code, const Actor& holder)
{
    return lonePage("Pair this phone",
                    page::paragraph(QString("It will act in %1 as %2.").arg(visit.workspace, whoIsSignedIn(holder)))
                        + page::form(visit, visit.root + "pair/" + code, {},
                                     R"(<button id="pair" class="filled">Pair this phone</button>)"));
}

QString handOverPage(const Actor& holder, const QString& code, quint16 port)
{
    const QString toPaste = page::paragraph("Paste this into the program, and give it to nobody else:", "muted")
        + page::section({}, R"(<pre class="code">)" + code + "</pre>");
    const QString back = QString("http://127.0.0.1:%1/?code=%2").arg(QString::number(port), code);
    return lonePage("Sign in to a program",
                    page::paragraph(QString("It will act as %1. Go on only if you have just started this yourself, in "
                                            "Belay's window or with “belay login”.")
                                        .arg(whoIsSignedIn(holder)))
                        + (port == 0 ? toPaste
                                     : page::link(back, "Continue", "button filled")
                                   + page::folded("The program runs on another machine", toPaste)));
}

http::Response pageRefusal(const Visit& visit, const http::Request& request, const Error& error, const ActionId& card)
{
    if (!http::wantsPage(request))
        return http::errorResponse(statusFor(error.code), error);
    const QString html = error.code == ErrorCode::Unauthorized
        ? signInPage(visit, card, error.message)
        : lonePage("That did not work",
                   page::section({}, page::paragraph(error.message), "refusal")
                       + page::link(visit.inboxLink(), "Go to the inbox", "button"));
    return http::htmlResponse(html, statusFor(error.code));
}

} // namespace belay
