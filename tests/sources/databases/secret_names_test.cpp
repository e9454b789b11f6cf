#include "app/sources/relational/secret_names.h"
#include "tests/support/testing.h"

using namespace belay;

class SecretNamesTest : public QObject
{
    Q_OBJECT

    /// Those of the names, each a column's or "table.column", that look like secrets or that do not.
    static QString those(bool lookSecret, const QString& names)
    {
        QStringList found = names.split(' ');
        found.removeIf([lookSecret](const QString& name) {
            return relational::looksSecret(name.section('.', -2, -2), name.section('.', -1), "text") != lookSecret;
        });
        return found.join(' ');
    }

private slots:
    void credentialsCardsAndIdsAreHidden()
    {
        QCOMPARE(
            those(false,
                  "password PasswordHash encrypted_password passhash pwhash pswd salt apiKey api_key2 API_KEY token "
                  "tokenhash refresh_token totp_secret otp stripe_key hmac_key recovery_codes auth_code pin "
                  "password_reset_url database_url seed_phrase card_number creditcardnumber cvv cards.number ssn "
                  "ssn1 passport_no tax_id driving_licence nino api_keys.key secrets.value"),
            "");
    }

    void whatIsOnlyAboutOneIsNot()
    {
        QCOMPARE(those(true,
                       "tokens_used input_tokens max_tokens token_type token_scope token_decimals password_changed_at "
                       "password_last_set is_secret api_key_id api_key_description jwt_issuer otp_required_for_login "
                       "boarding_pass map_pin prior_authorization card_number_last4 passenger secretary "
                       "settings.key orders.number"),
                 "");
    }
};

BELAY_TEST(SecretNamesTest)
#include "secret_names_test.moc"
