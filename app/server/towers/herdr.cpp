#include "app/server/towers/herdr.h"

#include "app/server/towers/herdr_rows.h"
#include "models/presentation/tower_rows.h"

#include <QFileInfo>
#include <QFileSystemWatcher>

namespace belay {
namespace {

/// A child workspace's question counts, though its parent only shows as directing.
WorkState mostUrgentAtAnyDepth(const std::vector<TowerRow>& rows)
{
    WorkState state = mostUrgent(rows);
    for (const TowerRow& row : rows) {
        if (!row.children.empty())
            state = moreUrgent(state, mostUrgentAtAnyDepth(row.children));
    }
    return state;
}

} // namespace

QString herdrSocketPath(const QProcessEnvironment& environment)
{
    const auto below = [&environment](const char* variable, const char* rest) {
        const QString start = environment.value(variable);
        // QLocalSocket would look for a relative path in the temporary folder.
        return start.isEmpty() ? QString() : QFileInfo(start + rest).absoluteFilePath();
    };
    for (const QString& path : {below("HERDR_SOCKET_PATH", ""), below("XDG_CONFIG_HOME", "/herdr/herdr.sock")}) {
        if (!path.isEmpty())
            return path;
    }
    return below("HOME", "/.config/herdr/herdr.sock");
}

Herdr::Herdr(QString path, QObject* parent)
    : TowerPeer({.id = "herdr", .role = RowRole::Herdr, .name = "Herdr"}, parent), m_path(std::move(path))
{ }

void Herdr::follow()
{
    const QFileInfo socket(m_path);
    if (std::exchange(m_following, true) || m_path.isEmpty() || !QFileInfo::exists(socket.path()))
        return;
    // A Herdr that starts makes its socket anew.
    connect(new QFileSystemWatcher({socket.path()}, this), &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_subscription)
            requestReading();
    });
}

void Herdr::read()
{
    if (!QFileInfo::exists(m_path)) {
        unsubscribe();
        showNothing();
        return finishReading();
    }
    m_snapshot = HerdrRequest::snapshot(m_path, this);
    connect(m_snapshot, &HerdrRequest::received, this, &Herdr::takeSnapshot);
    connect(m_snapshot, &HerdrRequest::ended, this, &Herdr::fail);
}

void Herdr::runOutOfTime()
{
    fail("no answer within 3 s");
}

void Herdr::takeSnapshot(const Json& reply)
{
    const Json& snapshot = member(member(reply, "result"), "snapshot");
    if (!member(snapshot, "workspaces").is_array())
        return fail("it gave no snapshot");
    m_snapshot->discard();
    if (m_following)
        subscribe(herdrPanes(snapshot));
    std::vector<TowerRow> workspaces = herdrRows(snapshot);
    const WorkState state = mostUrgentAtAnyDepth(workspaces);
    show(state, std::move(workspaces));
    finishReading();
}

void Herdr::fail(const QString& reason)
{
    m_snapshot->discard();
    unsubscribe();
    showUnreachable(reason);
    finishReading();
}

/// A bare change of status is only sent to a subscription that names the pane, so other panes take a new one.
void Herdr::subscribe(const QStringList& panes)
{
    if (m_subscription && panes == m_panes)
        return;
    unsubscribe();
    const bool isRetry = !std::exchange(m_accepted, false) && m_panes == panes;
    m_panes = panes;
    m_subscription = HerdrRequest::subscription(m_path, panes, this);
    // Old events are replayed, so none is believed: each is only a reason to read again. So is the acceptance, for
    // what happened between it and the snapshot.
    connect(m_subscription, &HerdrRequest::received, this, [this, isRetry](const Json& message) {
        m_accepted = member(message, "error").is_null();
        if (!m_accepted)
            unsubscribe();
        // A pane may have closed since the snapshot. A second refusal waits for the regular reading.
        if (m_accepted || !isRetry)
            requestReading();
    });
    connect(m_subscription, &HerdrRequest::ended, this, [this] {
        m_subscription = nullptr;
        if (m_accepted)
            requestReading();
    });
}

void Herdr::unsubscribe()
{
    if (m_subscription)
        std::exchange(m_subscription, nullptr)->discard();
}

} // namespace belay
