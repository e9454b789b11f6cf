#pragma once

/// What people have written about a source, as a model may read it.

#include "app/config/source_config.h"
#include "models/records/ontology.h"

#include <map>

namespace belay::relational {

/// Adds the owner's `about` and `notes`, and takes out whatever speaks of a hidden column. `hidden` maps a type to each
/// of its hidden columns, none of which is in the ontology.
Ontology withNotes(Ontology ontology, const SourceConfig& config, const std::multimap<QString, QString>& hidden);

/// For `belay check`: a remark on each note that no model will read.
QStringList strayNotes(const Ontology& ontology, const SourceConfig& config);

} // namespace belay::relational
