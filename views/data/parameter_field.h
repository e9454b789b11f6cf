#pragma once

#include "models/client/connection.h"

#include <QWidget>

namespace belay {

/// The control for one parameter of an action.
struct ParameterField
{
    QWidget* control = nullptr;
    std::function<Result<Json>()> value; ///< Null while it is empty.
};

/// `source` is the action's, where a picker looks for objects.
ParameterField fieldFor(const ParameterOutline& parameter, const Json& initial, Connection& connection,
                        const QString& source);

} // namespace belay
