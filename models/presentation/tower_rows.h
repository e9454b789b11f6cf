#pragma once

/// Builds the tower's rows from records. Nothing here reads a clock or waits.

#include "models/records/action.h"
#include "models/records/session.h"
#include "models/records/tower.h"

namespace belay {

/// How long finished work stays in the tower.
constexpr Milliseconds finishedSessionStay = std::chrono::minutes(10);
constexpr Milliseconds finishedSubagentStay = std::chrono::minutes(1);

constexpr std::size_t maxProposalRows = 20;
/// Of sessions and their agents together. The most urgent sessions are shown, and always at least one.
constexpr std::size_t maxSessionRows = 400;
/// Deeper subagents are listed at this level, which keeps the reply within the limit on JSON's depth.
constexpr int maxSubagentLevels = 20;

/// In the order waiting, failed, running, directing, paused, idle, done.
WorkState moreUrgent(WorkState left, WorkState right);
/// Of these rows themselves, less the unreachable. `Idle` if there are none.
WorkState mostUrgent(const std::vector<TowerRow>& rows);

TowerRow sessionRow(const Session& session, Timestamp now);

/// The actions that need a person and that no waiting session stands for, then the sessions in the order given.
/// `isPart` says that there are more sessions than these.
std::vector<TowerRow> workRows(const std::vector<Session>& sessions, const std::vector<Action>& actions, Timestamp now,
                               bool isPart = false);

Tower buildTower(const QString& name, std::vector<TowerRow> work, std::vector<TowerRow> others);

/// Whether any row, at any depth, has a spinner.
bool anyRunning(const Tower& tower);

} // namespace belay
