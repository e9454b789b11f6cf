#pragma once

#include "models/base/page.h"
#include "models/base/result.h"
#include "models/protocol/answerer.h"
#include "models/records/actor.h"
#include "models/records/session.h"

namespace belay {

constexpr const char* listName(const Automation* /*tag*/)
{
    return "automations";
}

/// By name. Their past runs are the sessions of the channel `automationActor(name)`.
struct ListAutomations
{
    static constexpr auto name = "list_automations";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<Automation>;

    Cursor after;

    static void fields(auto& self, auto field) { field("after", self.after); }
};

/// Starts a run now. A hook's run waits behind one that is under way, and any other is then refused.
struct RunAutomation
{
    static constexpr auto name = "run_automation";
    static constexpr auto permission = Permission::RunAutomations;
    using Reply = Session;

    QString automation;
    QString body; ///< Any JSON or text. Models get it as data from outside.

    static void fields(auto& self, auto field)
    {
        field("name", self.automation);
        field("body", self.body);
    }
};

/// A run that is under way goes on.
struct PauseAutomation
{
    static constexpr auto name = "pause_automation";
    static constexpr auto permission = Permission::Operate;
    using Reply = Automation;

    QString automation;

    static void fields(auto& self, auto field) { field("name", self.automation); }
};

struct ResumeAutomation
{
    static constexpr auto name = "resume_automation";
    static constexpr auto permission = Permission::Operate;
    using Reply = Automation;

    QString automation;

    static void fields(auto& self, auto field) { field("name", self.automation); }
};

/// Writes it to `belay.json`, in the place of any with that name.
struct SaveAutomation
{
    static constexpr auto name = "save_automation";
    static constexpr auto permission = Permission::Administer;
    using Reply = Done;

    QString automation;
    Json definition = Json::object();

    static void fields(auto& self, auto field)
    {
        field("name", self.automation);
        field("definition", self.definition);
    }
};

/// Its past runs stay.
struct DeleteAutomation
{
    static constexpr auto name = "delete_automation";
    static constexpr auto permission = Permission::Administer;
    using Reply = Done;

    QString automation;

    static void fields(auto& self, auto field) { field("name", self.automation); }
};

/// Takes a run's report out of the inbox.
struct DismissReport
{
    static constexpr auto name = "dismiss_report";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

} // namespace belay
