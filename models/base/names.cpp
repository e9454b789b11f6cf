#include "models/base/names.h"

#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

Result<> checkActorName(const QString& name, const QRegularExpression& form, const QString& rule)
{
    if (!form.match(name).hasMatch())
        return Error{ErrorCode::Invalid,
                     QString("%1, starting with a letter or digit, not \"%2\".")
                         .arg(rule, revealInvisible(shortened(name, 80)))};
    if (QStringList{engineActor, "owner"}.contains(name, Qt::CaseInsensitive))
        return Error{ErrorCode::Invalid, QString("The name \"%1\" is reserved. Choose another.").arg(name)};
    return Done{};
}

} // namespace

Result<> checkTokenName(const QString& name)
{
    static const QRegularExpression form(R"(\A[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}\z)");
    return checkActorName(name, form, "A token's name must be 1 to 64 letters, digits or \"_.@-\"");
}

Result<> checkAutomationName(const QString& name)
{
    static const QRegularExpression form(R"(\A[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}\z)");
    return checkActorName(name, form, "An automation's name must be 1 to 64 letters, digits or \"_.-\"");
}

Result<> checkAgentName(const QString& name)
{
    static const QRegularExpression form(R"(\A[\p{L}\p{N}][\p{L}\p{N}_.@ -]{0,63}(?<! )\z)");
    return checkActorName(name, form, "An agent's name must be 1 to 64 letters, digits, inner spaces or \"_.@-\"");
}

} // namespace belay
