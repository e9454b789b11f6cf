#include "views/setup/pair_dialog.h"

#include <QAction>
#include <QBoxLayout>
#include <QUrl>
#include <qrcodegen/qrcodegen.hpp>

namespace belay {
namespace {

constexpr int quietModules = 4;
constexpr int codeSide = 280;
constexpr auto codeLifetime = std::chrono::minutes(5);

/// One pixel a module, with the quiet zone around it.
QImage qrCodeOf(const QString& text)
{
    const auto code = qrcodegen::QrCode::encodeText(text.toUtf8().constData(), qrcodegen::QrCode::Ecc::MEDIUM);
    const int side = code.getSize() + 2 * quietModules;
    QImage image(side, side, QImage::Format_RGB32);
    // Black on white in every theme, since not every camera reads the reverse.
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x)
            image.setPixelColor(x, y, code.getModule(x - quietModules, y - quietModules) ? Qt::black : Qt::white);
    }
    return image;
}

} // namespace

PairDialog::PairDialog(Connection& connection, QWidget* parent)
    : Dialog("pairDialog", tr("Pair a phone"), parent), m_connection(connection)
{
    addText(
        tr("Scan this with your phone's camera. The phone then opens the inbox as you, so let nobody else scan it."));
    m_code->setObjectName("pairingCode");
    m_code->setAccessibleName(tr("QR code"));
    m_code->setAlignment(Qt::AlignCenter);
    m_code->setMinimumSize(codeSide, codeSide);
    m_note->setCentred();
    body()->addWidget(m_code);
    body()->addWidget(m_note);

    auto* again = new QAction(tr("New code"), this);
    again->setObjectName("newPairingCode");
    addSideButton(again);
    connect(again, &QAction::triggered, this, &PairDialog::renew);
    m_expiry.setSingleShot(true);
    connect(&m_expiry, &QTimer::timeout, this, [this] { withdraw(tr("The code has expired.")); });
    renew();
}

void PairDialog::renew()
{
    m_connection.query(PairPhone{}, this, [this](const Result<Pairing>& pairing) {
        return pairing ? display(*pairing) : withdraw(pairing.error().message);
    });
}

void PairDialog::display(const Pairing& pairing)
{
    constexpr qsizetype longestLink = 1'000;
    if (pairing.link.toUtf8().size() > longestLink)
        return withdraw(tr("The server's address is too long for a QR code."));
    const QImage code = qrCodeOf(pairing.link);
    const int side = code.width() * std::max(1, qRound(codeSide * devicePixelRatioF()) / code.width());
    QPixmap picture = QPixmap::fromImage(code.scaled(side, side));
    picture.setDevicePixelRatio(devicePixelRatioF());
    m_code->setPixmap(picture);
    m_code->show();

    const QUrl address(pairing.link);
    m_note->display(address.scheme() == "https"
                        ? tr("It leads to %1, and works once, within five minutes.").arg(address.authority())
                        : tr("It leads to %1, which a phone cannot reach. Give the server TLS and a public address.")
                              .arg(address.authority()));
    // The server's clock may differ from this one, so the time is counted from here.
    m_expiry.start(codeLifetime);
}

void PairDialog::withdraw(const QString& reason)
{
    m_code->clear();
    m_code->hide();
    m_note->display(reason);
}

} // namespace belay
