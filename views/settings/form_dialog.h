#pragma once

#include "views/common/dialog.h"
#include "views/settings/form.h"

namespace belay {

/// A form with a button that saves it, and perhaps one that tests it.
class FormDialog : public Dialog
{
    Q_OBJECT

public:
    FormDialog(const QString& title, const QString& explanation, Form* form, QWidget* parent);

    void onSave(const std::function<void()>& save);
    /// `test` must lead to a call of `showFinding`.
    void onTest(const QString& text, const std::function<void()>& test);
    void showFinding(const Result<QString>& finding);

private:
    Banner* m_finding = new Banner("settingFinding");
};

} // namespace belay
