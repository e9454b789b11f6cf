#include "models/items/work_wording.h"

#include "models/items/wording.h"

#include <QLocale>

namespace belay {

QString WorkWording::state(const Member& member)
{
    if (member.stopped)
        return tr("Stopped");
    const std::array words{tr("Working"), tr("Needs you"), tr("Directing"), tr("Idle"),
                           tr("Paused"),  tr("Done"),      tr("Failed")};
    return words.at(static_cast<std::size_t>(member.state));
}

QString WorkWording::money(double amount)
{
    constexpr double least = 0.0001;
    if (amount > 0 && amount < least)
        return tr("under %1").arg(least, 0, 'f', 4);
    return QLocale(QLocale::English).toString(amount, 'f', amount > 0 && amount < 0.1 ? 4 : 2);
}

QString WorkWording::cost(const Usage& usage)
{
    return usage.cost ? tr("cost %1").arg(money(*usage.cost)) : tr("cost unknown");
}

QString WorkWording::budget(const Budget& budget)
{
    QStringList limits;
    if (budget.tokens)
        limits << Wording::count(*budget.tokens, tr("%1 token"), tr("%1 tokens"));
    if (budget.cost)
        limits << tr("cost %1").arg(money(*budget.cost));
    if (budget.modelCalls)
        limits << Wording::count(*budget.modelCalls, tr("%1 model call"), tr("%1 model calls"));
    if (budget.rows)
        limits << Wording::count(*budget.rows, tr("%1 changed row"), tr("%1 changed rows"));
    return limits.join(", ");
}

QString WorkWording::timeTaken(const Session& session)
{
    using namespace std::chrono_literals;
    if (!session.endedAt)
        return {};
    const Milliseconds taken = *session.endedAt - session.createdAt;
    if (taken < 1s || taken >= 2min)
        return Wording::duration(taken);
    return tr("%1 s").arg(std::chrono::duration<double>(taken).count(), 0, 'f', 1);
}

} // namespace belay
