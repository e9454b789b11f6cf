#pragma once

#include "tests/support/models/seen_request.h"
#include "tests/support/models/turn.h"

namespace belay::test {

/// A turn as server-sent events, in two parts so that a server can stop between them.
struct FakeStream
{
    QByteArray content;
    QByteArray ending;
};

/// `serial` makes the ids of its calls and items unique.
FakeStream streamOf(const Turn& turn, const SeenRequest& request, int serial);

QByteArray errorBody(ModelApi api, int status, const QString& message);

} // namespace belay::test
