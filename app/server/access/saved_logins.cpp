#include "app/server/access/saved_logins.h"

#include "models/base/files.h"
#include "models/base/json.h"
#include "models/base/private_file.h"

#include <QDir>

namespace belay {
namespace {

/// Agents are kept out of any folder of this name.
QDir loginsFolder()
{
    return {QDir::home().filePath(".belay")};
}

Json savedLogins()
{
    const Result<Json> logins = parseJson(fileContent(loginsFolder().filePath("logins.json")));
    return logins && logins->is_object() ? *logins : Json::object();
}

} // namespace

QString savedToken(const QUrl& server)
{
    return stringIn(member(savedLogins(), server.toEncoded().constData()));
}

Result<> saveToken(const QUrl& server, const QString& token)
{
    Json logins = savedLogins();
    if (token.isEmpty())
        logins.erase(server.toEncoded().toStdString());
    else
        logins[server.toEncoded().toStdString()] = token;
    loginsFolder().mkpath(".");
    return writePrivateFile(loginsFolder().filePath("logins.json"), toBytes(logins, 2) + '\n');
}

} // namespace belay
