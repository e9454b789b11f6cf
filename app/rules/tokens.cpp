#include "app/rules/tokens.h"

#include "models/domain/text.h"

#include <QRegularExpression>

namespace belay::rules {
namespace {

void logToken(Draft& draft, EventType type, const AccessToken& token)
{
    draft.log(type, Severity::Info, QString("%1 (%2)").arg(token.name, nameOf(token.role))).details = {
        {"name", token.name}, {"role", nameOf(token.role)}};
}

} // namespace

Result<> checkName(const QString& whose, const QString& name)
{
    static const QRegularExpression plain(R"(\A[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}\z)");
    if (!plain.match(name).hasMatch()) {
        return Error{
            ErrorCode::Invalid,
            QString("%1 name must be 1 to 64 letters, digits or \"_.@-\", starting with a letter or digit, not \"%2\".")
                .arg(whose, revealInvisible(shortened(name, 80)))};
    }
    if (QStringList{engineActor, "owner"}.contains(name, Qt::CaseInsensitive))
        return Error{ErrorCode::Invalid, QString("The name \"%1\" is reserved. Choose another.").arg(name)};
    return Done{};
}

Result<Subject> handle(Draft& draft, const AddToken& command)
{
    static const QRegularExpression sha256(R"(\A[0-9a-f]{64}\z)");
    if (const auto named = checkName("A token's", command.tokenName); !named)
        return named.error();
    if (!sha256.match(command.digest).hasMatch())
        return Error{ErrorCode::Invalid, "\"digest\" must be a SHA-256 in lower-case hexadecimal."};
    if (draft.records().findToken(command.tokenName)) {
        return Error{ErrorCode::Conflict,
                     QString("There is already a token named \"%1\". Revoke it first, or choose another name.")
                         .arg(command.tokenName)};
    }
    const AccessToken token{command.tokenName, command.role, command.digest, draft.now()};
    draft.records().tokens[token.name] = token;
    logToken(draft, EventType::TokenAdded, token);
    return Subject(token);
}

Result<Subject> handle(Draft& draft, const RevokeToken& command)
{
    const AccessToken* found = draft.records().findToken(command.tokenName);
    if (!found)
        return Error{ErrorCode::NotFound,
                     QString("There is no token named \"%1\".").arg(shortened(command.tokenName, 80))};
    const AccessToken token = *found;
    draft.records().tokens[token.name] = std::nullopt;
    logToken(draft, EventType::TokenRevoked, token);
    return Subject(token);
}

} // namespace belay::rules
