#include "app/platform/remote/wire.h"

#include "models/base/text.h"

namespace belay::wire {
namespace {

template<class Variant>
ClientRequest requestNaming(const CommandId& id, const Variant& variant)
{
    return std::visit([&id](const auto& value) { return ClientRequest{0, id, value.name, encode(value)}; }, variant);
}

template<class Alternative, class Request>
Result<Request> decodedAs(const Json& arguments)
{
    Result<Alternative> value = decode<Alternative>(arguments);
    return value ? Result<Request>(*std::move(value)) : value.error();
}

template<class Request, class... Listed>
Result<Request> alternativeIn(const ClientRequest& request, std::type_identity<std::variant<Listed...>> /*list*/)
{
    using Reader = std::pair<const char*, Result<Request> (*)(const Json&)>;
    for (const auto& [name, read] : {Reader(Listed::name, decodedAs<Listed, Request>)...}) {
        if (request.name == QLatin1String(name))
            return read(request.arguments);
    }
    return Error{ErrorCode::Incompatible,
                 QString("The server runs Belay %1, which does not know \"%2\". Upgrade the server.")
                     .arg(productVersion(), shortened(request.name, 60))};
}

} // namespace

QString productVersion()
{
    return BELAY_PRODUCT_VERSION;
}

Result<Json> parseEnvelope(const QByteArray& bytes)
{
    return parseJson(bytes, 64 + 8);
}

ClientRequest requestFor(const CommandId& id, const Command& command)
{
    return requestNaming(id, command);
}

ClientRequest requestFor(const Query& query)
{
    return requestNaming({}, query);
}

Result<Command> commandIn(const ClientRequest& request)
{
    return alternativeIn<Command>(request, std::type_identity<Commands>());
}

Result<Query> queryIn(const ClientRequest& request)
{
    return alternativeIn<Query>(request, std::type_identity<Queries>());
}

} // namespace belay::wire
