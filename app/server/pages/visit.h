#pragma once

#include "app/platform/http/browser.h"
#include "app/server/host/host.h"

namespace belay {

struct Route;

/// What a page for a person needs to know of the request that it answers.
struct Visit
{
    Visit(const Host& host, const http::Request& request, const Route& route);

    /// Leads from this page to the server's root. Links are relative, so they work below a proxy's path or a token.
    QString root;
    /// What forms must send back. It follows from the cookie, so no other site knows it. Empty without a cookie.
    QString guard;
    QString workspace;
    /// Starts a sign-in at the provider; empty if there is none.
    QString signInLink;
    QString provider;
    Timestamp now;

    [[nodiscard]] QString inboxLink(const ActionId& card = {}) const;
    /// Whether that body of a form holds the guard.
    [[nodiscard]] bool isGuarding(const QByteArray& form) const;
};

/// Holds a browser's token. Only the pages take it.
http::Cookie sessionCookie(const Host& host);

} // namespace belay
