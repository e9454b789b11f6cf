#pragma once

#include "app/agents/providers/model_client.h"
#include "app/agents/steps/foreign_tools.h"
#include "app/agents/steps/live_configuration.h"

#include <QThreadPool>

namespace belay {

/// Tries a model with the very tools that agents would send it, without an engine. It starts the tool servers that
/// they have, and ends them when it goes.
class ModelProbe : public QObject
{
public:
    ModelProbe(const QString& workspace, const QProcessEnvironment& environment, QObject* parent);
    ~ModelProbe() override;

    struct Outcome
    {
        qsizetype tools = 0;
        QString warning; ///< What had to be repaired or left out.
    };

    /// One at a time. `done` is called later, on this thread. An empty name among `agents` is the default one.
    void ask(const ProviderConfig& provider, const QString& model, const QStringList& agents,
             const Callback<Outcome>& done);

private:
    void send(const ProviderConfig& provider, const QString& model, const QList<ToolSpec>& tools,
              const Callback<Outcome>& done);

    LiveConfiguration m_configuration;
    ForeignTools m_foreign;
    ModelClient m_client;
    std::unique_ptr<ModelCall> m_call;
    QThreadPool m_sourceThread;
};

} // namespace belay
