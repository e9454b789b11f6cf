#include "app/config/config_file.h"

#include "app/platform/process/database_files.h"
#include "models/base/files.h"
#include "models/base/limits.h"
#include "models/base/name_lookup.h"

#include <QFile>

namespace belay {

Result<QByteArray> readConfigFile(const QString& path)
{
    if (isDatabaseFile(path))
        return Error{ErrorCode::Configuration, QString("%1: It is part of a database that Belay uses.").arg(path)};
    QFile file(path);
    const QByteArray text = file.open(QIODevice::ReadOnly) ? file.read(maxInputBytes + 1) : QByteArray();
    if (file.error() != QFile::NoError)
        return Error{ErrorCode::Configuration, QString("%1: Cannot read it: %2.").arg(path, file.errorString())};
    if (text.size() > maxInputBytes)
        return Error{ErrorCode::Configuration, QString("%1: The file is larger than the limit of 4 MiB.").arg(path)};
    return text;
}

std::function<void()> keepConfigFile(const QString& path)
{
    return [path, text = readConfigFile(path)] {
        if (!text || !replaceFile(path, *text))
            qWarning("%s was changed by a command that then failed, and cannot be put back.", qUtf8Printable(path));
    };
}

QString readModelReference(const Setting& setting, const std::vector<ProviderConfig>& providers)
{
    if (!setting)
        return {};
    const QString what = R"(PROVIDER/MODEL, as in "ollama/qwen3", or "mock")";
    QString reference = setting.requiredText(what);
    const QString provider = reference.section('/', 0, 0);
    if (provider == offlineModel)
        return reference;
    if (reference.section('/', 1).isEmpty())
        setting.refuse(QString("Expected %1.").arg(what));

    const QStringList names = namesOf(providers);
    if (!names.contains(provider))
        setting.refuse(R"(Its provider is neither built in nor under "providers". )" + suggestion(provider, names));
    return reference;
}

} // namespace belay
