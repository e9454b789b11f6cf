#pragma once

#include "models/base/digest.h"
#include "models/base/timestamp.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

namespace belay {

/// Secrets that each stand for a value, once and for five minutes. They are only in memory, as digests. Any thread
/// may use it.
template<class Value>
class SingleUseCodes
{
public:
    /// Returns when the code expires. It ends the owner's earlier one, so there are never more codes than owners.
    Timestamp keep(const QString& owner, const QString& code, const Value& value, Timestamp now)
    {
        const Timestamp expiresAt = now + std::chrono::minutes(5);
        const std::scoped_lock lock(m_mutex);
        m_codes.insert_or_assign(owner, Kept{digestOf(code.toUtf8()), expiresAt, value});
        return expiresAt;
    }

    [[nodiscard]] std::optional<Value> peek(const QString& code, Timestamp now)
    {
        const std::scoped_lock lock(m_mutex);
        const auto found = find(code, now);
        return found == m_codes.end() ? std::nullopt : std::optional(found->second.value);
    }

    [[nodiscard]] std::optional<Value> spend(const QString& code, Timestamp now)
    {
        const std::scoped_lock lock(m_mutex);
        const auto found = find(code, now);
        return found == m_codes.end() ? std::nullopt : std::optional(m_codes.extract(found).mapped().value);
    }

private:
    struct Kept
    {
        QString digest;
        Timestamp expiresAt;
        Value value;
    };

    auto find(const QString& code, Timestamp now)
    {
        std::erase_if(m_codes, [now](const auto& entry) { return entry.second.expiresAt <= now; });
        return std::ranges::find_if(m_codes,
                                    [&code](const auto& entry) { return matchesDigest(code, entry.second.digest); });
    }

    std::mutex m_mutex;
    std::map<QString, Kept> m_codes;
};

} // namespace belay
