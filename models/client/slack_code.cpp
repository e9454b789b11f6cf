#include "models/client/slack_code.h"

#include "models/base/digest.h"

namespace belay {

void makeSlackCode(Connection& connection, QObject* context, const Callback<SlackCode>& done)
{
    const QString code = randomText(16);
    connection.send(OfferSlackLink{digestOf(code.toUtf8())}, context, [code, done](const Result<>& offered) {
        done(offered ? Result(SlackCode{code, "/belay link " + code}) : offered.error());
    });
}

} // namespace belay
