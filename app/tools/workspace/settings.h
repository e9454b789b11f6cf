#pragma once

/// The settings as a connection may see and change them. From another machine, nothing can be set that would start a
/// program, read a file or a variable of this one, or send a secret somewhere new.

#include "app/config/config.h"
#include "models/protocol/settings_requests.h"

namespace belay {

Result<Json> visibleSettings(const QString& workspace, const Actor& actor);

/// What the workspace would have with some edits. It is valid.
struct EditedSettings
{
    QByteArray text;
    Json secrets;
    Config config;
};

Result<EditedSettings> withEdits(const QString& workspace, const QProcessEnvironment& environment,
                                 const SettingEdits& edits, const Actor& actor);
Result<> saveSettings(const QString& workspace, const EditedSettings& edited);

} // namespace belay
