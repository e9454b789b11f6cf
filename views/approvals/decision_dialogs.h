#pragma once

/// Each is about the action that it was opened for, whatever card is open by the time it is confirmed.

#include "models/items/workspace_model.h"
#include "views/common/dialog.h"

#include <QFormLayout>

namespace belay {

/// An approval that carries words.
class ApproveDialog : public Dialog
{
    Q_OBJECT

public:
    enum Purpose { WithNote, BreakingGlass };

    ApproveDialog(Connection& connection, const Action& action, Purpose purpose, QWidget* parent);
};

class RejectDialog : public Dialog
{
    Q_OBJECT

public:
    RejectDialog(Connection& connection, const Action& action, QWidget* parent);
};

/// For an action whose outcome is unknown.
class ResolveDialog : public Dialog
{
    Q_OBJECT

public:
    ResolveDialog(Connection& connection, const Action& action, QWidget* parent);
};

class EditDialog : public Dialog
{
    Q_OBJECT

public:
    EditDialog(Connection& connection, const Action& action, QWidget* parent);

signals:
    void replaced(const belay::Action& replacement);

private:
    struct Field
    {
        QString name;
        Json original;
        std::function<QString()> text;
        QString initialText;
    };

    void addParameter(QFormLayout& form, const QString& name, const Json& value);
    /// Only the ones that were changed, so that no other passes through a text field.
    [[nodiscard]] Result<Json> editedParameters() const;

    std::vector<Field> m_fields;
};

} // namespace belay
