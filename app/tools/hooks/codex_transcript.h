#pragma once

#include "models/protocol/guest_commands.h"

#include <QByteArrayList>

namespace belay {

/// The current turn in Codex's own record of a session, which holds what its hooks' events leave out. Its format is
/// not promised, so whatever is not found in it is simply not known.
class CodexTranscript
{
public:
    explicit CodexTranscript(const QString& path);

    /// Whether the command gets a terminal, into which Codex can type with no hook, or the record fails to say.
    [[nodiscard]] bool mayGiveTerminal(const QString& callId) const;
    /// Empty unless the model chose one.
    [[nodiscard]] QString folderOf(const QString& callId) const;

    /// How the calls ended, the newest first. With an id, only that one.
    [[nodiscard]] std::vector<ReportCall> outcomes(const QString& callId = {}) const;
    /// What became of the calls that a finished turn's scripts made, and that have no outcome.
    [[nodiscard]] std::vector<ReportCall> leftovers() const;

private:
    /// The payloads of the lines that hold all of these, the newest first.
    [[nodiscard]] std::vector<Json> entriesWith(const QByteArrayList& marks, std::size_t most) const;
    [[nodiscard]] QStringList unfinishedScripts() const;
    [[nodiscard]] Json argumentsOf(const QString& callId) const;

    QByteArray m_turn;
};

} // namespace belay
