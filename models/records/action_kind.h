#pragma once

#include <array>

namespace belay {

enum class ActionKind {
    Rows,      ///< A change to a source, previewed row by row.
    Call,      ///< A foreign tool's call, or with no source a read that a rule asks about. It has only its `params`.
    Shell,     ///< A command.
    File,      ///< A write. Its change has the table "file", the key "path" and the column "text".
    Delegated, ///< A coding agent's call, which that agent runs itself. It may have changes like those of `File`.
};

constexpr auto enumNames(ActionKind /*tag*/)
{
    return std::array{"rows", "call", "shell", "file", "delegated"};
}

/// What the rules and the clients may know of a kind. Whether an action runs exactly once, and whether it can be
/// undone, differs within a kind, so its performer says that in each `Proposal`.
struct KindTraits
{
    bool hasRows = false;        ///< It comes through `propose_action`, and changes a source. The others are tools.
    bool writesFile = false;     ///< Belay writes its one change, which is a file's whole text.
    bool canBeBrokenOff = false; ///< Its caller can end it while it runs.
    bool isForwarded = false;    ///< Its arguments go to a tool server as they are, and a client waits for the answer.
    bool runsAtItsAgent = false; ///< An approval hands it over, and its agent reports the outcome.
    bool hasForeignName = false; ///< Another program has named it.

    /// Whether it either writes what its card shows, or writes nothing.
    [[nodiscard]] constexpr bool isPreviewed() const { return hasRows || writesFile; }
};

constexpr KindTraits traitsOf(ActionKind kind)
{
    switch (kind) {
    case ActionKind::Rows:
        return {.hasRows = true};
    case ActionKind::Call:
        return {.canBeBrokenOff = true, .isForwarded = true, .hasForeignName = true};
    case ActionKind::Shell:
        return {.canBeBrokenOff = true};
    case ActionKind::File:
        return {.writesFile = true};
    case ActionKind::Delegated:
        return {.runsAtItsAgent = true, .hasForeignName = true};
    }
    return {};
}

} // namespace belay
