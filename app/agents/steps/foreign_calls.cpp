#include "app/agents/steps/foreign_calls.h"

#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/text.h"

namespace belay::foreign {
namespace {

constexpr auto separator = "__";

QString entryDigest(const ServerSpec& server)
{
    // What the server inherits differs from one terminal to the next, and must not void a card.
    QProcessEnvironment own = server.process.environment;
    for (const QString& inherited : minimalEnvironment(own).keys())
        own.remove(inherited);
    QStringList settings = own.toStringList();
    for (const auto& [name, value] : server.headers)
        settings << QString::fromLatin1(name + ": " + value);
    settings.sort();
    return digestOf(
        toBytes(Json::array({server.process.program, encode(server.process.arguments), server.process.folder,
                             server.url.toString(), encode(settings), server.trusted})));
}

QStringList remarksOn(const ServerSpec& server, const Tool& tool)
{
    if (!tool.claimsReadOnly())
        return {};
    return {server.trusted ? "The server, which is marked trusted, says that this tool only reads."
                           : "The server says that this tool only reads, but it is not marked trusted."};
}

execution::Answered answerOf(const mcp::client::CallOutcome& outcome)
{
    // Leaves room for the records that will hold it, which are read back with a limit of their own.
    constexpr int maxResultDepth = 48;
    execution::Answered answered{.text = outcome.text(), .isError = outcome.isError(), .result = outcome.result};
    if (const QByteArray bytes = answered.text.toUtf8(); bytes.size() > maxResultBytes) {
        answered.text = QString::fromUtf8(bytes.first(maxResultBytes - kibibyte))
            + QString("\n[Cut: a result is limited to %1.]").arg(counted(maxResultBytes, "byte"));
    }
    if (answered.text.isEmpty())
        answered.text = "[The tool returned nothing.]";

    // These belong to the hop between Belay and the server.
    answered.result.erase("_meta");
    answered.result.erase("resultType");
    if (const QByteArray bytes = toBytes(answered.result);
        bytes.size() > maxResultBytes || !parseJson(bytes, maxResultDepth))
        answered.result = nullptr;
    return answered;
}

} // namespace

QString serverIn(const QString& name)
{
    return name.left(name.indexOf(separator));
}

QString toolIn(const QString& name)
{
    return name.mid(serverIn(name).size() + QLatin1String(separator).size());
}

bool isToolName(const QString& name)
{
    return name.contains(separator);
}

bool isHarmless(const ServerSpec& server, const Tool& tool)
{
    return server.trusted && tool.claimsReadOnly();
}

ToolSpec specOf(const ServerSpec& server, const Tool& tool)
{
    ToolSpec spec{server.name + separator + tool.name, tool.description(), tool.inputSchema(), Json::object()};
    // Model services refuse the whole request if one schema lacks this.
    spec.inputSchema["type"] = "object";
    for (const char* key : {"title", "outputSchema", "annotations"}) {
        // A client that trusts Belay would take the hints on Belay's word.
        if (tool.definition.contains(key) && (server.trusted || key != QLatin1String("annotations")))
            spec.extras[key] = member(tool.definition, key);
    }
    return spec;
}

Result<Proposal> proposalFor(const ServerSpec& server, const Tool& tool, const Json& arguments)
{
    if (!arguments.is_object())
        return Error{ErrorCode::Invalid, "The arguments must be a JSON object."};
    // The rest of the schema is for the server to enforce.
    for (const Json& required : member(tool.inputSchema(), "required")) {
        if (required.is_string() && !arguments.contains(required.get<std::string>()))
            return Error{ErrorCode::Invalid, QString("The argument %1 is required.").arg(toText(required))};
    }
    return Proposal{.action = server.name + separator + tool.name,
                    .description = shortened(tool.description(), 1000),
                    .source = server.name,
                    .params = arguments,
                    .definition = definitionOf(server, tool),
                    .guarantee = Guarantee::AtMostOnce,
                    .kind = ActionKind::Call,
                    .summary = "one call",
                    .remarks = remarksOn(server, tool),
                    .harmless = isHarmless(server, tool)};
}

QString definitionOf(const ServerSpec& server, const Tool& tool)
{
    return entryDigest(server) + ' ' + digestOf(toBytes(tool.definition));
}

QString currentDefinition(const std::vector<ServerSpec>& servers, const Action& action)
{
    const auto server = std::ranges::find(servers, action.source, &ServerSpec::name);
    return server == servers.end() ? QString() : entryDigest(*server) + ' ' + action.definition.section(' ', 1);
}

Execution executionOf(const mcp::client::CallOutcome& outcome, bool harmless)
{
    using Kind = mcp::client::CallOutcome::Kind;
    if (outcome.kind == Kind::Answered)
        return answerOf(outcome);
    if (outcome.kind == Kind::Unknown)
        return execution::Unavailable{outcome.text(), true};
    // An approval is worth holding while the server is down. For a mere read, the agent is better off told.
    if (outcome.problem.code == ErrorCode::Unavailable && !harmless)
        return execution::Unavailable{outcome.text()};
    return execution::Failed{"The call did not run. " + outcome.text()};
}

ToolServerInfo describe(const mcp::client::Client& client, qsizetype maxBytes)
{
    constexpr std::array states{ToolServerState::Starting, ToolServerState::Ready, ToolServerState::Failed,
                                ToolServerState::Stopped};
    ToolServerInfo info{.name = client.spec().name,
                        .location = client.presentable(client.spec().place()),
                        .state = states.at(static_cast<std::size_t>(client.state())),
                        .problem = client.problem(),
                        .revision = client.revision(),
                        .trusted = client.spec().trusted,
                        .restarts = client.restarts(),
                        .log = client.log()};
    for (const Tool& tool : client.tools())
        info.tools.push_back(
            {tool.name, shortened(tool.description().left(1000).simplified(), 200), tool.claimsReadOnly()});

    const auto isTooLarge = [&] { return toBytes(encode(info)).size() > maxBytes; };
    if (isTooLarge()) {
        for (ToolOutline& tool : info.tools)
            tool.description.clear();
    }
    while (isTooLarge() && !(info.log.isEmpty() && info.tools.empty())) {
        info.log = info.log.right(info.log.size() / 2);
        info.tools.resize(info.log.size() > kibibyte ? info.tools.size() : info.tools.size() / 2);
    }
    return info;
}

} // namespace belay::foreign
