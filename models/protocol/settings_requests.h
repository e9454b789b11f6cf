#pragma once

/// Reading and changing `belay.json` through a connection.

#include "models/base/json.h"
#include "models/protocol/answerer.h"
#include "models/records/actor.h"

namespace belay {

struct SettingEdit
{
    QStringList path; ///< Such as "sources", "shop", "edits".
    Json value;       ///< Null takes the key out.
    /// It is kept apart, and the file names only a variable: as the password of a URL, or after the text of `value`.
    QString secret;

    static void fields(auto& self, auto field)
    {
        field("path", self.path);
        field("value", self.value);
        field("secret", self.secret);
    }
};

using SettingEdits = std::vector<SettingEdit>;

/// The parts of the file that a form can change, without any secret.
struct GetSettings
{
    static constexpr auto name = "get_settings";
    static constexpr auto permission = Permission::Administer;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = Json;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// Makes all of the edits or none, and only if the file is valid with them.
struct ChangeSettings
{
    static constexpr auto name = "change_settings";
    static constexpr auto permission = Permission::Administer;
    using Reply = Done;

    SettingEdits edits;

    static void fields(auto& self, auto field) { field("edits", self.edits); }
};

/// Tries one entry as it would be with the edits, and saves nothing. The reply says what was found.
struct TrySettings
{
    static constexpr auto name = "try_settings";
    static constexpr auto permission = Permission::Administer;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = QString;

    QStringList entry; ///< Its path.
    SettingEdits edits;

    static void fields(auto& self, auto field)
    {
        field("entry", self.entry);
        field("edits", self.edits);
    }
};

/// Whether it runs under the engine's own account, and so could edit the file and start programs anyway.
inline bool isAtTheMachine(const Actor& actor)
{
    return actor.isOwner && actor.token.isEmpty();
}

} // namespace belay
