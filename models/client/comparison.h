#pragma once

#include "models/client/connection.h"

namespace belay {

/// One prompt for two models. Each gets an ordinary session.
struct CompareModels
{
    static constexpr auto permission = StartSession::permission;

    QString prompt;
    QStringList models;
    QString agent; ///< Empty for the default one.

    static void fields(auto& self, auto field)
    {
        field("prompt", self.prompt);
        field("models", self.models);
        field("agent", self.agent);
    }
};

struct ComparedRun
{
    QString model;
    QString answer;
    Milliseconds duration{0}; ///< Until it ended, or needed a person.
    std::optional<double> cost;
    Session session;

    static void fields(auto& self, auto field)
    {
        field("model", self.model);
        field("answer", self.answer);
        field("duration_ms", self.duration);
        field("cost", self.cost);
        field("session", self.session);
    }
};

struct ComparedRuns
{
    std::vector<ComparedRun> runs; ///< In the order of the models.

    static void fields(auto& self, auto field) { field("runs", self.runs); }
};

/// Runs both sessions at once, and calls `done` when each has ended or needs a person. If either cannot start, the
/// other is stopped. `started` is told of each session as it begins.
void compareModels(Connection& connection, const CommandId& id, const CompareModels& request, QObject* context,
                   const Callback<ComparedRuns>& done, const std::function<void(const SessionId&)>& started = {});

} // namespace belay
