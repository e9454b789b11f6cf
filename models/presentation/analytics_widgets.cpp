#include "models/presentation/analytics_widgets.h"

#include "models/base/codec.h"

#include <cmath>

namespace belay {
namespace {

/// To one decimal place; null if there is nothing to divide by.
Json quotient(qint64 dividend, qint64 divisor)
{
    return divisor == 0 ? Json()
                        : Json(std::round(10 * static_cast<double>(dividend) / static_cast<double>(divisor)) / 10);
}

/// Tokens that no provider counted are unknown, not zero.
Json tokensIn(const Usage& usage, qint64 tokens)
{
    return usage.modelCalls > 0 && usage.uncountedCalls == usage.modelCalls ? Json() : Json(tokens);
}

} // namespace

LiveDashboard AnalyticsWidgets::of(const Analytics& analytics, bool ofOneSession)
{
    AnalyticsWidgets widgets(analytics);
    if (ofOneSession) {
        widgets.m_live.dashboard.title = tr("Analytics: %1").arg(analytics.title);
    } else {
        widgets.m_live.dashboard.title = tr("Workspace analytics");
        widgets.addStat(tr("Sessions"), analytics.sessions);
        widgets.addStat(tr("Completion rate"), quotient(100 * analytics.completedSessions, analytics.endedSessions),
                        "%");
    }
    widgets.addStat(tr("Turns"), analytics.turns);
    widgets.addSpending();
    widgets.addDecisions();
    widgets.addTimeline(ofOneSession);
    widgets.addSpeeches();
    widgets.addTools();
    widgets.addModels();
    return std::move(widgets.m_live);
}

void AnalyticsWidgets::add(WidgetSpec widget, WidgetData data)
{
    m_live.dashboard.widgets.push_back(std::move(widget));
    m_live.data.emplace_back(std::move(data));
}

void AnalyticsWidgets::addStat(const QString& title, const Json& value, const QString& unit)
{
    add({.type = WidgetType::Stat, .title = title, .unit = unit},
        {{title}, std::vector<Json>(1, Json::array({value}))});
}

void AnalyticsWidgets::addBars(const QString& title, WidgetData data)
{
    WidgetSpec widget{.type = WidgetType::Chart,
                      .title = title,
                      .kind = ChartKind::Bar,
                      .x = data.columns[0],
                      .y = data.columns.mid(1)};
    add(std::move(widget), std::move(data));
}

void AnalyticsWidgets::addSpending()
{
    const Usage& usage = m_analytics.usage;
    const bool isPartial = usage.uncountedCalls > 0 && usage.uncountedCalls < usage.modelCalls;
    addStat(tr("Tokens"), tokensIn(usage, usage.inputTokens + usage.outputTokens),
            isPartial ? tr("or more") : QString());
    addStat(tr("Cost"), encode(usage.cost));
}

void AnalyticsWidgets::addDecisions()
{
    using namespace std::chrono_literals;
    addStat(tr("Approved"), m_analytics.approved);
    addStat(tr("Rejected"), m_analytics.rejected);
    const Milliseconds wait = m_analytics.timeToApproval.value_or(0ms);
    const Milliseconds unit = wait < 2min ? Milliseconds(1s) : wait < 2h ? Milliseconds(1min) : Milliseconds(1h);
    addStat(tr("Time to approval"), m_analytics.timeToApproval ? quotient(wait.count(), unit.count()) : Json(),
            tr("%1, median")
                .arg(unit == 1s         ? tr("s")
                         : unit == 1min ? tr("min")
                                        : tr("h")));
}

void AnalyticsWidgets::addTimeline(bool byTurn)
{
    const QString period = byTurn ? tr("Turn") : tr("Day");
    WidgetData turns{{period, tr("Turns")}};
    WidgetData tokens{{period, tr("Input"), tr("Output")}};
    for (const auto& [name, usage] : m_analytics.timeline) {
        turns.rows.push_back(Json::array({name, usage.modelCalls}));
        tokens.rows.push_back(
            Json::array({name, tokensIn(usage, usage.inputTokens), tokensIn(usage, usage.outputTokens)}));
    }
    if (!byTurn)
        addBars(tr("Turns per active day (UTC)"), std::move(turns));
    if (m_analytics.usage.inputTokens + m_analytics.usage.outputTokens > 0)
        addBars(byTurn ? tr("Tokens per turn") : tr("Tokens per active day (UTC)"), std::move(tokens));
}

void AnalyticsWidgets::addSpeeches()
{
    WidgetData agents{{tr("Agent"), tr("Messages")}};
    for (const SpeechCount& count : m_analytics.agents)
        agents.rows.push_back(Json::array({count.agent, count.messages}));
    addBars(tr("Messages per agent"), std::move(agents));

    WidgetData successions{{tr("Speaker"), tr("Followed by"), tr("Times")}};
    for (const SpeechCount& count : m_analytics.successions)
        successions.rows.push_back(Json::array({count.after, count.agent, count.messages}));
    if (!successions.rows.empty())
        add({.title = tr("Who followed whom")}, std::move(successions));
}

void AnalyticsWidgets::addTools()
{
    WidgetData tools{{tr("Tool"), tr("Calls"), tr("Success, %"), tr("Mean time, ms")}};
    for (const ToolRecord& tool : m_analytics.tools) {
        tools.rows.push_back(Json::array({tool.tool, tool.calls, quotient(100 * tool.successes, tool.calls),
                                          quotient(tool.time.count(), tool.calls)}));
    }
    add({.title = tr("Tool calls")}, std::move(tools));
}

void AnalyticsWidgets::addModels()
{
    WidgetData models{{tr("Model"), tr("Calls"), tr("Input"), tr("Output"), tr("Cost")}};
    for (const auto& [name, usage] : m_analytics.models) {
        models.rows.push_back(Json::array({name, usage.modelCalls, tokensIn(usage, usage.inputTokens),
                                           tokensIn(usage, usage.outputTokens), encode(usage.cost)}));
    }
    add({.title = tr("Tokens and cost by model")}, std::move(models));
}

} // namespace belay
