#include "app/agents/providers/context.h"

#include "app/agents/providers/dialect.h"
#include "app/agents/providers/endpoint.h"
#include "app/agents/providers/json_excerpt.h"
#include "app/agents/providers/wire_tools.h"
#include "models/base/text.h"

#include <algorithm>
#include <list>
#include <span>

namespace belay {
namespace {

// Sizes in this file are bytes of UTF-8.
constexpr qint64 bytesPerToken = 3;
constexpr qint64 messageOverhead = 32;
constexpr qint64 noteSize = 256;
constexpr qint64 smallestRoom = 4'000;
constexpr qint64 smallestExcerpt = 2 * noteSize;
constexpr qint64 largestShareOfResults = 200'000;

constexpr auto adviceOnOllama = "Set OLLAMA_CONTEXT_LENGTH=32768 or more for both Ollama and Belay, or give the size "
                                "that it runs with as the provider's context_tokens in belay.json.";

bool isOllama(const ProviderConfig& provider)
{
    return provider.name == "ollama" || requestUrl(provider).port() == 11434;
}

QString warningOnWindow(const ProviderConfig& provider)
{
    if (provider.contextTokens)
        return {};
    return QString("Ollama's context may be as small as %1, most of which the tools take up. %2")
        .arg(counted(contextWindow(provider), "token"), adviceOnOllama);
}

qint64 sizeOf(const QString& text)
{
    qint64 size = 0;
    for (const QChar unit : text)
        size += unit.unicode() < 0x80 ? 1 : unit.unicode() < 0x800 || unit.isSurrogate() ? 2 : 3;
    return size;
}

qint64 sizeOf(const Message& message)
{
    qint64 size = sizeOf(message.text);
    for (const ToolCall& call : message.toolCalls)
        size += messageOverhead + sizeOf(call.name) + toBytes(call.arguments).size();
    // Replayed content mostly repeats the text and the calls.
    return messageOverhead
        + std::max<qint64>(size, message.providerData.is_null() ? 0 : toBytes(message.providerData).size());
}

qint64 preambleSize(const ModelRequest& request)
{
    return sizeOf(request.system) + messageOverhead * request.tools.size() + WireTools::of(request)->bytes();
}

void excerpt(Message& result, qint64 limit)
{
    const qint64 length = std::max<qint64>(result.length, result.text.size());
    if (length == result.text.size() && length <= limit && sizeOf(result.text) <= limit)
        return;
    QByteArray bytes = startOf(result.text, limit + 2).toUtf8();
    if (const std::optional<QByteArray> json = excerptOfJson(result.text.toUtf8(), limit)) {
        result.text = QString::fromUtf8(*json);
        result.length = result.text.size();
        return;
    }
    if (bytes.size() > limit) {
        qsizetype end = std::max(limit, smallestExcerpt) - noteSize;
        while (end > 0 && end < bytes.size() && (bytes[end] & 0xC0) == 0x80)
            --end;
        bytes.truncate(end);
    }
    result.text = QString::fromUtf8(bytes);
    result.text += QString("\n[Excerpt: only the first %1 of %2 are shown. Do not treat it as complete. To see more, "
                           "ask for fewer rows or columns, or for a count or a sum.]")
                       .arg(counted(result.text.size(), "character"), counted(length, "character"));
    result.length = result.text.size();
}

/// What short results leave of their equal parts goes to the long ones.
void shareOut(std::span<Message> results, qint64 share)
{
    std::vector<qint64> sizes;
    for (const Message& result : results)
        sizes.push_back(sizeOf(startOf(result.text, share + 2)));
    std::sort(sizes.begin(), sizes.end());
    auto waiting = std::ssize(sizes);
    for (const qint64 size : sizes) {
        if (waiting == 1 || size > share / waiting)
            break;
        share -= size;
        --waiting;
    }
    for (Message& result : results)
        excerpt(result, std::max(share / waiting, smallestExcerpt));
}

/// A user's message, or an assistant's with its results: kept or dropped as one.
struct Exchange
{
    std::span<Message> messages;
    qint64 size = 0;
};

/// Goes through the conversation as it grew, so that where it is cut depends on nothing that came later.
class Window
{
public:
    explicit Window(qint64 room) : m_room(room) { }

    void add(const Exchange& exchange)
    {
        m_kept.push_back(exchange);
        m_size += exchange.size;
        const Message& first = exchange.messages.front();
        if (first.role == MessageRole::Assistant && first.toolCalls.empty()) {
            m_answered = true;
            return;
        }
        if (first.role == MessageRole::User) {
            m_latestFromUser = &first;
            if (std::exchange(m_answered, false))
                m_requestStart = &first;
        }
        if (m_size > m_room)
            cut();
    }

