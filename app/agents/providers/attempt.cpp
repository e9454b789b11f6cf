#include "app/agents/providers/attempt.h"

#include "app/agents/providers/portable.h"
#include "models/base/enum_names.h"
#include "models/base/limits.h"

#include <QRegularExpression>
#include <QSet>

namespace belay {
namespace {

/// One event may hold the whole reply, with escapes.
constexpr qsizetype maxEventBytes = 2 * maxResultBytes;
/// Streaming wraps each word in a few hundred bytes.
constexpr qint64 maxStreamBytes = 32 * maxResultBytes;
/// Enough to tell a stream from a document. Servers mislabel both, so the Content-Type is no guide.
constexpr qsizetype formatBytes = 16;
/// Leaves room for the records that hold the arguments, which are read back with a limit of their own.
constexpr int maxArgumentDepth = 32;

/// Some gateways keep the connection alive with blanks until the reply is ready.
QByteArray withoutLeadingBlanks(const QByteArray& bytes)
{
    return bytes.sliced(std::find_if(bytes.begin(), bytes.end(), [](uchar byte) { return byte > ' '; })
                        - bytes.begin());
}

bool looksLikeEvents(const QByteArray& start)
{
    static const QRegularExpression field(R"(^\x{FEFF}?\s*(data|event|id|retry)?:)");
    return field.match(QString::fromUtf8(start.left(4 * formatBytes))).hasMatch();
}

ToolCall parsedCall(const DraftCall& draft, Ending ending)
{
    ToolCall call{.id = draft.id, .name = draft.name};
    const QByteArray text = QByteArray::fromStdString(draft.arguments).trimmed();
    const Result<Json> arguments = text.isEmpty() ? Result<Json>(Json::object()) : parseJson(text, maxArgumentDepth);
    if (arguments && arguments->is_object())
        call.arguments = *arguments;

    if (ending != Ending::Complete)
        call.problem = "Your reply was cut off, so this call was not run. Make it again, in a shorter reply.";
    else if (call.name.isEmpty())
        call.problem = "This call names no tool, so it was not run. Make it again with the tool's name.";
    else if (!arguments)
        call.problem = "This call was not run, because its arguments cannot be read. Make it again with one complete "
                       "JSON object. "
            + arguments.error().message;
    else if (!arguments->is_object())
        call.problem = "This call was not run, because its arguments are not a JSON object. Make it again with one.";
    return call;
}

QString noticeOf(const Draft& draft)
{
    const QString detail = draft.endingDetail.isEmpty() ? "" : " (" + draft.endingDetail + ')';
    if (draft.ending == Ending::OutOfTokens)
        return "The reply was cut off at the model's limit. Ask it to continue, or raise the provider's "
               "max_output_tokens.";
    if (draft.ending == Ending::Refused)
        return "The model refused to answer" + detail + '.';
    if (draft.ending == Ending::Other)
        return "The reply was cut off" + detail + '.';
    return draft.calls.empty() && draft.text.trimmed().isEmpty() ? "The model's reply was empty." : "";
}

} // namespace

Attempt::Attempt(const ProviderConfig& provider, ModelRequest request)
    : m_api(provider.api), m_dialect(dialectOf(provider.api)), m_tools(WireTools::of(request)), m_events(maxEventBytes)
{
    m_body = m_dialect->body(provider, portable(std::move(request), *m_tools), *m_tools);
}

QString Attempt::read(const QByteArray& bytes)
{
    if (isOver())
        return {};
    const qsizetype shown = m_draft.text.size();
    m_received += bytes.size();
    if (m_format == Format::Events)
        readEvents(bytes);
    else
        m_document += m_document.isEmpty() ? withoutLeadingBlanks(bytes) : bytes;

    if (m_format == Format::Unknown && m_document.size() >= formatBytes) {
        m_format = looksLikeEvents(m_document) ? Format::Events : Format::Document;
        if (m_format == Format::Events)
            readEvents(std::exchange(m_document, {}));
    }
    if (m_received > maxStreamBytes || m_document.size() > maxResultBytes)
        m_failure = {Failure::Kind::TooLarge};
    return m_failure ? QString() : m_draft.text.mid(shown);
}

bool Attempt::isOver() const
{
    return m_failure || m_draft.closed || !m_draft.error.is_null();
}

void Attempt::readEvents(const QByteArray& bytes)
{
    const Result<std::vector<SseEvent>> events = m_events.feed(bytes);
    if (!events) {
        m_failure = {Failure::Kind::TooLarge};
        return;
    }
    for (auto event = events->begin(); event != events->end() && !isOver(); ++event)
        readEvent(*event);
}

void Attempt::readEvent(const SseEvent& event)
{
    if (event.data.trimmed() == "[DONE]") {
        m_draft.closed = true;
        // Without a finish reason the text is still worth having, but nothing says that a call is whole.
        if (!m_draft.ending && m_api == ModelApi::OpenAiChat && m_draft.calls.empty() && !m_draft.text.isEmpty())
            m_draft.ending = Ending::Complete;
        return;
    }
    const Result<Json> data = parseJson(event.data);
    if (!data) {
        // Skipping it could take a piece out of the middle of a call's arguments.
        if (event.name != "ping")
            m_failure = {Failure::Kind::BrokenOff,
                         event.name == "error" ? QString::fromUtf8(event.data) : "an event is not JSON"};
        return;
    }
    m_draft.error = errorIn(*data);
    if (m_draft.error.is_null() && event.name == "error")
        m_draft.error = *data;
    if (m_draft.error.is_null())
        m_dialect->readEvent(*data, m_draft);
    if (m_draft.size > maxResultBytes)
        m_failure = {Failure::Kind::TooLarge};
}

void Attempt::readDocument()
{
    const Result<Json> document = parseJson(m_document);
    if (document) {
        m_draft.error = errorIn(*document);
        m_dialect->readDocument(*document, m_draft);
    }
    const bool mayBeStart = !document && (m_format == Format::Unknown || m_document.startsWith('{'));
    if (!m_draft.ending && m_draft.error.is_null() && !mayBeStart)
        m_failure = {Failure::Kind::Nonsense, m_document.startsWith('<') ? "a web page" : ""};
}

Attempt::Outcome Attempt::finish()
{
    if (!isOver() && m_format == Format::Events)
        readEvents("\n\n"); // Some servers close without ending the last event.
    else if (!isOver())
        readDocument();

    if (m_failure)
        return *m_failure;
    if (!m_draft.error.is_null())
        return reportedFailure(m_draft.error);
    if (!m_draft.ending)
        return Failure{Failure::Kind::BrokenOff};
    return reply();
}

ModelReply Attempt::reply() const
{
    ModelReply reply{
        .text = m_draft.text, .usage = m_draft.usage.value_or(Usage{.uncountedCalls = 1}), .notice = noticeOf(m_draft)};
    reply.usage.modelCalls = 1;
    if (Json replay = m_dialect->replay(m_draft); !replay.is_null())
        reply.providerData[nameOf(m_api).toStdString()] = std::move(replay);

    QSet<QString> ids;
    qint64 invented = 0;
    for (const DraftCall& draft : m_draft.calls) {
        ToolCall call = parsedCall(draft, m_draft.ending.value_or(Ending::Other));
        while (call.id.isEmpty() || ids.contains(call.id))
            call.id = "call_" + QString::number(++invented);
        ids.insert(call.id);
        if (const WireTool* tool = m_tools->withWireName(call.name)) {
            call.name = tool->ownName();
            call.arguments = tool->ownArguments(std::move(call.arguments));
        }
        reply.toolCalls.push_back(std::move(call));
    }
    return reply;
}

} // namespace belay
