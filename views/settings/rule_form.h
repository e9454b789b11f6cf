#pragma once

#include "models/client/connection.h"

namespace belay {

/// Asks for a new rule, which can first be tried against past cards.
void openRuleForm(Connection& connection, QWidget* parent);

} // namespace belay
