#include "tests/support/serving/identity_provider.h"

#include "tests/support/node.h"
#include "tests/support/serving/raw_client.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

namespace belay::test {

IdentityProvider::IdentityProvider()
{
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.start(nodeProgram(22), loopbackOnly("identity_provider.mjs"));
    QString said;
    const auto listens = [&] {
        said += QString::fromUtf8(m_process.readAll());
        m_port = QRegularExpression("listening on (\\d+)\n").match(said).captured(1).toInt();
        return m_port != 0 || m_process.state() == QProcess::NotRunning;
    };
    if (!waitUntil(listens) || m_port == 0)
        abortTest("The identity provider did not start: " + said);
}

IdentityProvider::~IdentityProvider()
{
    m_process.kill();
    m_process.waitForFinished();
}

void IdentityProvider::control(const Json& changes)
{
    const HttpReply reply = RawClient(m_port).ask(httpRequest("POST /control", {}, toBytes(changes)));
    if (reply.status != 200)
        abortTest("The identity provider failed: " + m_process.readAll());
    m_secret = member(reply.json(), "secret");
}

Json IdentityProvider::admit(int port, const Json& people)
{
    control({{"redirect", QString("http://127.0.0.1:%1/login/callback").arg(port)}, {"people", people}});
    return {{"issuer", issuer()},
            {"client_id", "belay"},
            {"client_secret", m_secret},
            {"roles", {{"leads", "operator"}, {"support", "member"}}}};
}

} // namespace belay::test
