#include "tests/support/models/turn.h"

namespace belay::test {
namespace {

template<class T>
Turn changed(Turn turn, T Turn::*field, T value)
{
    turn.*field = value;
    return turn;
}

} // namespace

Turn Turn::andCalls(const QString& tool, const Json& arguments) const
{
    Turn turn = *this;
    turn.toolCalls.push_back({tool, arguments});
    return turn;
}

Turn Turn::withHeader(const QByteArray& name, const QByteArray& value) const
{
    Turn turn = *this;
    turn.headers[name] = value;
    return turn;
}

Turn Turn::withReasoning() const
{
    return changed(*this, &Turn::reasons, true);
}

Turn Turn::withoutUsage() const
{
    return changed(*this, &Turn::reportsUsage, false);
}

Turn Turn::cutOff() const
{
    return changed(*this, &Turn::reachesLimit, true);
}

Turn Turn::held() const
{
    return changed(*this, &Turn::delivery, Delivery::Held);
}

Turn Turn::brokenOff() const
{
    return changed(*this, &Turn::delivery, Delivery::BrokenOff);
}

Turn Turn::withStreamError() const
{
    return changed(*this, &Turn::delivery, Delivery::StreamError);
}

} // namespace belay::test
