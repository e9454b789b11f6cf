#include "app/config/setting.h"

#include "models/base/replacing.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {

QString expandedText(const Setting& setting, const QString& what, const QProcessEnvironment& environment)
{
    static const QRegularExpression reference(R"(\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?)");
    return withMatchesReplaced(setting.requiredText(what), reference, [&](const QRegularExpressionMatch& match) {
        if (match.captured() == "$${")
            return QString("${");
        const QString variable = match.captured(1);
        if (variable.isEmpty())
            setting.refuse("Expected a variable as in ${NAME}. Write $${ for the characters themselves.");
        if (environment.value(variable).isEmpty())
            setting.refuse(QString("The environment variable %1 is not set.").arg(shortened(variable, 80)));
        return environment.value(variable);
    });
}

} // namespace belay
