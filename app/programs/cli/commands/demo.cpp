#include "app/programs/cli/dialogue/conversation.h"
#include "app/programs/cli/text/dashboard_text.h"
#include "app/tools/workspace/workspace.h"

#include <QTemporaryDir>

namespace belay {
namespace {

const std::array demoPrompts{"Which units are critically low on water?", "Send 500 water from DEP-1 to UNIT-1",
                             "Build me a dashboard for the depots"};

class Demo : public QObject
{
public:
    explicit Demo(Invocation& invocation) : QObject(&invocation), m_invocation(invocation) { }

    void start()
    {
        if (!open())
            return;
        console().print(Line("Belay demo", Style::Strong) + ": an agent reads the data and proposes; you decide.");
        askNext();
    }

private:
    Console& console() { return m_invocation.console(); }

    bool open()
    {
        if (m_invocation.arguments().has("workspace"))
            return m_invocation.openConnection();
        m_folder = std::make_shared<QTemporaryDir>(QDir::temp().filePath("belay-demo-XXXXXX"));
        const Result<> made = m_folder->isValid()
            ? initDemoWorkspace(m_folder->path())
            : Error{ErrorCode::Storage, "Cannot make a temporary folder: " + m_folder->errorString() + '.'};
        if (!made) {
            m_invocation.fail(made.error());
            return false;
        }
        if (!m_invocation.openTemporaryWorkspace(m_folder))
            return false;
        // Every way to end early names the workspace in a command to go on with.
        m_folder->setAutoRemove(false);
        return true;
    }

    void askNext()
    {
        const QString prompt = demoPrompts.at(m_sessions.size());
        console().separate();
        console().print(Line("> " + prompt, Style::Strong));
        const Decisions decisions = m_invocation.arguments().has("approve") ? Decisions::Approve : Decisions::Ask;
        m_invocation.send(StartSession{.prompt = prompt, .llm = LlmMode::Mock},
                          [this, decisions](const Session& started) {
                              Conversation::follow(m_invocation, started.id, {}, decisions,
                                                   [this](const Session& session) { rested(session); });
                          });
    }

    void rested(const Session& session)
    {
        if (const QString trouble = sessionTrouble(m_invocation, session); !trouble.isEmpty())
            return m_invocation.fail({ErrorCode::Conflict, trouble});
        m_sessions.push_back(session);
        if (m_sessions.size() < demoPrompts.size())
            return askNext();
        m_invocation.query(ListDashboards{.limit = 1}, [this](const Page<Dashboard>& newest) {
            if (newest.items.empty() || newest.items.front().sessionId != m_sessions.back().id)
                return close();
            readLiveDashboard(m_invocation.connection(), {newest.items.front().id}, this,
                              m_invocation.then<LiveDashboard>([this](const LiveDashboard& live) {
                                  printDashboard(console(), live);
                                  close();
                              }));
        });
    }

    void close()
    {
        const auto waits = [](const Session& session) { return !session.pendingActions.empty(); };
        const bool isKept = !m_folder || std::ranges::any_of(m_sessions, waits);
        if (m_folder)
            m_folder->setAutoRemove(!isKept);
        console().separate();
        if (isKept)
            console().print("The audit so far:   " + Line(m_invocation.commandLine("audit list"), Style::Accent));
        else
            console().print("To keep exploring:  " + Line("belay init demo --demo", Style::Accent));
        console().print("On your own data:   " + Line("belay init DIR --data FILE", Style::Accent));
        const std::optional<QString> workspace = m_invocation.workspace();
        m_invocation.finish(
            {{"workspace", encode(isKept ? workspace : std::nullopt)}, {"sessions", encode(m_sessions)}});
    }

    Invocation& m_invocation;
    std::shared_ptr<QTemporaryDir> m_folder;
    std::vector<Session> m_sessions;
};

} // namespace

Verbs demoVerbs()
{
    return {{.name = "demo",
             .summary = "Watch a question, a change and a dashboard on demo data, offline",
             .options = {{"approve", {}, "Approve the demo's transfer without asking"}},
             .run = [](Invocation& invocation) { (new Demo(invocation))->start(); },
             .attaches = false,
             .details = "It needs no key and no network. Unless -w names a demo workspace it makes a temporary one, "
                        "which is kept only while something is left to do in it."}};
}

} // namespace belay
