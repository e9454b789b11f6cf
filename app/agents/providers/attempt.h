#pragma once

#include "app/agents/providers/dialect.h"
#include "app/agents/providers/failure.h"
#include "app/platform/net/sse.h"

namespace belay {

/// One try at a model call, without the network: it writes the request and makes a reply of the bytes that come back.
class Attempt
{
public:
    using Outcome = std::variant<ModelReply, Failure>;

    /// `request` already fits the context.
    Attempt(const ProviderConfig& provider, ModelRequest request);

    [[nodiscard]] const QByteArray& body() const { return m_body; }

    /// Takes the next bytes of a successful HTTP response, and returns the text that they add.
    QString read(const QByteArray& bytes);
    /// Whether more bytes would change nothing.
    [[nodiscard]] bool isOver() const;
    /// Called once, when no more bytes will come.
    Outcome finish();

private:
    enum class Format { Unknown, Events, Document };

    void readEvents(const QByteArray& bytes);
    void readEvent(const SseEvent& event);
    void readDocument();
    [[nodiscard]] ModelReply reply() const;

    ModelApi m_api;
    std::unique_ptr<Dialect> m_dialect;
    std::shared_ptr<const WireTools> m_tools;
    QByteArray m_body;

    Format m_format = Format::Unknown;
    QByteArray m_document; ///< Also the start of a stream, until its format is known.
    SseParser m_events;
    qint64 m_received = 0;
    Draft m_draft;
    std::optional<Failure> m_failure;
};

} // namespace belay
