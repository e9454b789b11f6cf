#pragma once

#include "models/client/connection.h"
#include "views/common/dialog.h"
#include "views/common/text.h"

#include <QTimer>

namespace belay {

/// Shows a QR code with which one phone becomes the person at this window.
class PairDialog : public Dialog
{
    Q_OBJECT

public:
    /// `parent` must not outlive the connection.
    PairDialog(Connection& connection, QWidget* parent);

private:
    void renew();
    void display(const Pairing& pairing);
    void withdraw(const QString& reason);

    Connection& m_connection;
    QLabel* m_code = new QLabel;
    Paragraph* m_note = new Paragraph("pairingNote", Type::Small, Tone::Muted);
    QTimer m_expiry;
};

} // namespace belay
