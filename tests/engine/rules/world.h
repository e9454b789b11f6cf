#pragma once

#include "app/engine/loop/adapters.h"

namespace belay::test {

/// A workspace with no files, in which every name is an agent.
class FixedConfiguration : public Configuration
{
public:
    [[nodiscard]] Limits limits() const override { return {}; }
    [[nodiscard]] QString definitionOf(const Action& /*action*/) const override { return "v1"; }
    [[nodiscard]] const std::vector<Rule>& rules() const override { return configuredRules; }
    [[nodiscard]] const AutomationPlans& automations() const override { return plans; }
    [[nodiscard]] Result<Rule> fitted(const Rule& rule) const override { return rule; }
    [[nodiscard]] QString impliedSource(const QString& /*tool*/) const override { return {}; }
    [[nodiscard]] std::optional<Proposal> outline(const Json& /*arguments*/) const override { return std::nullopt; }
    [[nodiscard]] Budget budget() const override { return {}; }
    [[nodiscard]] std::optional<Price> priceOf(const QString& /*model*/) const override { return std::nullopt; }
    [[nodiscard]] Result<AgentInfo> previewAgent(const QString& name, const QString& /*text*/) const override
    {
        return AgentInfo{name};
    }
    [[nodiscard]] std::optional<Error> problem() const override { return std::nullopt; }
    [[nodiscard]] Result<AgentSetup> agent(const QString& name, const QString& /*model*/,
                                           std::optional<LlmMode> /*mode*/) const override
    {
        return AgentSetup{name.isEmpty() ? "ops" : name,
                          "fake/model",
                          false,
                          {"run_sql", "propose_action", "spawn_agent", "call_tower", "withdraw_action", "get_action"}};
    }

    bool refresh() override { return false; }
    [[nodiscard]] WorkspaceInfo describe() const override { return {}; }
    std::vector<AgentInfo> agents() override { return {}; }
    Result<AgentInfo> describeAgent(const QString& name) override { return AgentInfo{name}; }
    std::function<void()> keepAgent(const QString& /*name*/) override
    {
        return [] {};
    }
    Result<> apply(const SaveAgent& /*command*/) override { return Done{}; }
    Result<> apply(const DeleteAgent& /*command*/) override { return Done{}; }
    Result<> apply(const SaveAutomation& /*command*/) override { return Done{}; }
    Result<> apply(const DeleteAutomation& /*command*/) override { return Done{}; }
    Result<> apply(const ChangeSettings& /*command*/, const Actor& /*actor*/) override { return Done{}; }
    std::function<void()> keepSettings() override
    {
        return [] {};
    }
    Result<> ignoreAlways(const QString& /*source*/, const QStringList& /*columns*/) override { return Done{}; }

    std::vector<Rule> configuredRules;
    AutomationPlans plans;
};

/// The rules with nothing around them: inputs go in, and their changes pile up.
class World : public FixedConfiguration
{
public:
    using FixedConfiguration::apply;
    Result<Subject> apply(const Input& input);
    Result<Subject> command(Command command, Role role = Role::Admin);

    /// Sets a row's quantity from 10 to `quantity`.
    static Proposal proposal(int quantity = 5);
    ActionId proposed();

    [[nodiscard]] const State& state() const { return log.records; }
    [[nodiscard]] const Action& action(const ActionId& id) const { return state().find(id)->action; }

    Change log;
    Timestamp now{std::chrono::hours(480'000)};

private:
    qint64 m_counter = 0;
};

} // namespace belay::test
