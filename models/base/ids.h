#pragma once

#include <QString>

namespace belay {

/// The name of one record. Each kind has its own type, so that they cannot be mixed up. Empty means none.
template<class Tag>
struct Id
{
    QString text;

    [[nodiscard]] bool isEmpty() const { return text.isEmpty(); }
    friend bool operator==(const Id& left, const Id& right) { return left.text == right.text; }
    friend bool operator<(const Id& left, const Id& right) { return left.text < right.text; }
};

using SessionId = Id<struct SessionTag>;
using AgentId = Id<struct AgentTag>;
using ActionId = Id<struct ActionTag>;
using DashboardId = Id<struct DashboardTag>;
using CommandId = Id<struct CommandTag>;

/// `length` random characters that are easy to read out and type, worth five bits each.
QString randomText(int length);

} // namespace belay
