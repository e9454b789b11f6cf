#pragma once

#include "models/client/connection.h"
#include "views/common/dialog.h"
#include "views/settings/form.h"

#include <QScrollArea>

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
    /// `entry` is the path of what the form shows, by which an error may name a field.
    void showFinding(const Result<QString>& finding, const QStringList& entry = {});

    /// Closes if the command is accepted.
    template<class C>
    void saveWith(Connection& connection, C command, const QStringList& entry = {})
    {
        setBusy();
        connection.send(std::move(command), this, [this, entry](const Result<typename C::Reply>& reply) {
            reply ? accept() : refuse(pointAt(reply.error(), entry));
        });
    }

private:
    QString pointAt(const Error& error, const QStringList& entry);

    Form* m_form;
    QScrollArea* m_scrolled;
    Banner* m_finding = new Banner("settingFinding");
};

} // namespace belay
