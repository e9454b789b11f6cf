#pragma once

#include "app/agents/registry/registry.h"
#include "app/config/config_file.h"
#include "app/engine/loop/adapters.h"
#include "app/tools/catalog/catalog.h"

#include <atomic>
#include <filesystem>
#include <mutex>

namespace belay {

/// One valid version of `belay.json`. A step keeps the version that it started with.
struct Toolkit
{
    Config config;
    Catalog catalog;
};

/// A workspace's configuration, which follows edits to its file.
class LiveConfiguration : public Configuration
{
public:
    LiveConfiguration(QString workspace, const QProcessEnvironment& environment);

    /// Any thread may call this. Null until a `refresh` has found a valid file.
    [[nodiscard]] std::shared_ptr<const Toolkit> toolkit() const;

    [[nodiscard]] const QString& workspace() const { return m_workspace; }
    [[nodiscard]] const QProcessEnvironment& environment() const { return m_environment; }
    [[nodiscard]] Registry& registry() const { return *m_registry; }
    /// Any thread may call this.
    void noteStandbys(bool hasStandbys) { m_hasStandbys = hasStandbys; }

    bool refresh() override;
    std::vector<AgentInfo> agents() override;
    Result<AgentInfo> describeAgent(const QString& name) override;
    std::function<void()> keepAgent(const QString& name) override { return m_registry->keep(name); }
    Result<> apply(const SaveAgent& command) override;
    Result<> apply(const DeleteAgent& command) override;
    Result<> apply(const SaveAutomation& command) override;
    Result<> apply(const DeleteAutomation& command) override;
    Result<> apply(const ChangeSettings& command, const Actor& actor) override;
    std::function<void()> keepSettings() override { return keepConfigFile(configPath(m_workspace)); }
    Result<> ignoreAlways(const QString& source, const QStringList& columns) override;
    [[nodiscard]] Budget budget() const override;
    [[nodiscard]] Retention retention() const override { return toolkit()->config.retention; }
    [[nodiscard]] const std::vector<Rule>& rules() const override { return toolkit()->config.rules; }
    [[nodiscard]] const AutomationPlans& automations() const override { return toolkit()->config.automations; }
    [[nodiscard]] Result<Rule> fitted(const Rule& rule) const override;
    [[nodiscard]] QString impliedSource(const QString& tool) const override;
    [[nodiscard]] std::optional<Proposal> outline(const Json& arguments) const override;
    [[nodiscard]] ToolCall speltOut(const ToolCall& call) const override;
    [[nodiscard]] std::optional<Price> priceOf(const QString& model) const override;
    [[nodiscard]] Result<AgentInfo> previewAgent(const QString& name, const QString& text) const override;
    [[nodiscard]] WorkspaceInfo describe() const override;
    [[nodiscard]] Limits limits() const override;
    [[nodiscard]] Result<AgentSetup> agent(const QString& name, const QString& requestedModel,
                                           std::optional<LlmMode> mode) const override;
    [[nodiscard]] QString definitionOf(const Action& action) const override;
    [[nodiscard]] std::optional<Error> problem() const override { return m_problem; }

private:
    [[nodiscard]] Result<Toolkit> load() const;

    QString m_workspace;
    std::filesystem::path m_file;
    QProcessEnvironment m_environment;
    std::unique_ptr<Registry> m_registry;
    std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>> m_timeAndSize;
    std::optional<Error> m_problem;
    std::atomic<bool> m_hasStandbys = false;
    mutable std::mutex m_mutex;
    std::shared_ptr<const Toolkit> m_toolkit;
};

} // namespace belay
