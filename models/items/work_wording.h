#pragma once

#include "models/records/session.h"

#include <QCoreApplication>

namespace belay {

/// How a session's members and spending are put to an operator. Every result is plain text.
class WorkWording
{
    Q_DECLARE_TR_FUNCTIONS(WorkWording)

public:
    static QString state(const Member& member);
    /// Without a currency, which only the prices know.
    static QString cost(const Usage& usage);
    /// Empty if it has no limit.
    static QString budget(const Budget& budget);
    /// From its start to its end. Empty until it has ended.
    static QString timeTaken(const Session& session);

private:
    static QString money(double amount);
};

} // namespace belay
