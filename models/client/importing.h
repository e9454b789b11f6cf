#pragma once

/// What every client does around `PlanImport`.

#include "models/base/result.h"
#include "models/protocol/import_requests.h"

#include <functional>

namespace belay {

/// A request with the file's name and content. One past the limit is refused unread.
Result<PlanImport> importOfFile(const QString& path);

/// Such as: Line 4: "soon" under Price is no number.
QString problemText(const ImportProblem& problem);

/// Why nothing can be proposed, a line for each problem. `advise` words how to give one of `settledBy`.
Error refusalOf(const ImportPlan& plan, const std::function<QString(const QString& setting)>& advise);

} // namespace belay
