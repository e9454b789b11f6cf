#include "app/engine/loop/callers.h"

#include "models/base/digest.h"

namespace belay {
namespace {

QString digestOfCommand(const Command& command)
{
    return std::visit([]<class C>(const C& given) { return digestOf(C::name + toBytes(encode(given))); }, command);
}

Error reusedId()
{
    return {ErrorCode::Conflict, "That command id, or Idempotency-Key, has already been used for a different request."};
}

Result<Json> repeatedReply(const StoredReply& stored, const QString& commandDigest)
{
    if (stored.reply.is_null())
        return Error{ErrorCode::NotFound, "That command took effect earlier, and what it made has since been deleted."};
    return stored.commandDigest == commandDigest ? Result<Json>(stored.reply) : reusedId();
}

} // namespace

bool Callers::admit(const QString& key, const Command& command, Callback<Json> done)
{
    const QString digest = digestOfCommand(command);
    if (const auto waiting = m_waiting.find(key); waiting != m_waiting.end()) {
        if (waiting->second.commandDigest == digest)
            waiting->second.callbacks.push_back(std::move(done));
        else
            done(reusedId());
        return false;
    }
    const Result<std::optional<StoredReply>> earlier = m_store.replyTo(key);
    if (!earlier || *earlier) {
        done(earlier ? repeatedReply(**earlier, digest) : earlier.error());
        return false;
    }
    m_waiting[key] = {digest, {std::move(done)}};
    return true;
}

StoredReply Callers::toStore(const QString& key, Json reply) const
{
    return {key, m_waiting.at(key).commandDigest, std::move(reply)};
}

void Callers::reply(const QString& key, const Result<Json>& result)
{
    const auto waiting = m_waiting.extract(key);
    for (const Callback<Json>& done : waiting.mapped().callbacks)
        done(result);
}

} // namespace belay
