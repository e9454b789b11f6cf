#include "app/server/auth/tokens.h"

#include "app/server/host/announcement.h"
#include "app/server/rest/routes.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/digest.h"
#include "models/base/private_file.h"

#include <QDir>

namespace belay {
namespace {

Result<QString> usableToken(const QString& token, const QString& origin)
{
    const auto isControl = [](QChar character) { return character.category() == QChar::Other_Control; };
    if (beginsARoute(token) || token == "." || token == ".." || std::ranges::any_of(token, isControl)) {
        return Error{ErrorCode::Configuration,
                     origin + " cannot be part of a link. Use one line of random letters and digits."};
    }
    return token;
}

} // namespace

void addToken(Connection& connection, const CommandId& id, AddToken command, QObject* context, Callback<NewToken> done)
{
    const QString secret = newSecret();
    const auto reply = [secret, context = QPointer<QObject>(context),
                        done = std::move(done)](const Result<Json>& json) {
        if (!context)
            return;
        const Result<AccessToken> token = json ? decode<AccessToken>(*json) : json.error();
        if (!token)
            return done(token.error());
        done(NewToken{token->name, token->role, token->createdAt, secret, token->person, token->groups,
                      token->expiresAt});
    };
    command.digest = digestOf(secret.toUtf8());
    connection.submit(id, std::move(command), reply);
}

QString operatorKey(const QProcessEnvironment& environment)
{
    return environment.value("OPERATOR_KEY").trimmed();
}

Result<QString> ownerToken(const QString& workspace, const QProcessEnvironment& environment)
{
    if (const QString key = operatorKey(environment); !key.isEmpty())
        return usableToken(key, "OPERATOR_KEY");

    const Result<QString> folder = stateFolder(workspace);
    if (!folder)
        return folder.error();
    QFile file(QDir(*folder).filePath("owner.token"));
    if (file.exists() && !file.open(QIODevice::ReadOnly | QIODevice::Text))
        return Error{ErrorCode::Storage, QString("Cannot read %1: %2.").arg(file.fileName(), file.errorString())};
    if (const QString kept = file.isOpen() ? QTextStream(&file).readAll().trimmed() : QString(); !kept.isEmpty())
        return usableToken(kept, "The token in " + file.fileName());

    const QString token = newSecret();
    if (const Result<> written = writePrivateFile(file.fileName(), token.toUtf8() + '\n'); !written)
        return written.error();
    return token;
}

} // namespace belay
