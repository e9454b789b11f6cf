#pragma once

/// How the tower reads, alike in the window, a terminal and a browser.

#include "models/records/tower.h"

namespace belay {

constexpr auto towerPurpose = "Who works, and who needs you";
constexpr auto emptyTowerText = "Nothing is at work here.";

/// `frame` turns the spinner.
QString glyphOf(WorkState state, int frame = 0);
QString markOf(RowRole role);
QString roleInWords(RowRole role);
/// The state's name, or "unreachable".
QString stateWord(const TowerRow& row);
/// What follows the name: the tool and the detail.
QString noteOf(const TowerRow& row);

} // namespace belay
