#pragma once

#include "app/agents/providers/wire_tools.h"

#include <memory>

namespace belay {

/// How a reply ended. Calls run only after `Complete`.
enum class Ending { Complete, OutOfTokens, Refused, Other };

struct DraftCall
{
    QString id;
    QString name;
    std::string arguments;
};

/// A reply as far as it has arrived, in terms that are the same for every API.
struct Draft
{
    QString text;
    std::vector<DraftCall> calls;
    std::optional<Usage> usage;
    std::optional<Ending> ending;
    QString endingDetail; ///< The server's own word or explanation.
    bool closed = false;  ///< Nothing more will come.
    Json error;           ///< An object with a `message`, if the server reported a failure.
    qint64 size = 0;      ///< Roughly the bytes held, for the limit on replies.
};

/// One API's way of writing a request and reading the reply to it. It does no I/O, and serves one exchange.
class Dialect
{
public:
    virtual ~Dialect() = default;

    /// `request` has been made `portable`, and `tools` are sent in place of its own.
    virtual QByteArray body(const ProviderConfig& provider, const ModelRequest& request, const WireTools& tools) = 0;

    virtual void readEvent(const Json& event, Draft& draft) = 0;
    /// For a server that answers with one document instead of a stream.
    virtual void readDocument(const Json& document, Draft& draft) = 0;

    /// What the provider needs back with this reply, or null. It returns in `Message::providerData`, under the
    /// name of the API.
    [[nodiscard]] virtual Json replay(const Draft& draft) const = 0;
};

std::unique_ptr<Dialect> dialectOf(ModelApi api);
std::unique_ptr<Dialect> anthropicDialect();
std::unique_ptr<Dialect> chatDialect();
std::unique_ptr<Dialect> responsesDialect();

// For the dialects:

/// The MODEL of "PROVIDER/MODEL".
QString modelName(const ModelRequest& request);
const Json& replayIn(const Message& message, ModelApi api);
/// A tool's result for an API that has no flag for errors.
QString flaggedText(const Message& result);
/// The same for all requests of a conversation, and short enough for every API.
QString cacheKey(const ModelRequest& request);

/// The number in `value`, or `fallback` when it is anything but a plausible count.
qint64 countIn(const Json& value, qint64 fallback = 0);
/// The elements of `value`, or none when it is no array.
const Json::array_t& elementsIn(const Json& value);
/// A call's arguments, which some servers send as an object instead of a string.
std::string argumentsIn(const Json& value);

void addText(Draft& draft, const Json& fragment);
void addArguments(Draft& draft, std::size_t call, const Json& fragment);
/// Returns the index of the new call.
std::size_t addCall(Draft& draft, const Json& id, const Json& name);
/// Appends the string in `fragment`, if it is one, to the string `object[key]`.
void extend(Draft& draft, Json& object, const char* key, const Json& fragment);
/// Counts `value` towards the size of the reply.
const Json& kept(Draft& draft, const Json& value);

} // namespace belay
