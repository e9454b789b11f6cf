#pragma once

#include "app/config/sign_in_config.h"
#include "app/platform/remote/json_client.h"
#include "models/client/connection.h"

namespace belay {

/// One sign-in by OpenID Connect's code flow, with PKCE. Its state, nonce and verifier all follow from one secret
/// that the browser holds, so the server keeps nothing between the two halves, and may even restart. The provider's
/// description and keys are read each time, so a key that it withdraws is at once no longer trusted.
class OpenIdFlow : public QObject
{
    Q_OBJECT

public:
    struct Terms
    {
        SignInConfig config;
        QUrl callback;
        QString secret;
        Timestamp now;
    };

    /// A reply is dropped once `parent` is gone.
    OpenIdFlow(Terms terms, JsonClient& client, QObject* parent);

    [[nodiscard]] QString state() const { return derived("state"); }

    /// Gives the provider's page to which the browser is sent.
    void begin(const Callback<QUrl>& done);
    /// Gives the verified claims, with those of the userinfo endpoint added.
    void finish(const QString& code, const Callback<Json>& done);

private:
    using Step = std::function<void(const Json&)>;

    [[nodiscard]] QString derived(const char* purpose) const;
    [[nodiscard]] QUrl endpoint(const char* name) const;
    [[nodiscard]] bool providerLists(const char* list, const char* value) const;
    [[nodiscard]] JsonRequest tokenRequest(const QString& code) const;
    void ask(const JsonRequest& request, const char* what, const Step& next);
    void discover(const std::function<void()>& next);
    void addUserInfo(const Json& claims, const QString& accessToken, const Callback<Json>& done);

    Terms m_terms;
    JsonClient& m_client;
    Json m_provider;
    std::function<void(const Error&)> m_fail;
};

} // namespace belay
