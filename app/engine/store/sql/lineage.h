#pragma once

/// Whether a store is the one that the last engine left, and what its folder knows that it does not.

#include "app/engine/store/lineage.h"
#include "app/engine/store/sql/database.h"

namespace belay::store {

/// What is known of a store from outside its tables.
struct Provenance
{
    /// Where it lies. With that in its tag, a store that is copied to be a second one stops passing for the first.
    QString place;
    bool isNew = false;
    bool isSealed = false;
    bool isBackup = false;
    std::optional<std::vector<Rule>> notedRules;
    std::vector<std::unique_ptr<Database>> replaced; ///< By restores, oldest first.
};

Lineage traceLineage(Database& database, const QString& folder, const Provenance& provenance);
/// So that the doubt outlasts an engine that cannot reach every source.
void noteUnchecked(Database& database, const Lineage& lineage);
void noteChecked(Database& database, const Lineage& lineage, const StoreChecked& checked);

/// Beside the store, where a copy that is put in its place does not undo them.
void noteRevoked(const QString& folder, const AccessToken& token);
void noteRules(Database& database, const QString& folder);
std::optional<std::vector<Rule>> notedRules(const QString& folder);

} // namespace belay::store
