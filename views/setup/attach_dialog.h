#pragma once

#include "models/base/result.h"
#include "views/common/dialog.h"
#include "views/setup/places.h"

#include <QCheckBox>
#include <QLineEdit>

namespace belay {

/// Asks for a server's link, or offers the saved ones and signing in. A link holds a token, so it is never shown.
class AttachDialog : public Dialog
{
    Q_OBJECT

public:
    AttachDialog(const Places& places, QWidget* parent);

signals:
    /// The operator has attached with this link and wants it kept.
    void saveRequested(const QString& link);

private:
    void addSavedServer(const QString& address);
    void attachTo(const QString& link, bool save);

    std::function<Result<>(const QString& link)> m_attach;
    QLineEdit* m_link = new QLineEdit;
    QCheckBox* m_remember = new QCheckBox;
};

} // namespace belay
