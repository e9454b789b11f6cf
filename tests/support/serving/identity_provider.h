#pragma once

#include "models/base/json.h"

#include <QProcess>

namespace belay::test {

/// The npm package oidc-provider as a child process. It needs `REQUIRE_NODE(22)`. It is at "localhost", which for a
/// browser is another site than a server at 127.0.0.1.
class IdentityProvider
{
public:
    IdentityProvider();
    ~IdentityProvider();
    Q_DISABLE_COPY_MOVE(IdentityProvider)

    [[nodiscard]] QString issuer() const { return QString("http://localhost:%1").arg(m_port); }
    /// See tests/interop/identity_provider.mjs.
    void control(const Json& changes);
    /// Registers the Belay at that port, and gives its `sign_in`, in which leads are operators and support are members.
    Json admit(int port, const Json& people);

private:
    QProcess m_process;
    int m_port = 0;
    Json m_secret;
};

} // namespace belay::test
