#pragma once

/// Reads what a service sends. An error completes the sentence "It answered with …".

#include "app/sources/source.h"

namespace belay::service {

constexpr int contractVersion = 1;

Result<Ontology> ontologyIn(const Json& description);

/// Each "Type.field" that is under `hide`, or looks like a secret and is not under `show`. Fails if an entry under
/// `hide` names nothing.
Result<QStringList> hiddenFields(const Ontology& ontology, const SourceConfig& config);

/// Takes out those fields, with the keys and links that need them.
Ontology withoutHidden(Ontology ontology, const QStringList& hidden);

/// Every column that a row holds is listed, so that a card leaves nothing out.
Result<RowChanges> changesIn(const Json& reply, const SourceConfig& config);

/// The changes with only the members that the contract has.
Json changesForService(const RowChanges& changes);

} // namespace belay::service
