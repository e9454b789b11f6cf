#include "app/programs/cli/invocation.h"
#include "models/client/tower_watch.h"
#include "models/presentation/tower_rows.h"
#include "models/presentation/tower_text.h"

namespace belay {
namespace {

Style styleOfState(WorkState state)
{
    constexpr std::array styles{Style::Accent, Style::Attention, Style::Special, Style::Muted,
                                Style::Strong, Style::Success,   Style::Danger};
    return styles.at(static_cast<std::size_t>(state));
}

/// The state comes first, so that no name can pass for one or push it off the screen.
void addTowerRows(Lines& lines, const std::vector<TowerRow>& rows, int frame, int level = 0)
{
    for (const TowerRow& row : rows) {
        const QString state = glyphOf(row.state, frame) + ' ' + stateWord(row);
        const QString note = noteOf(row);
        lines.push_back(Line(state.leftJustified(14), styleOfState(row.state)) + blanks(2 * level)
                        + Line(markOf(row.role) + ' ', Style::Muted) + row.name
                        + Line(note.isEmpty() ? note : "  " + note, Style::Muted));
        addTowerRows(lines, row.children, frame, level + 1);
    }
}

Lines towerLines(const Invocation& invocation, const Tower& tower, int frame = 0)
{
    Lines lines{Line(tower.name + " tower  ", Style::Strong)
                    + Line(glyphOf(tower.state, frame) + ' ' + nameOf(tower.state), styleOfState(tower.state)),
                Line(towerPurpose, Style::Muted)};
    if (tower.hasLink)
        lines.emplace_back("Read-only link: " + invocation.commandLine("tower --link"), Style::Muted);
    lines.emplace_back();
    if (tower.work.empty())
        lines.emplace_back(emptyTowerText, Style::Muted);
    addTowerRows(lines, tower.work, frame);
    if (!tower.others.empty())
        lines.insert(lines.end(), {Line(), Line("Other towers", Style::Strong)});
    addTowerRows(lines, tower.others, frame);
    return lines;
}

void printTower(Invocation& invocation, const Tower& tower)
{
    Lines lines = towerLines(invocation, tower);
    if (const int columns = invocation.console().width(); columns > 0) {
        for (Line& line : lines)
            line = line.clipped(columns);
    }
    invocation.console().separate();
    invocation.console().printLines(lines);
}

/// Redraws a terminal. Anything else gets the whole tower again after each change.
class LiveTower : public QObject
{
public:
    explicit LiveTower(Invocation& invocation)
        : QObject(&invocation), m_invocation(invocation), m_watch(invocation.connection(), this)
    {
        m_spinner.setInterval(std::chrono::seconds(1));
        connect(&m_spinner, &QTimer::timeout, this, [this] {
            ++m_frame;
            draw();
        });
        connect(&m_watch, &TowerWatch::changed, this, &LiveTower::take);
    }

private:
    void take()
    {
        const std::optional<Error>& failure = m_watch.failure();
        if (!failure)
            return draw();
        m_spinner.stop();
        // The invocation itself waits a while for a lost connection.
        if (failure->code != ErrorCode::Disconnected)
            m_invocation.fail(*failure);
    }

    void draw()
    {
        const Tower& tower = *m_watch.tower();
        Console& console = m_invocation.console();
        console.setProgress({});
        if (m_invocation.wantsJson())
            return console.printData(toBytes(encode(tower)) + '\n');
        if (!console.canRedraw())
            return printTower(m_invocation, tower);
        console.redraw(towerLines(m_invocation, tower, m_frame));
        if (!anyRunning(tower))
            m_spinner.stop();
        else if (!m_spinner.isActive())
            m_spinner.start();
    }

    Invocation& m_invocation;
    TowerWatch m_watch;
    QTimer m_spinner;
    int m_frame = 0;
};

void runTower(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    if (arguments.has("watch") && arguments.has("link"))
        return invocation.failUsage("Give --watch or --link, not both.");
    if (!invocation.openConnection())
        return;
    if (arguments.has("watch")) {
        invocation.onInterrupt([&invocation] { invocation.end(ExitStatus::Done); });
        new LiveTower(invocation);
    } else if (arguments.has("link")) {
        invocation.query(GetReadOnlyLink{}, [&invocation](const TowerLink& reply) {
            invocation.console().print(reply.link);
            invocation.finish(encode(reply));
        });
    } else {
        invocation.query(GetTower{}, [&invocation](const Tower& tower) {
            printTower(invocation, tower);
            invocation.finish(encode(tower));
        });
    }
}

} // namespace

Verbs towerVerbs()
{
    return {{.name = "tower",
             .summary = "Show who is working and who needs a person",
             .options = {{"watch", {}, "Keep it up to date until Ctrl+C; with --json, a line for each change"},
                         {"link", {}, "Print a read-only link that opens it in a browser"}},
             .run = runTower,
             .details = "It lists this workspace's sessions with their agents and subagents, then the other towers "
                        "of belay.json and a running Herdr. It changes nothing and wakes no agent."}};
}

} // namespace belay
