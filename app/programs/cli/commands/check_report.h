#pragma once

#include "app/programs/cli/invocation.h"

namespace belay {

/// What `belay check` has found. Each finding is printed as it comes.
class CheckReport
{
public:
    CheckReport(Invocation& invocation, QString workspace) : m_invocation(invocation), m_workspace(std::move(workspace))
    { }

    void pass(const QString& kind, const QString& name, const QString& message);
    /// It is worth mending, but does not fail the check.
    void advise(const QString& name, const QString& message);
    void fail(const QString& kind, const QString& name, const QString& message, ExitStatus status);
    /// Sums them up, and ends the command.
    void conclude();

private:
    struct Finding
    {
        QString kind;
        QString name;
        bool ok = false;
        QString message;
        bool warning = false;

        static void fields(auto& self, auto field)
        {
            field("kind", self.kind);
            field("name", self.name);
            field("ok", self.ok);
            field("message", self.message);
            field("warning", self.warning);
        }
    };

    void add(const Finding& finding);

    Invocation& m_invocation;
    QString m_workspace;
    std::vector<Finding> m_findings;
    ExitStatus m_status = ExitStatus::Done;
};

} // namespace belay
