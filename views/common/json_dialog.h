#pragma once

#include "views/common/dialog.h"

#include <QPlainTextEdit>

namespace belay {

/// A dialog in which a document is typed. Once that has changed, it takes a second Cancel to discard it.
class JsonDialog : public Dialog
{
    Q_OBJECT

public:
    void reject() override;

protected:
    /// `name` starts the names of the dialog and its parts. The subclass adds those to its body.
    JsonDialog(const QString& name, const QString& title, QWidget* parent);

    QPlainTextEdit* m_text = new QPlainTextEdit;
    Banner* m_warning;

private:
    bool m_warnedOfLoss = false;
};

} // namespace belay
