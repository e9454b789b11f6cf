#include "app/config/config_store.h"

#include "app/config/config_file.h"
#include "app/config/kept_secrets.h"

#include <QRegularExpression>

namespace belay {

QString readStoreSetting(const Setting& setting, const QProcessEnvironment& environment, const ConfigChecks& checks)
{
    static const QRegularExpression scheme(R"(\Apostgres(ql)?://)");
    if (!setting)
        return {};
    const QString what = "the URL of a PostgreSQL database, as in postgresql://USER@HOST/DATABASE";
    const QString url = expandedText(setting, what, environment);
    if (!url.contains(scheme))
        setting.refuse(QString("Expected %1.").arg(what));
    const Result<QString> checked = checks.resolveUrl(url, url);
    if (!checked)
        setting.refuse(checked.error().message);
    return *checked;
}

Result<QString> readStoreUrl(const QString& workspace, const QProcessEnvironment& environment,
                             const ConfigChecks& checks, const std::optional<QByteArray>& unsaved)
{
    const QString path = configPath(workspace);
    const Result<QByteArray> text = unsaved ? *unsaved : readConfigFile(path);
    if (!text)
        return text.error();
    if (!text->contains("\"store\""))
        return QString();
    return readSettings<QString>(path, *text, [&](const Setting& root) {
        return readStoreSetting(root["store"], withSecrets(environment, keptSecrets(workspace)), checks);
    });
}

} // namespace belay
