#include "app/config/kept_secrets.h"

#include "app/config/config_file.h"
#include "models/base/private_file.h"

namespace belay {

Json keptSecrets(const QString& workspace)
{
    const Result<QByteArray> text = readConfigFile(workspace + "/.belay/secrets");
    const Result<Json> secrets = text ? parseJson(*text) : text.error();
    return secrets && secrets->is_object() ? *secrets : Json::object();
}

Result<> writeKeptSecrets(const QString& workspace, const Json& secrets)
{
    return secrets == keptSecrets(workspace) ? Done{}
                                             : writePrivateFile(workspace + "/.belay/secrets", toBytes(secrets));
}

QProcessEnvironment withSecrets(QProcessEnvironment environment, const Json& secrets)
{
    for (const auto& secret : secrets.items())
        environment.insert(QString::fromStdString(secret.key()), stringIn(secret.value()));
    return environment;
}

} // namespace belay
