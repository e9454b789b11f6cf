#pragma once

namespace belay {

/// Overwrites the value of each `--attach`, since a link holds a token and every account can list a program's
/// arguments. Call it as soon as they have been read.
void hideLinks(int argc, char** argv);

} // namespace belay
