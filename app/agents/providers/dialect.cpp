#include "app/agents/providers/dialect.h"

#include "models/base/digest.h"

namespace belay {
namespace {

/// Charged for each call or block, so that a flood of empty ones also reaches the limit.
constexpr qint64 partOverhead = 64;

} // namespace

std::unique_ptr<Dialect> dialectOf(ModelApi api)
{
    if (api == ModelApi::Anthropic)
        return anthropicDialect();
    return api == ModelApi::OpenAiChat ? chatDialect() : responsesDialect();
}

QString modelName(const ModelRequest& request)
{
    return request.model.section('/', 1);
}

const Json& replayIn(const Message& message, ModelApi api)
{
    return member(message.providerData, enumNames(api).at(static_cast<std::size_t>(api)));
}

QString flaggedText(const Message& result)
{
    return result.isError ? "Error: " + result.text : result.text;
}

QString cacheKey(const ModelRequest& request)
{
    return digestOf(request.conversation.toUtf8()).left(32);
}

qint64 countIn(const Json& value, qint64 fallback)
{
    const double number = value.is_number() ? value.get<double>() : -1;
    return number >= 0 && number < 1e12 ? static_cast<qint64>(number) : fallback;
}

const Json::array_t& elementsIn(const Json& value)
{
    static const Json::array_t none;
    return value.is_array() ? value.get_ref<const Json::array_t&>() : none;
}

std::string argumentsIn(const Json& value)
{
    if (value.is_null())
        return {};
    return value.is_string() ? value.get<std::string>() : toBytes(value).toStdString();
}

void addText(Draft& draft, const Json& fragment)
{
    if (!fragment.is_string())
        return;
    draft.text += stringIn(fragment);
    draft.size += std::ssize(fragment.get_ref<const std::string&>());
}

void addArguments(Draft& draft, std::size_t call, const Json& fragment)
{
    const std::string text = argumentsIn(fragment);
    draft.calls.at(call).arguments += text;
    draft.size += std::ssize(text);
}

std::size_t addCall(Draft& draft, const Json& id, const Json& name)
{
    draft.calls.push_back({stringIn(kept(draft, id)), stringIn(kept(draft, name))});
    return draft.calls.size() - 1;
}

void extend(Draft& draft, Json& object, const char* key, const Json& fragment)
{
    if (!fragment.is_string())
        return;
    Json& target = object[key];
    if (!target.is_string())
        target = "";
    const auto& text = fragment.get_ref<const std::string&>();
    target.get_ref<std::string&>() += text;
    draft.size += std::ssize(text);
}

const Json& kept(Draft& draft, const Json& value)
{
    draft.size += partOverhead + toBytes(value).size();
    return value;
}

} // namespace belay
