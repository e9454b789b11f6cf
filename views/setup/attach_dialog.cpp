#include "views/setup/attach_dialog.h"

#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/setup/saved_servers.h"
#include "views/setup/sign_in_dialog.h"

namespace belay {

AttachDialog::AttachDialog(const Places& places, QWidget* parent)
    : Dialog("attachDialog", tr("Attach to a server"), parent), m_attach(places.attach)
{
    addText(tr("Agents on a server go on when this window is closed, and everyone attached shares one inbox."));
    const QStringList saved = savedServers();
    for (const QString& address : saved)
        addSavedServer(address);

    m_link->setObjectName("attachLink");
    m_link->setEchoMode(QLineEdit::Password);
    m_link->setPlaceholderText("https://host:8008/TOKEN/");
    addField(tr("The link that “belay serve” printed"), m_link);
    addText(tr("For several servers, add the others’ addresses after commas."));
    m_remember->setObjectName("rememberServer");
    m_remember->setText(tr("Save this server, with its token in the system keychain"));
    m_remember->setEnabled(false);
    auto* noKeychain = new Paragraph("noKeychain", Type::Small, Tone::Muted);
    body()->addWidget(m_remember);
    body()->addWidget(noKeychain);
    probeKeychain(this, [this, noKeychain](const Result<>& keychain) {
        m_remember->setEnabled(keychain.ok());
        m_remember->setChecked(keychain.ok());
        if (!keychain)
            noKeychain->display(tr("No system keychain can be used, so the link is not saved."));
    });

    auto* signIn = new QAction(tr("Sign in instead…"), this);
    signIn->setObjectName("signIn");
    addSideButton(signIn);
    connect(signIn, &QAction::triggered, this, [this, begin = places.signIn] {
        auto* dialog = new SignInDialog(begin, this);
        connect(dialog, &SignInDialog::signedIn, this,
                [this](const QString& link) { attachTo(link, m_remember->isChecked()); });
        dialog->open();
    });
    connect(addConfirmation(tr("Attach")), &QAction::triggered, this,
            [this] { attachTo(m_link->text().trimmed(), m_remember->isChecked()); });
}

void AttachDialog::addSavedServer(const QString& address)
{
    auto* use = new QAction(address, this);
    auto* forget = new QAction(tr("Forget %1").arg(address), this);
    use->setObjectName("savedServer");
    forget->setObjectName("forgetServer");
    QWidget* line = boxed(
        row({Grow{new Button(use, Button::OutlinedRow, "server")}, new Button(forget, Button::IconOnly, "close")}));
    body()->addWidget(line);

    connect(use, &QAction::triggered, this, [this, address] {
        readSavedLink(address, this, [this](const Result<QString>& link) {
            if (link)
                attachTo(*link, false);
            else
                refuse(tr("The keychain did not give the token (%1). Paste the link again.").arg(link.error().message));
        });
    });
    connect(forget, &QAction::triggered, this, [this, address, line] {
        line->hide();
        forgetServer(address, this, [this](const Result<>& forgotten) {
            if (!forgotten)
                refuse(
                    tr("Its token may still be in the keychain (%1). Remove it there.").arg(forgotten.error().message));
        });
    });
}

void AttachDialog::attachTo(const QString& link, bool save)
{
    if (const Result<> attached = m_attach(link); !attached)
        return refuse(attached.error().message);
    if (save)
        emit saveRequested(link);
    accept();
}

} // namespace belay
