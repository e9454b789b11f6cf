#pragma once

#include "app/config/config_syntax.h"
#include "app/config/provider_config.h"
#include "app/config/setting.h"

#include <functional>

namespace belay {

Result<QByteArray> readConfigFile(const QString& path);

/// What it returns gives the file the text that it has now.
std::function<void()> keepConfigFile(const QString& path);

/// Parses `text` and gives its root to `read`. A fault becomes an error that names `path` and the place in it.
template<class T>
Result<T> readSettings(const QString& path, const QByteArray& text, const auto& read)
{
    try {
        const ConfigText parsed = parseConfigText(text);
        return read(parsed.root());
    } catch (const JsonFault& fault) {
        return Error{ErrorCode::Configuration,
                     QString("%1:%2: %3").arg(path, placeOf(text, fault.offset), fault.message)};
    }
}

/// Empty if it was left out.
QString readModelReference(const Setting& setting, const std::vector<ProviderConfig>& providers);

} // namespace belay
