#include "views/settings/form_dialog.h"

#include "views/common/layout.h"

#include <QAction>

namespace belay {

FormDialog::FormDialog(const QString& title, const QString& explanation, Form* form, QWidget* parent)
    : Dialog("settingForm", title, parent), m_form(form), m_scrolled(scrolling(form))
{
    constexpr int width = 600;
    constexpr int tallest = 720;
    addText(explanation);
    body()->addWidget(m_scrolled, 1);
    body()->addWidget(m_finding);
    form->setFocus();
    resize(width, std::min(tallest, form->sizeHint().height() + 9 * space::xl));
}

void FormDialog::onSave(const std::function<void()>& save)
{
    connect(addConfirmation(tr("Save")), &QAction::triggered, this, [this, save] {
        m_finding->clear();
        save();
    });
}

void FormDialog::onTest(const QString& text, const std::function<void()>& test)
{
    auto* command = new QAction(text, this);
    command->setObjectName("testSetting");
    addSideButton(command);
    connect(command, &QAction::triggered, this, [this, test] {
        refuse({});
        m_finding->display({"clock", {}, Tone::Accent}, tr("Trying it…"));
        test();
    });
}

void FormDialog::showFinding(const Result<QString>& finding, const QStringList& entry)
{
    if (finding)
        m_finding->display(statusOf(Severity::Success), *finding);
    else
        m_finding->displayError(pointAt(finding.error(), entry));
}

QString FormDialog::pointAt(const Error& error, const QStringList& entry)
{
    QString refusal = m_form->pointAt(error.message, entry);
    if (QWidget* field = m_form->focusWidget())
        m_scrolled->ensureWidgetVisible(field);
    return refusal;
}

} // namespace belay
