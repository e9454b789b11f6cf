#pragma once

#include "views/common/dialog.h"
#include "views/common/text.h"
#include "views/setup/places.h"

#include <QLineEdit>

#include <memory>

namespace belay {

/// Asks for a server's address, and sends the user to sign in there with their browser.
class SignInDialog : public Dialog
{
    Q_OBJECT

public:
    SignInDialog(Places::SignIn signIn, QWidget* parent);

signals:
    /// The link holds the new token.
    void signedIn(const QString& link);

private:
    void begin();

    Places::SignIn m_signIn;
    QLineEdit* m_address = new QLineEdit;
    Paragraph* m_progress = new Paragraph("signInProgress", Type::Small, Tone::Muted);
    std::unique_ptr<QObject> m_attempt; ///< Its context, so that a new one ends it.
};

} // namespace belay