    std::vector<Message> take()
    {
        std::vector<Message> messages;
        messages.reserve(2 * m_kept.size());
        if (m_dropped > 0) {
            messages.push_back({.text = QString("[Note from Belay: this conversation is too long to send whole, so %1 "
                                                "from earlier in it had to be left out. Look up again whatever you "
                                                "need from them, and do not repeat a change that may have been made.]")
                                            .arg(counted(m_dropped, "message"))});
        }
        for (const Exchange& exchange : m_kept)
            std::move(exchange.messages.begin(), exchange.messages.end(), std::back_inserter(messages));
        return messages;
    }

private:
    void cut()
    {
        // The current request is everything that the user has said since the last answer.
        dropOldest(
            [this](const Message* first) { return first->role == MessageRole::User && first >= m_requestStart; });
        if (m_size > m_room)
            dropOldest([this](const Message* first) { return first == m_latestFromUser; });
    }

    void dropOldest(const auto& isSpared)
    {
        for (auto next = m_kept.begin(); m_size > m_room / 2 && std::next(next) != m_kept.end();) {
            if (isSpared(next->messages.data())) {
                ++next;
                continue;
            }
            m_size -= next->size;
            m_dropped += std::ssize(next->messages);
            next = m_kept.erase(next);
        }
    }

    qint64 m_room;
    qint64 m_size = 0;
    qint64 m_dropped = 0;
    std::list<Exchange> m_kept;
    bool m_answered = true;
    const Message* m_requestStart = nullptr;
    const Message* m_latestFromUser = nullptr;
};

} // namespace

int contextWindow(const ProviderConfig& provider)
{
    if (provider.contextTokens)
        return *provider.contextTokens;
    if (provider.api != ModelApi::OpenAiChat)
        return 200'000;
    // Ollama does not refuse a prompt that is too long, but silently cuts it, so only its smallest default is safe.
    if (isOllama(provider))
        return 4'096;
    const QStringList hosted{"api.openai.com", "generativelanguage.googleapis.com", "openrouter.ai",
                             "api.deepseek.com"};
    return hosted.contains(requestUrl(provider).host()) ? 128'000 : 32'768;
}

bool mayCutSilently(const ProviderConfig& provider)
{
    return isOllama(provider);
}

Result<> checkUncut(const ProviderConfig& provider, const ModelRequest& request)
{
    // As sparse as prose gets, so that nothing is refused that might have fitted.
    constexpr qint64 mostBytesPerToken = 5;
    if (!isOllama(provider))
        return Done{};
    const int window = contextWindow(provider);
    if (estimatedTokens(request) * bytesPerToken / mostBytesPerToken <= window)
        return Done{};
    return Error{
        ErrorCode::Configuration,
        QString("The request does not fit the %1 that Belay takes to be Ollama's context, and Ollama would cut "
                "it without saying so. %2")
            .arg(counted(window, "token"), adviceOnOllama)};
}

void noteIfCut(ModelReply& reply, const ProviderConfig& provider, const ModelRequest& request, qint64 sentTokens)
{
    const qint64 read = reply.usage.inputTokens;
    if (!isOllama(provider) || read == 0)
        return;
    const Json before = notedByLatestReply(request, "prompt");
    // No tokenizer needs much under half of the estimate, for the whole or for what has been added.
    const qint64 added = sentTokens - countIn(member(before, "sent"), sentTokens);
    const bool isCut = read * 3 < sentTokens || (added >= 100 && (read - countIn(member(before, "read"))) * 4 < added);
    const bool wasTold = member(before, "told") == true;
    const QString warning = isCut ? QString("Ollama read only %1 of a request of about %2, so it has cut it. %3")
                                        .arg(counted(read, "token"), counted(sentTokens, "token"), adviceOnOllama)
        : before.is_null() ? warningOnWindow(provider)
                           : QString();
    if (!wasTold)
        reply.notice = (reply.notice + ' ' + warning).trimmed();
    reply.providerData["prompt"] = {{"sent", sentTokens}, {"read", read}, {"told", wasTold || isCut}};
}

Json notedByLatestReply(const ModelRequest& request, const char* key)
{
    const auto latest = std::find_if(request.messages.rbegin(), request.messages.rend(),
                                     [](const Message& message) { return message.role == MessageRole::Assistant; });
    const bool isOwn = latest != request.messages.rend() && latest->model == request.model;
    return isOwn ? member(latest->providerData, key) : Json();
}

qint64 estimatedTokens(const ModelRequest& request)
{
    qint64 size = preambleSize(request);
    for (const Message& message : request.messages)
        size += sizeOf(message);
    return size / bytesPerToken;
}

ModelRequest fitted(ModelRequest request, qint64 tokens)
{
    const qint64 room =
        std::max(tokens * bytesPerToken - preambleSize(request) - noteSize - messageOverhead, smallestRoom);
    Window window(room);
    const auto isResult = [](const Message& message) { return message.role == MessageRole::Tool; };
    for (auto first = request.messages.begin(); first != request.messages.end();) {
        const auto end = std::find_if_not(first + 1, request.messages.end(), isResult);
        Exchange exchange{std::span(first, end)};
        shareOut(exchange.messages.subspan(1), std::min(room * 2 / 5, largestShareOfResults));
        for (const Message& message : exchange.messages)
            exchange.size += sizeOf(message);
        window.add(exchange);
        first = end;
    }
    request.messages = window.take();
    return request;
}

} // namespace belay
