#pragma once

/// An update of a wide row is stored in two parts. The first is what was approved: its key and the columns that change.
/// The second is its context, which only a decision, an execution and an undo need, and which can go without a trace
/// in the first.

#include "models/records/row_change.h"

namespace belay::store {

/// Narrows the row to the first part, and gives the second as it is stored. Empty if it is not worth keeping apart.
QByteArray takeContext(RowChange& row);

/// From the stored JSON of the two parts, as a list whose second item may be null. It throws a Failure.
RowChange joinedRow(QByteArrayView parts);

} // namespace belay::store
