#pragma once

#include "app/engine/adapters.h"
#include "app/workspace/config.h"

#include <QDateTime>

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
    LiveConfiguration(QString workspace, QProcessEnvironment environment);

    /// Any thread may call this. Null until a `refresh` has found a valid file.
    [[nodiscard]] std::shared_ptr<const Toolkit> toolkit() const;

    bool refresh() override;
    [[nodiscard]] WorkspaceInfo describe() const override;
    [[nodiscard]] Limits limits() const override;
    [[nodiscard]] Result<AgentSetup> agent(const QString& name, const QString& requestedModel,
                                           std::optional<LlmMode> mode) const override;
    [[nodiscard]] QString definitionOf(const Action& action) const override;
    [[nodiscard]] std::optional<Error> problem() const override { return m_problem; }

private:
    [[nodiscard]] Result<Toolkit> load() const;

    QString m_workspace;
    QProcessEnvironment m_environment;
    std::optional<std::pair<QDateTime, qint64>> m_timeAndSize;
    std::optional<Error> m_problem;
    mutable std::mutex m_mutex;
    std::shared_ptr<const Toolkit> m_toolkit;
};

} // namespace belay
