#pragma once

/// The API's description, and the page that a link opens.

#include "models/protocol/queries.h"

namespace belay {

/// The route table for a person.
QString docsPage();

/// What a link shows in a browser. It reloads itself. An agent's has no tower.
QString homePage(const WorkspaceInfo& workspace, const Page<Action>& waiting, const std::optional<Tower>& tower);

} // namespace belay
