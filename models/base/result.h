#pragma once

#include <QString>

#include <array>
#include <utility>
#include <variant>

namespace belay {

/// What kind of failure an Error is. The names are public: scripts match on them.
enum class ErrorCode {
    Invalid,       ///< A request, parameter or argument is wrong.
    NotFound,      ///< No record, type or action has that name.
    Conflict,      ///< The record's state does not allow it, as with a second decision.
    CheckFailed,   ///< One of an action's checks does not hold.
    Refused,       ///< A guard stopped it: a write in a read, a hidden column, a change that cannot be shown.
    LimitExceeded, ///< Past a documented limit, which the message names.
    Timeout,
    Unauthorized, ///< No token, or a wrong one.
    Forbidden,    ///< The role may not do this.
    Configuration,
    Unavailable,  ///< A database, model or server cannot be used now. Trying again may work.
    Storage,      ///< Belay's own store cannot be read or written.
    Model,        ///< A model service refused the request or answered nonsense.
    Disconnected, ///< The connection to the engine is down.
    Incompatible, ///< A store or server of another version.
    Internal,     ///< An exception that nothing expected: a fault in Belay.
};

constexpr auto enumNames(ErrorCode /*tag*/)
{
    return std::array{"invalid", "not_found",    "conflict",     "check_failed",  "refused",     "limit_exceeded",
                      "timeout", "unauthorized", "forbidden",    "configuration", "unavailable", "storage",
                      "model",   "disconnected", "incompatible", "internal"};
}

/// An expected failure. The message is for a person or a model: it names the cause and what to do next.
struct Error
{
    ErrorCode code = ErrorCode::Invalid;
    QString message;

    static void fields(auto& self, auto field)
    {
        field("code", self.code);
        field("message", self.message);
    }
};

/// The value of a Result that has nothing to say but "it worked".
struct Done
{
    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// A value, or the Error that explains its absence.
template<class T = Done>
class [[nodiscard]] Result
{
public:
    Result(T value) : m_content(std::in_place_index<0>, std::move(value)) { }
    Result(Error error) : m_content(std::in_place_index<1>, std::move(error)) { }

    [[nodiscard]] bool ok() const { return m_content.index() == 0; }
    explicit operator bool() const { return ok(); }

    const T& operator*() const& { return std::get<0>(m_content); }
    T& operator*() & { return std::get<0>(m_content); }
    T operator*() && { return std::get<0>(std::move(m_content)); }
    const T* operator->() const { return &std::get<0>(m_content); }
    T* operator->() { return &std::get<0>(m_content); }

    [[nodiscard]] const Error& error() const { return std::get<1>(m_content); }

private:
    std::variant<T, Error> m_content;
};

} // namespace belay
