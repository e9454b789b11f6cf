#include "app/agents/providers/tool_choice.h"

#include "app/agents/providers/dialect.h"
#include "app/agents/providers/wire_tool.h"
#include "models/base/enum_names.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr qsizetype mostChatTools = 128;

QString listOfTools(const QStringList& names)
{
    constexpr qsizetype mostNamed = 40;
    const QString more = names.size() > mostNamed ? QString(" and %1 more").arg(names.size() - mostNamed) : QString();
    return revealInvisible(names.mid(0, mostNamed).join(", ")) + more;
}

/// Services name the tool, or give its place in the list.
const ToolSpec* toolBlamedIn(const QString& complaint, const QList<ToolSpec>& sent)
{
    static const QRegularExpression quotedName(R"(['"`]([\w-]+)['"`])");
    static const QRegularExpression place(R"((?:tools\[0\]\.function_declarations\[|tools[.\[])(\d+))");
    if (const QRegularExpressionMatch match = place.match(complaint); match.hasMatch())
        return match.captured(1).toLongLong() < sent.size() ? &sent[match.captured(1).toLongLong()] : nullptr;
    for (const QRegularExpressionMatch& match : quotedName.globalMatch(complaint)) {
        for (const ToolSpec& tool : sent) {
            if (isForeign(tool) && wireName(tool.name) == match.captured(1))
                return &tool;
        }
    }
    return nullptr;
}

} // namespace

ToolChoice::ToolChoice(ModelApi api, const Json& noted)
    : m_api(api), m_plainness(enumNamed<Plainness>(stringIn(member(noted, "plain"))).value_or(Plainness::None))
{
    for (const Json& name : elementsIn(member(noted, "refused")))
        m_refused << stringIn(name);
}

void ToolChoice::applyTo(ModelRequest& request) const
{
    request.compromises.plainness = m_plainness;
    QList<ToolSpec>& tools = request.tools;
    if (!m_refused.isEmpty())
        tools.removeIf([this](const ToolSpec& tool) { return m_refused.contains(tool.name); });
    for (qsizetype at = tools.size() - 1; m_api == ModelApi::OpenAiChat && tools.size() > mostChatTools && at >= 0;
         --at) {
        if (isForeign(tools.at(at)))
            tools.removeAt(at);
    }
}

QString ToolChoice::concede(const Failure& failure, ModelRequest request)
{
    applyTo(request);
    if (request.tools.isEmpty())
        return {};
    const ToolSpec* blamed = toolBlamedIn(failure.detail, request.tools);
    if (blamed && isForeign(*blamed)) {
        if (m_plainness == Plainness::None) {
            m_plainness = Plainness::Foreign;
            return QString("That is %1. Trying again with simpler schemas for the tool servers' tools.")
                .arg(listOfTools({blamed->name}));
        }
        m_refused << blamed->name;
        return QString("Trying again without %1.").arg(listOfTools({blamed->name}));
    }
    if (m_plainness != Plainness::Flat) {
        m_plainness = m_plainness == Plainness::All ? Plainness::Flat : Plainness::All;
        return m_plainness == Plainness::All ? "Trying again with simpler schemas for the tools."
                                             : "Trying again with the tools' lists as text.";
    }
    const qsizetype refusedBefore = m_refused.size();
    for (const ToolSpec& tool : std::as_const(request.tools)) {
        if (!blamed && isForeign(tool))
            m_refused << tool.name;
    }
    if (m_refused.size() == refusedBefore)
        return {};
    // Belay's own tools may never have been the cause.
    m_plainness = Plainness::None;
    return "Trying again without the tool servers' tools.";
}

QString ToolChoice::report(const ModelRequest& request) const
{
    ModelRequest sent{.tools = request.tools};
    applyTo(sent);
    const QStringList sentNames = namesOf(sent.tools);
    QStringList repaired;
    QStringList refused;
    QStringList surplus;
    for (const ToolSpec& tool : request.tools) {
        if (m_refused.contains(tool.name))
            refused << tool.name;
        else if (sentNames.size() < request.tools.size() && !sentNames.contains(tool.name))
            surplus << tool.name;
        else if (isForeign(tool) && WireTool(tool, Plainness::None).wasRepaired())
            repaired << tool.name;
    }
    QStringList sentences;
    if (!repaired.isEmpty())
        sentences << "Model services refuse these tools' schemas, so Belay repairs them: " + listOfTools(repaired)
                + '.';
    if (!refused.isEmpty())
        sentences << "The provider refuses these tools, so they are left out: " + listOfTools(refused) + '.';
    if (!surplus.isEmpty()) {
        sentences << QString("Chat Completions takes at most %1 tools, so these are left out: %2. To choose, name "
                             "the tools in the agent's file.")
                         .arg(QString::number(mostChatTools), listOfTools(surplus));
    }
    return sentences.join(' ');
}

Json ToolChoice::state() const
{
    return m_plainness == Plainness::None && m_refused.isEmpty()
        ? Json()
        : Json{{"plain", nameOf(m_plainness)}, {"refused", m_refused}};
}

} // namespace belay
