#pragma once

#include "app/agents/providers/dialect.h"

#include <map>

namespace belay {

/// Sorts the `tool_calls` fragments of a Chat Completions stream into calls. Servers leave out ids and indexes, give
/// every call the same, or repeat the name with each fragment, so no one field says where a call starts.
class ChatCalls
{
public:
    /// Adds the fragment to the draft, and returns the position of its call.
    std::size_t add(const Json& fragment, Draft& draft);

private:
    struct Fragment
    {
        QString id;
        qint64 index = -1;
        QString name;
        QByteArray arguments;
    };

    /// How far a call's arguments have come.
    struct Progress
    {
        int depth = 0;
        bool inString = false;
        bool escaped = false;
        bool closed = false;
        bool namedAgain = false; ///< Since they closed.

        void advance(const QByteArray& arguments);
    };

    [[nodiscard]] std::optional<std::size_t> addressedCall(const Fragment& fragment, const Draft& draft) const;

    std::vector<Progress> m_progress;
    std::map<QString, std::size_t> m_byId;
    std::map<qint64, std::size_t> m_byIndex;
};

} // namespace belay
