#pragma once

/// Parameters that name an object by its key.

#include "app/sources/source.h"

namespace belay {

bool hasReferences(const ActionDefinition& action);

/// Gives each such parameter its key's field, and its type unless it has one. Puts a check that the object exists
/// before the action's own.
Result<ActionDefinition> withReferencesResolved(ActionDefinition action, const Ontology& ontology);

} // namespace belay
