#include "app/platform/remote/wire.h"

#include "models/base/text.h"

namespace belay::wire {
namespace {

template<class Variant>
ClientRequest requestNaming(const CommandId& id, const Variant& variant)
{
    return std::visit([&id](const auto& value) { return ClientRequest{0, id, value.name, encode(value)}; }, variant);
}

template<class Variant, std::size_t index = 0>
Result<Variant> alternativeIn(const ClientRequest& request)
{
    if constexpr (index == std::variant_size_v<Variant>) {
        return Error{ErrorCode::Incompatible,
                     QString("The server runs Belay %1, which does not know \"%2\". Upgrade the server.")
                         .arg(productVersion(), shortened(request.name, 60))};
    } else {
        using Alternative = std::variant_alternative_t<index, Variant>;
        if (request.name != QLatin1String(Alternative::name))
            return alternativeIn<Variant, index + 1>(request);
        Result<Alternative> value = decode<Alternative>(request.arguments);
        if (!value)
            return value.error();
        return Variant(*std::move(value));
    }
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
    return alternativeIn<Command>(request);
}

Result<Query> queryIn(const ClientRequest& request)
{
    return alternativeIn<Query>(request);
}

} // namespace belay::wire
