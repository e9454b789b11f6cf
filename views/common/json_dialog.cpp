#include "views/common/json_dialog.h"

namespace belay {

JsonDialog::JsonDialog(const QString& name, const QString& title, QWidget* parent)
    : Dialog(name + "Dialog", title, parent), m_warning(new Banner(name + "Warning"))
{
    m_text->setObjectName(name + "Text");
    m_text->setFont(fontOf(Type::Code));
    m_text->setTabChangesFocus(true);
    connect(m_text, &QPlainTextEdit::textChanged, this, [this] { m_warnedOfLoss = false; });
}

void JsonDialog::reject()
{
    if (!m_text->document()->isModified() || std::exchange(m_warnedOfLoss, true))
        return Dialog::reject();
    m_warning->display(statusOf(Severity::Attention), tr("Your changes are not saved. Cancel again to discard them."));
}

} // namespace belay
