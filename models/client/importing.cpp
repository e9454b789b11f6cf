#include "models/client/importing.h"

#include "models/base/text.h"

#include <QFile>
#include <QFileInfo>

namespace belay {

Result<PlanImport> importOfFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{ErrorCode::NotFound, QString("%1 cannot be read: %2.").arg(path, file.errorString())};
    const QByteArray content = file.read(maxImportBytes + 1);
    if (content.size() > maxImportBytes) {
        return Error{
            ErrorCode::LimitExceeded,
            QString("%1 is larger than the limit of %2. Split it.").arg(path, counted(maxImportBytes, "byte"))};
    }
    return PlanImport{.file = QFileInfo(path).fileName(), .content = QString::fromLatin1(content.toBase64())};
}

QString problemText(const ImportProblem& problem)
{
    const QString message = revealInvisible(problem.message);
    return problem.line > 0 ? QString("Line %1: %2").arg(QString::number(problem.line), message) : message;
}

Error refusalOf(const ImportPlan& plan, const std::function<QString(const QString& setting)>& advise)
{
    QStringList lines{"Nothing was proposed."};
    QStringList settings;
    for (const ImportProblem& problem : plan.problems) {
        lines << problemText(problem);
        if (!problem.settledBy.isEmpty() && !settings.contains(problem.settledBy))
            settings << problem.settledBy;
    }
    if (const qint64 more = plan.problemCount - std::ssize(plan.problems); more > 0)
        lines << QString("And %1.").arg(counted(more, "more problem"));
    for (const QString& setting : settings)
        lines << advise(setting);
    return {ErrorCode::Invalid, lines.join('\n')};
}

} // namespace belay
