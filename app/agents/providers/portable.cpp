#include "app/agents/providers/portable.h"

#include "models/base/digest.h"

#include <QRegularExpression>
#include <QSet>

#include <map>

namespace belay {
namespace {

bool isPlainId(const QString& id)
{
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_-]{1,40}\z)");
    return id.contains(plain);
}

/// The provider, and the vendor too where one provider serves several, as in "openrouter/google/gemini".
QStringView makerOf(QStringView reference)
{
    return reference.first(std::max<qsizetype>(reference.lastIndexOf(u'/'), 0));
}

class CallIds
{
public:
    explicit CallIds(bool areShort) : m_areShort(areShort) { }

    /// A provider gets back the ids that it issued, however odd, since some carry meaning.
    QString claim(const QString& id, bool issuedByRecipient)
    {
        QString claimed = !m_areShort && (issuedByRecipient || isPlainId(id)) ? id : QString();
        for (qsizetype salt = m_taken.size(); claimed.isEmpty() || m_taken.contains(claimed); ++salt) {
            const QString digest = digestOf(id.toUtf8() + QByteArray::number(salt));
            claimed = m_areShort ? digest.left(9) : "call_" + digest.left(16);
        }
        m_taken.insert(claimed);
        return claimed;
    }

private:
    bool m_areShort;
    QSet<QString> m_taken;
};

} // namespace

ModelRequest portable(ModelRequest request, const WireTools& tools)
{
    request.system = request.system.trimmed();

    CallIds ids(request.compromises.shortCallIds);
    std::map<QString, QString> renamed;
    std::vector<Message> messages;
    messages.reserve(request.messages.size() + 1);
    for (Message& message : request.messages) {
        if (QStringView(message.text).trimmed().isEmpty()) {
            if (message.role == MessageRole::Assistant && message.toolCalls.empty())
                continue;
            message.text = message.role == MessageRole::Assistant ? "" : "(empty)";
        }
        const bool isOwn = makerOf(message.model) == makerOf(request.model);
        if (!isOwn)
            message.providerData = nullptr;
        for (ToolCall& call : message.toolCalls) {
            const QString original = std::exchange(call.id, ids.claim(call.id, isOwn));
            renamed[original] = call.id;
            const WireTool* tool = tools.withOwnName(call.name);
            if (tool)
                call.arguments = tool->wireArguments(std::move(call.arguments));
            call.name = tool ? tool->spec().name : wireName(call.name);
        }
        if (message.role == MessageRole::Tool)
            message.callId = renamed[message.callId];
        messages.push_back(std::move(message));
    }
    if (messages.empty() || messages.back().role == MessageRole::Assistant)
        messages.push_back({.text = "Continue."});
    request.messages = std::move(messages);
    return request;
}

} // namespace belay
