#include "app/agents/providers/chat_calls.h"

namespace belay {

std::size_t ChatCalls::add(const Json& fragment, Draft& draft)
{
    const Json& function = member(fragment, "function");
    Fragment parts{stringIn(member(fragment, "id")), countIn(member(fragment, "index"), -1),
                   stringIn(member(function, "name")),
                   QByteArray::fromStdString(argumentsIn(member(function, "arguments")))};

    std::optional<std::size_t> call = addressedCall(parts, draft);
    if (call && m_progress[*call].closed) {
        bool& namedAgain = m_progress[*call].namedAgain;
        namedAgain = namedAgain || !parts.name.isEmpty();
        if (namedAgain && parts.arguments.trimmed().startsWith('{')) {
            parts.name = draft.calls[*call].name;
            call.reset();
        }
    }
    if (!call) {
        call = addCall(draft, parts.id, parts.name);
        m_progress.emplace_back();
        m_byId[parts.id] = *call;
        m_byIndex[parts.index] = *call;
    } else if (draft.calls[*call].name.isEmpty() && !parts.name.isEmpty()) {
        draft.calls[*call].name = stringIn(kept(draft, member(function, "name")));
    }
    addArguments(draft, *call, member(function, "arguments"));
    m_progress[*call].advance(parts.arguments);
    return *call;
}

std::optional<std::size_t> ChatCalls::addressedCall(const Fragment& fragment, const Draft& draft) const
{
    if (draft.calls.empty() || (!fragment.id.isEmpty() && !m_byId.contains(fragment.id)))
        return std::nullopt;

    std::size_t call = fragment.id.isEmpty() ? draft.calls.size() - 1 : m_byId.at(fragment.id);
    if (fragment.index >= 0 && m_byIndex.contains(fragment.index)) {
        const std::size_t indexed = m_byIndex.at(fragment.index);
        if (fragment.id.isEmpty() || draft.calls[indexed].id == fragment.id)
            call = indexed;
    } else if (fragment.index >= 0 && !(fragment.name.isEmpty() && fragment.arguments.isEmpty())) {
        return std::nullopt;
    }

    const QString& name = draft.calls[call].name;
    if (!name.isEmpty() && !fragment.name.isEmpty() && name != fragment.name)
        return std::nullopt;
    return call;
}

void ChatCalls::Progress::advance(const QByteArray& arguments)
{
    for (const char byte : arguments) {
        if (std::exchange(escaped, false))
            continue;
        if (byte == '"')
            inString = !inString;
        else if (inString)
            escaped = byte == '\\';
        else if (byte == '{')
            ++depth;
        else if (byte == '}')
            closed = --depth == 0;
    }
}

} // namespace belay
