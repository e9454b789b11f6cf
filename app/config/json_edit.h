#pragma once

#include "models/base/json.h"

#include <QStringList>

namespace belay {

/// Sets the key at `path` in the object in `text`, which is JSON with comments. Every comment, and every byte outside
/// that key's value, is kept. An error gives the line and column at which `text` is no such object.
Result<QByteArray> withKeySet(const QByteArray& text, const QStringList& path, const Json& value);

/// The same for taking the key out, with its value and the comments inside that.
Result<QByteArray> withKeyRemoved(const QByteArray& text, const QStringList& path);

Result<> writeSettings(const QString& workspace, const QByteArray& text);

struct SettingChange
{
    QStringList path;
    Json value;
};

/// Makes all of the changes to `belay.json` in that way, or none.
Result<> changeSettings(const QString& workspace, const std::vector<SettingChange>& changes);

/// Takes the key at `path` out of `belay.json`, with its value and the comments inside that.
Result<> removeSetting(const QString& workspace, const QStringList& path);

/// Adds those `items` that it lacks to the list at `path` in `belay.json`. The object that holds the list must exist.
Result<> extendList(const QString& workspace, const QStringList& path, const QStringList& items);

} // namespace belay
