#include "tests/support/models/seen_request.h"

#include "models/base/digest.h"

#include <QRegularExpression>

#include <set>
#include <stdexcept>

namespace belay::test {
namespace {

void require(bool condition, const char* rule)
{
    if (!condition)
        throw std::invalid_argument(rule);
}

QString identifier(const Json& value)
{
    static const QRegularExpression pattern(QRegularExpression::anchoredPattern("[A-Za-z0-9_-]{1,64}"));
    require(pattern.match(stringIn(value)).hasMatch(), "names and ids must match ^[A-Za-z0-9_-]{1,64}$");
    return stringIn(value);
}

QString filledText(const Json& value)
{
    require(!stringIn(value).trimmed().isEmpty(), "text content must be non-empty");
    return stringIn(value);
}

Json argumentsIn(const Json& text)
{
    return Json::parse(text.get<std::string>());
}

Json withoutCacheMarkers(Json blocks)
{
    for (Json& block : blocks) {
        if (block.is_object())
            block.erase("cache_control");
    }
    return blocks;
}

/// The rules that all three services share.
class Dialogue
{
public:
    explicit Dialogue(SeenRequest& request) : m_request(request) { }

    void tool(const Json& name, const Json& schema)
    {
        require(!m_request.tools.contains(identifier(name)), "tool names must be unique");
        require(member(schema, "type") == "object", "a tool's schema must be of type object");
        for (const char* key : {"anyOf", "oneOf", "allOf"})
            require(!schema.contains(key), "input_schema does not support oneOf, allOf, or anyOf at the top level");
        m_request.tools << stringIn(name);
    }

    void user(const Json& text)
    {
        requireAnswered();
        static const QRegularExpression heading(R"(^\[\w+day [-\d]+, asked by .*\]\n)",
                                                QRegularExpression::MultilineOption);
        QString said = filledText(text);
        if (const QRegularExpressionMatch match = heading.match(said); match.hasMatch())
            m_request.headings << match.captured().trimmed();
        m_request.userTexts << said.remove(heading);
        m_request.endsWithResults = false;
        m_assistantIsLast = false;
    }

    void assistant()
    {
        require(!m_request.userTexts.isEmpty(), "the first message must be the user's");
        requireAnswered();
        m_assistantIsLast = true;
    }

    void call(const Json& id, const Json& name, const Json& arguments)
    {
        require(m_ids.insert(identifier(id)).second, "tool call ids must be unique");
        require(arguments.is_object(), "a call's arguments must be an object");
        m_open[stringIn(id)] = {identifier(name), arguments};
    }

    void result(const Json& id, const Json& text, bool isError)
    {
        auto open = m_open.extract(stringIn(id));
        require(!open.empty(), "a tool result must answer a call of the previous message");
        open.mapped().text = filledText(text);
        open.mapped().isError = isError;
        m_request.results.push_back(open.mapped());
        m_request.endsWithResults = true;
        m_assistantIsLast = false;
    }

    void signature(const Json& returned, const std::string& issued, const char* complaint)
    {
        require(returned == issued, complaint);
        ++m_request.signaturesReturned;
    }

    void end() const
    {
        requireAnswered();
        require(!m_request.userTexts.isEmpty() && !m_assistantIsLast, "the conversation must end with the user");
    }

    [[nodiscard]] bool assistantIsLast() const { return m_assistantIsLast; }

private:
    void requireAnswered() const { require(m_open.empty(), "each tool call needs a result immediately after it"); }

