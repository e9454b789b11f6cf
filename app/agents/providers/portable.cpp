#include "app/agents/providers/portable.h"

#include "models/base/digest.h"

#include <QRegularExpression>
#include <QSet>

#include <map>

namespace belay {
namespace {

constexpr int longestName = 64;
constexpr int longestId = 40;

QString withPlainLetters(QString text)
{
    static const QRegularExpression others("[^A-Za-z0-9_-]");
    return text.replace(others, "_");
}

bool isPlain(const QString& text, int longest)
{
    return !text.isEmpty() && text.size() <= longest && withPlainLetters(text) == text;
}

void dropPrivateKeywords(Json& schema)
{
    if (schema.is_array()) {
        for (Json& element : schema)
            dropPrivateKeywords(element);
    }
    if (!schema.is_object())
        return;
    for (auto next = schema.begin(); next != schema.end();) {
        const std::string& key = next.key();
        if (key.starts_with("x-")) {
            next = schema.erase(next);
            continue;
        }
        // The keys of these are the user's names, not keywords.
        if (key == "properties" || key == "patternProperties" || key == "$defs" || key == "definitions") {
            for (Json& child : *next)
                dropPrivateKeywords(child);
        } else if (key != "const" && key != "default" && key != "enum" && key != "examples") {
            dropPrivateKeywords(*next);
        }
        ++next;
    }
}

void repairTool(ToolSpec& tool)
{
    tool.name = wireName(tool.name);
    if (!tool.inputSchema.is_object())
        tool.inputSchema = Json::object();
    dropPrivateKeywords(tool.inputSchema);
    tool.inputSchema.emplace("type", "object");
    tool.inputSchema.emplace("properties", Json::object());
}

/// The provider, and the vendor too where one provider serves several, as in "openrouter/google/gemini".
QString makerOf(const QString& reference)
{
    return reference.section('/', 0, -2);
}

class CallIds
{
public:
    /// A provider gets back the ids that it issued, however odd, since some carry meaning.
    QString claim(const QString& id, bool issuedByRecipient)
    {
        QString claimed = issuedByRecipient || isPlain(id, longestId) ? id : QString();
        for (qsizetype salt = m_taken.size(); claimed.isEmpty() || m_taken.contains(claimed); ++salt)
            claimed = "call_" + digestOf(id.toUtf8() + QByteArray::number(salt)).left(16);
        m_taken.insert(claimed);
        return claimed;
    }

private:
    QSet<QString> m_taken;
};

} // namespace

QString wireName(const QString& tool)
{
    if (isPlain(tool, longestName))
        return tool;
    const QString suffix = '_' + digestOf(tool.toUtf8()).left(8);
    return withPlainLetters(tool.left(longestName - suffix.size())) + suffix;
}

ModelRequest portable(ModelRequest request)
{
    for (ToolSpec& tool : request.tools)
        repairTool(tool);
    request.system = request.system.trimmed();

    CallIds ids;
    std::map<QString, QString> renamed;
    std::vector<Message> messages;
    for (Message& message : request.messages) {
        if (message.text.trimmed().isEmpty()) {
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
            call.name = wireName(call.name);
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
