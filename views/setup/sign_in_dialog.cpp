#include "views/setup/sign_in_dialog.h"

#include <QAction>
#include <QBoxLayout>
#include <QDesktopServices>
#include <QSettings>
#include <QUrl>

namespace belay {
namespace {

constexpr auto signInSetting = "signIn/address";

} // namespace

SignInDialog::SignInDialog(Places::SignIn signIn, QWidget* parent)
    : Dialog("signInDialog", tr("Sign in to a server"), parent), m_signIn(std::move(signIn))
{
    addText(tr("Your browser opens your organisation's sign-in page. Belay never sees your password."));
    m_address->setObjectName("serverAddress");
    m_address->setPlaceholderText("https://belay.example");
    m_address->setText(QSettings().value(signInSetting).toString());
    addField(tr("The server's address"), m_address);
    body()->addWidget(m_progress);
    connect(addConfirmation(tr("Open the browser")), &QAction::triggered, this, &SignInDialog::begin);
}

void SignInDialog::begin()
{
    setBusy();
    const QString address = m_address->text().trimmed();
    const auto openPage = [this, address](const QUrl& page) {
        QSettings().setValue(signInSetting, address);
        refuse({});
        m_progress->display(tr("Finish in your browser. If none has opened, go to %1").arg(page.toString()));
        QDesktopServices::openUrl(page);
    };
    m_attempt = std::make_unique<QObject>();
    m_signIn(address, m_attempt.get(), openPage, [this](const Result<QString>& link) {
        m_progress->display({});
        if (!link)
            return refuse(link.error().message);
        accept();
        emit signedIn(*link);
    });
}

} // namespace belay
