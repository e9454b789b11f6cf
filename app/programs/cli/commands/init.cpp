#include "app/programs/cli/invocation.h"
#include "app/sources/driver.h"
#include "app/tools/workspace/workspace.h"

#include <QDir>

namespace belay {
namespace {

void printFirstSteps(Invocation& invocation, const QString& folder, bool isDemo, const QStringList& hidden)
{
    QStringList steps{"belay check",
                      isDemo ? R"(belay ask "Which units are critically low on water?")"
                             : R"(belay ask "What is in this database?")",
                      "belay-desktop"};
    if (QDir(folder) != QDir::current())
        steps.prepend("cd " + shellWord(folder));

    Lines lines{Line("Made a workspace in " + QDir(folder).absolutePath() + '.', Style::Success)};
    if (!isDemo) {
        lines.emplace_back("Your database stays where it is, and nothing is written to it until you approve a change.");
        lines.emplace_back("The comments in belay.json show how to choose a model, declare actions and hide columns.");
    }
    if (!hidden.isEmpty())
        append(lines, paragraph(noteOnHidden(hidden), Style::Attention, {}, invocation.console().width()));
    const QString data = invocation.arguments().value("data");
    if (const Driver& driver = driverFor(data); !driver.passwordsIn(data).empty())
        lines.emplace_back("The password was not saved. " + driver.adviceOnPasswords(), Style::Attention);
    append(lines, {{}, "Next:"});
    append(lines, paragraph(steps.join('\n'), Style::Accent, "  "));
    invocation.console().printLines(lines);
}

void init(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const QString folder = arguments.operands.value(0, arguments.value("workspace"));
    const bool isDemo = arguments.has("demo");
    if (folder.isEmpty())
        return invocation.failUsage("DIR is missing.");
    if (arguments.has("workspace") && QDir(arguments.value("workspace")) != QDir(folder))
        return invocation.failUsage("DIR and -w name different folders.");
    if (isDemo == arguments.has("data"))
        return invocation.failUsage("Give either --demo or --data FILE.");
    if (isDemo && arguments.has("edits"))
        return invocation.failUsage("--edits goes with --data.");

    Result<QStringList> hidden = QStringList();
    if (!isDemo)
        hidden = initDataWorkspace(folder, arguments.value("data"), arguments.has("edits"));
    else if (const Result<> made = initDemoWorkspace(folder); !made)
        hidden = made.error();
    if (!hidden)
        return invocation.fail(hidden.error());
    printFirstSteps(invocation, folder, isDemo, *hidden);
    const QString workspace = QDir::cleanPath(QDir(folder).absolutePath());
    invocation.finish({{"workspace", workspace}, {"config", configPath(workspace)}, {"hidden", *hidden}});
}

} // namespace

Verbs initVerbs()
{
    return {{.name = "init",
             .operands = {"[DIR]"},
             .summary = "Make a workspace for your database, or with demo data",
             .options = {{"data", "FILE",
                          "Your SQLite file, or a postgresql:// or https:// URL; nothing is copied or changed"},
                         {"edits", {}, "Let agents propose their own INSERT, UPDATE and DELETE"},
                         {"demo", {}, "Use the demo data instead"}},
             .run = init,
             .attaches = false,
             .details = "The folder, DIR or that of -w, is made if it is missing. No file is ever overwritten."}};
}

} // namespace belay
