#include "app/platform/http/browser.h"
#include "app/platform/remote/browser_login.h"
#include "app/platform/remote/engine_address.h"
#include "app/programs/cli/invocation.h"
#include "app/programs/cli/text/wording.h"
#include "app/server/access/saved_logins.h"

#include <QProcess>

namespace belay {
namespace {

constexpr auto loginPatience = std::chrono::minutes(10);

std::optional<QUrl> serverOperand(Invocation& invocation)
{
    const Result<QUrl> server = parseServerAddress(invocation.arguments().operands.front());
    if (!server)
        invocation.failUsage(server.error().message);
    return server ? std::optional(*server) : std::nullopt;
}

void openInBrowser(const Invocation& invocation, const QUrl& page)
{
    const QProcessEnvironment& environment = invocation.environment();
    const bool hasScreen = environment.contains("DISPLAY") || environment.contains("WAYLAND_DISPLAY");
    if (invocation.arguments().has("no-browser") || !hasScreen)
        return;
    QProcess opener;
    opener.setProgram("xdg-open");
    opener.setArguments({page.toString(QUrl::FullyEncoded)});
    opener.setStandardInputFile(QProcess::nullDevice());
    opener.setStandardOutputFile(QProcess::nullDevice());
    opener.setStandardErrorFile(QProcess::nullDevice());
    opener.startDetached();
}

void askForCode(Invocation& invocation, BrowserLogin& login)
{
    const auto retry = [&invocation, &login](const Result<>& redeemed) {
        if (redeemed)
            return;
        invocation.console().note(redeemed.error().message, Style::Danger);
        askForCode(invocation, login);
    };
    invocation.console().ask(Line("If the browser is on another machine, paste its code: "), &login,
                             [&login, retry](const std::optional<QString>& code) {
                                 if (code)
                                     login.redeem(*code, retry);
                             });
}

void keepLogin(Invocation& invocation, const QUrl& server, const Login& login)
{
    Console& console = invocation.console();
    console.cancelQuestion();
    if (const Result<> saved = saveToken(server, login.token); !saved)
        return invocation.fail(saved.error());
    console.print(QString("Signed in as %1, with the role %2%3.")
                      .arg(login.person, nameOf(login.role),
                           login.expiresAt ? ", until " + localTime(*login.expiresAt) : QString()));
    console.print(Line("Try: ") + Line("belay actions list --attach " + shellWord(server.toString()), Style::Accent));
    Json result = encode(login);
    result["link"] = linkTo(server, login.token);
    invocation.finish(result);
}

void logIn(Invocation& invocation)
{
    const std::optional<QUrl> server = serverOperand(invocation);
    if (!server)
        return;
    auto* login = new BrowserLogin(*server, &invocation);
    QObject::connect(login, &BrowserLogin::failed, &invocation, &Invocation::fail);
    QObject::connect(login, &BrowserLogin::pageReady, &invocation, [&invocation, login](const QUrl& page) {
        invocation.console().note("Sign in at this page:");
        invocation.console().note(page.toString(QUrl::FullyEncoded), Style::Accent);
        openInBrowser(invocation, page);
        if (invocation.console().isInteractive())
            askForCode(invocation, *login);
    });
    QObject::connect(login, &BrowserLogin::signedIn, &invocation,
                     [&invocation, server](const Login& given) { keepLogin(invocation, *server, given); });
    QTimer::singleShot(loginPatience, login, [&invocation] {
        invocation.fail({ErrorCode::Timeout, "Nobody signed in within ten minutes."});
    });
    login->start();
}

/// Tells the server to end the token. It is forgotten only then, so that a failure can be tried again.
class Logout : public QObject
{
public:
    Logout(Invocation& invocation, const QUrl& server, const QString& token) : QObject(&invocation)
    {
        const auto conclude = [&invocation, server](const Result<JsonReply>& reply) {
            const bool hasEnded = reply && (reply->status == 303 || reply->status == 401);
            if (!hasEnded)
                return invocation.fail(reply ? refusalIn(*reply) : reply.error());
            if (const Result<> forgotten = saveToken(server, {}); !forgotten)
                return invocation.fail(forgotten.error());
            invocation.console().print("Signed out.");
            invocation.finish(Json::object());
        };
        m_client.send({server.resolved(QUrl("logout")), "Bearer " + token.toUtf8(), http::formType}, this, conclude);
    }

private:
    JsonClient m_client;
};

void logOut(Invocation& invocation)
{
    const std::optional<QUrl> server = serverOperand(invocation);
    if (!server)
        return;
    const QString token = savedToken(*server);
    if (token.isEmpty())
        return invocation.fail({ErrorCode::NotFound, "You are not signed in to that server."});
    new Logout(invocation, *server, token);
}

} // namespace

Verbs loginVerbs()
{
    return {{.name = "login",
             .operands = {"ADDRESS"},
             .summary = "Sign in to a server through the browser",
             .options = {{"no-browser", "", "Only print the page's address"}},
             .run = logIn,
             .attaches = false,
             .details = "The server needs \"sign_in\" in its belay.json. The token is kept in "
                        "~/.belay/logins.json, and until it expires \"--attach ADDRESS\" uses it."},
            {.name = "logout",
             .operands = {"ADDRESS"},
             .summary = "End and forget the token that login got",
             .run = logOut,
             .attaches = false}};
}

} // namespace belay