    SeenRequest& m_request;
    std::map<QString, SeenResult> m_open;
    std::set<QString> m_ids;
    bool m_assistantIsLast = false;
};

void inspectAnthropic(SeenRequest& request, Dialogue& dialogue)
{
    const Json& body = request.body;
    require(request.headers.contains("anthropic-version"), "anthropic-version: header is required");
    require(body.at("max_tokens").get<int>() > 0, "max_tokens: must be positive");
    require(toBytes(body).count("\"cache_control\":") <= 4, "at most 4 blocks may have cache_control");
    for (const Json& block : member(body, "system"))
        request.system += filledText(block.at("text"));
    for (const Json& tool : member(body, "tools"))
        dialogue.tool(tool.at("name"), tool.at("input_schema"));

    std::size_t index = 0;
    for (const Json& message : body.at("messages")) {
        const bool fromUser = message.at("role") == "user";
        require(!message.at("content").empty(), "all messages must have non-empty content");
        if (!fromUser)
            dialogue.assistant();
        for (const Json& block : message.at("content")) {
            const Json& type = block.at("type");
            if (type == "text" && fromUser)
                dialogue.user(block.at("text"));
            else if (type == "text")
                filledText(block.at("text"));
            else if (type == "tool_use")
                dialogue.call(block.at("id"), block.at("name"), block.at("input"));
            else if (type == "tool_result")
                dialogue.result(block.at("tool_use_id"), block.at("content"), block.value("is_error", false));
            else
                dialogue.signature(block.at("signature"),
                                   thinkingSignature(body, index, block.at("thinking").get<std::string>()),
                                   "this thinking block is bound to a different conversation");
        }
        require(message.at("content").back().at("type") != "thinking", "the final block cannot be thinking");
        ++index;
    }
}

void inspectChat(SeenRequest& request, Dialogue& dialogue)
{
    require(member(request.body, "tools") != Json::array(), "tools: [] is too short");
    for (const Json& tool : member(request.body, "tools"))
        dialogue.tool(tool.at("function").at("name"), tool.at("function").at("parameters"));

    for (const Json& message : request.body.at("messages")) {
        const Json& role = message.at("role");
        const Json& content = message.at("content");
        if (role == "system") {
            request.system = filledText(content);
        } else if (role == "user") {
            dialogue.user(content);
        } else if (role == "tool") {
            dialogue.result(message.at("tool_call_id"), content, stringIn(content).startsWith("Error: "));
        } else {
            dialogue.assistant();
            if (member(message, "tool_calls").empty())
                filledText(content);
        }
        for (const Json& call : member(message, "tool_calls")) {
            const Json& function = call.at("function");
            dialogue.call(call.at("id"), function.at("name"), argumentsIn(function.at("arguments")));
            if (call.contains("extra_content") && !toText(call).contains("skip_thought_signature_validator"))
                dialogue.signature(call.at("extra_content").at("google").at("thought_signature"),
                                   signatureOf(call.at("id").get<std::string>()), "Corrupted thought signature.");
        }
    }
}

void inspectResponses(SeenRequest& request, Dialogue& dialogue)
{
    request.system = stringIn(member(request.body, "instructions"));
    for (const Json& tool : member(request.body, "tools"))
        dialogue.tool(tool.at("name"), tool.at("parameters"));

    bool afterReasoning = false;
    for (const Json& item : request.body.at("input")) {
        const Json& type = member(item, "type");
        const bool fromModel = type != "function_call_output" && member(item, "role") != "user";
        require(fromModel || !afterReasoning, "a reasoning item was provided without its required following item");
        afterReasoning = type == "reasoning";
        if (fromModel && !dialogue.assistantIsLast())
            dialogue.assistant();

        if (type == "reasoning")
            dialogue.signature(member(item, "encrypted_content"), signatureOf(item.at("id").get<std::string>()),
                               "The encrypted content could not be verified.");
        else if (type == "function_call")
            dialogue.call(item.at("call_id"), item.at("name"), argumentsIn(item.at("arguments")));
        else if (type == "function_call_output")
            dialogue.result(item.at("call_id"), item.at("output"), stringIn(item.at("output")).startsWith("Error: "));
        else if (!fromModel)
            dialogue.user(item.at("content"));
    }
}

} // namespace

Json SeenResult::json() const
{
    const Result<Json> parsed = parseJson(text.toUtf8());
    return parsed ? *parsed : Json();
}

void inspect(SeenRequest& request)
{
    try {
        request.model = filledText(member(request.body, "model"));
        require(member(request.body, "stream") == true, "this server only streams");
        Dialogue dialogue(request);
        if (request.api == ModelApi::Anthropic)
            inspectAnthropic(request, dialogue);
        else if (request.api == ModelApi::OpenAiChat)
            inspectChat(request, dialogue);
        else
            inspectResponses(request, dialogue);
        dialogue.end();
    } catch (const std::exception& broken) {
        request.rejection = QString::fromUtf8(broken.what());
    }
}

std::string signatureOf(const std::string& subject)
{
    return "sig+/" + digestOf(QByteArray::fromStdString(subject)).toStdString() + "==";
}

std::string thinkingSignature(const Json& body, std::size_t messageCount, const std::string& thinking)
{
    std::string prefix =
        withoutCacheMarkers(member(body, "system")).dump() + withoutCacheMarkers(member(body, "tools")).dump();
    for (std::size_t i = 0; i < messageCount; ++i)
        prefix += withoutCacheMarkers(body.at("messages").at(i).at("content")).dump();
    return signatureOf(prefix + thinking);
}

} // namespace belay::test
