#pragma once

#include "app/engine/store/store.h"
#include "models/client/connection.h"

namespace belay {

/// Who waits for the reply to each command. It is what makes a command that is sent again take effect only once.
class Callers
{
public:
    explicit Callers(Store& store) : m_store(store) { }

    /// True if the command is new, and so must get a `reply`. A repeated one gets the reply to its first sending.
    bool admit(const QString& key, const Command& command, Callback<Json> done);
    [[nodiscard]] StoredReply toStore(const QString& key, Json reply) const;
    void reply(const QString& key, const Result<Json>& result);

private:
    struct Waiting
    {
        QString commandDigest;
        std::vector<Callback<Json>> callbacks;
    };

    Store& m_store;
    std::map<QString, Waiting> m_waiting;
};

} // namespace belay
