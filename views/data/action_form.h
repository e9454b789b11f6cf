#pragma once

#include "models/client/connection.h"
#include "views/common/dialog.h"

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
    struct Entry
    {
        ParameterOutline parameter;
        std::function<QString()> text;
    };

    QWidget* addControl(const ParameterOutline& parameter, const Json& value);
    [[nodiscard]] Result<Json> typedParameters() const;

    std::vector<Entry> m_entries;
};

} // namespace belay
