#include "app/config/setting.h"

#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {

QString expandedText(const Setting& setting, const QString& what, const QProcessEnvironment& environment)
{
    static const QRegularExpression reference(R"(\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?)");
    const QString written = setting.requiredText(what);
    QString expanded;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : reference.globalMatch(written)) {
        expanded += QStringView(written).sliced(copied, match.capturedStart() - copied);
        copied = match.capturedEnd();
        const QString variable = match.captured(1);
        if (match.captured() == "$${")
            expanded += "${";
        else if (variable.isEmpty())
            setting.refuse("Expected a variable as in ${NAME}. Write $${ for the characters themselves.");
        else if (environment.value(variable).isEmpty())
            setting.refuse(QString("The environment variable %1 is not set.").arg(shortened(variable, 80)));
        else
            expanded += environment.value(variable);
    }
    return expanded + written.mid(copied);
}

} // namespace belay
