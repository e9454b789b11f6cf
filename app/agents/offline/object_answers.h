#pragma once

#include "app/agents/offline/data_types.h"

namespace belay::offline {

/// The words that are left, if there is just one for each field of the type's key.
std::optional<std::vector<Word>> keyIn(const DataType& type, Words words);

/// The object's fields, and what it is linked with.
Answer showObject(Turn& turn, const DataType& type, const std::vector<Word>& key);

QString describeType(const DataType& type);
QString describeData(const DataTypes& types);

} // namespace belay::offline
