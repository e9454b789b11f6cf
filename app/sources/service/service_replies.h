#pragma once

/// Reads what a service sends. An error completes the sentence "It answered with …".

#include "app/sources/source.h"

namespace belay::service {

constexpr int contractVersion = 1;

Result<Ontology> ontologyIn(const Json& description);

/// Takes out the columns in `hide`, each "Type.field", with the keys and links that need them.
Result<Ontology> withoutHidden(Ontology ontology, const QStringList& hide);

/// Every column that a row holds is listed, so that a card leaves nothing out.
Result<RowChanges> changesIn(const Json& reply, const QStringList& hide);

/// The changes with only the members that the contract has.
Json changesForService(const RowChanges& changes);

} // namespace belay::service
