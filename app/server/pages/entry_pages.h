#pragma once

/// The pages for somebody who is not yet signed in.

#include "app/server/pages/visit.h"

namespace belay {

/// Asks before the code is spent, since a camera or a chat may fetch a link by itself.
QString pairingPage(const Visit& visit, const QString& code, const Actor& holder);

/// Gives a program's code: by a link to its `port` on loopback if that is not 0, and to be pasted.
QString handOverPage(const Actor& holder, const QString& code, quint16 port);

/// A page for a browser, and the usual JSON for anything else.
http::Response pageRefusal(const Visit& visit, const http::Request& request, const Error& error,
                           const ActionId& card = {});

} // namespace belay
