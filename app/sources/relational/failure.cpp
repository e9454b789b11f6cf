#include "app/sources/relational/failure.h"

#include "models/base/text.h"

#include <QRegularExpression>

namespace belay::relational {

void fail(ErrorCode code, const QString& message)
{
    throw Failure{{code, message}};
}

void spend(qsizetype& total, qsizetype bytes)
{
    total += bytes;
    if (total > maxChangeBytes) {
        fail(ErrorCode::LimitExceeded,
             QString("The changed rows hold more than the limit of %1 MiB for one proposal. Split the change.")
                 .arg(maxChangeBytes / mebibyte));
    }
}

void refuseCapture(const QString& table, const QString& reason)
{
    fail(ErrorCode::Refused, QString("The change to \"%1\" cannot be captured in full: %2.").arg(table, reason));
}

void refuseRowCount(qint64 maxRows)
{
    fail(ErrorCode::LimitExceeded,
         QString("The change touches more than the limit of %1 for one proposal. Split it, or raise the limit in "
                 "belay.json.")
             .arg(counted(maxRows, "row")));
}

void refuseUnknownParameter(const QString& name)
{
    fail(ErrorCode::Invalid, QString("The statement uses :%1, but there is no such parameter.").arg(name));
}

void refuseUnknownHideEntry(const QString& entry)
{
    fail(ErrorCode::Configuration,
         QString("The \"hide\" entry \"%1\" in belay.json names no column of this database. Write it as "
                 "Table.Column. The source stays closed until then, so that a typo exposes nothing.")
             .arg(entry));
}

void refuseHidden(const QString& table)
{
    fail(ErrorCode::Refused,
         QString("The statement uses a hidden column of \"%1\". Name the columns that you need, from those in the "
                 "ontology, instead of using *, a whole row or a NATURAL join, or leaving out an INSERT's column list.")
             .arg(table));
}

void blaming(const QString& label, const std::function<void()>& work)
{
    try {
        work();
    } catch (Failure& failure) {
        if (failure.error.code != ErrorCode::Unavailable)
            failure.error.message.prepend(label);
        throw;
    }
}

Execution outcomeOf(const Failure& failure)
{
    const auto& [code, message] = failure.error;
    if (failure.cause == Failure::Cause::LostCommit)
        return execution::Unavailable{message, true};
    if (code == ErrorCode::Unavailable || code == ErrorCode::Timeout || code == ErrorCode::Configuration)
        return execution::Unavailable{message};
    // The preview got past all of these, so the data has moved on.
    if (code == ErrorCode::CheckFailed || code == ErrorCode::Conflict || code == ErrorCode::LimitExceeded
        || failure.isConstraint())
        return execution::Stale{message};
    return execution::Failed{message};
}

Error pastTimeLimit(Milliseconds timeLimit)
{
    return {ErrorCode::Timeout,
            QString("The statement ran past the time limit of %1 s. Narrow it, or raise the limit in belay.json.")
                .arg(std::chrono::duration<double>(timeLimit).count())};
}

QString withoutNames(QString message, const QStringList& columns)
{
    if (columns.isEmpty())
        return message;
    QStringList patterns;
    for (const QString& column : columns)
        patterns << QRegularExpression::escape(column);
    // An index or a constraint is often named after its column, as in users_email_key.
    const QRegularExpression anyName(QString(R"((?<![\p{L}\p{N}])(?:%1)(?![\p{L}\p{N}]))").arg(patterns.join('|')),
                                     QRegularExpression::CaseInsensitiveOption);
    return message.replace(anyName, "(hidden)");
}

} // namespace belay::relational
