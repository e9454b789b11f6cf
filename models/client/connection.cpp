#include "models/client/connection.h"

namespace belay {
namespace {

template<class T>
Callback<Json> decodingReply(QObject* context, std::function<void(std::any)> done)
{
    return [context = QPointer<QObject>(context), done = std::move(done)](const Result<Json>& reply) {
        if (context)
            done(std::make_any<Result<T>>(reply ? decode<T>(*reply) : reply.error()));
    };
}

/// Calls `use` with the request as whichever of the variant's types it is.
template<class... Listed, class Use>
void withRequestType(std::type_identity<std::variant<Listed...>> /*list*/, std::any& request, const Use& use)
{
    const auto useIfHeld = [&use](auto* held) {
        if (held)
            use(*held);
    };
    (useIfHeld(std::any_cast<Listed>(&request)), ...);
}

} // namespace

CommandId Connection::newCommandId()
{
    return {randomText(24)};
}

void Connection::sendErased(std::any command, QObject* context, ErasedCallback done)
{
    withRequestType(std::type_identity<Commands>(), command, [&]<class C>(C& typed) {
        submit(newCommandId(), std::move(typed), decodingReply<typename C::Reply>(context, std::move(done)));
    });
}

void Connection::queryErased(std::any query, QObject* context, ErasedCallback done)
{
    withRequestType(std::type_identity<Queries>(), query, [&]<class Q>(Q& typed) {
        fetch(std::move(typed), decodingReply<typename Q::Reply>(context, std::move(done)));
    });
}

} // namespace belay
