#pragma once

#include "views/common/dialog.h"
#include "views/data/parameter_field.h"

namespace belay {

/// Proposes an action from a form that is made from its parameters. The engine checks the values.
class ActionForm : public Dialog
{
    Q_OBJECT

public:
    /// `known` fills in the parameters that it has a cell for, by their names in lower case.
    ActionForm(Connection& connection, const ActionOutline& action, const Json& known, QWidget* parent);

signals:
    void proposed(const belay::ActionId& id);

private:
    [[nodiscard]] Result<Json> typedParameters() const;

    std::vector<std::pair<QString, ParameterField>> m_fields;
};

/// Opens the form of the action with that name, once its parameters have been read.
void openActionForm(Connection& connection, const QString& name, const Json& known, QWidget* parent,
                    const std::function<void(const ActionId&)>& proposed);

} // namespace belay
