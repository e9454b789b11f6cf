#pragma once

#include "models/protocol/update.h"

#include <map>

namespace belay {

/// What each of a session's agents is writing, from the deltas, until its message takes over.
class Drafts
{
public:
    struct Draft
    {
        int turn = 0;     ///< 0 until its first words come.
        qint64 start = 0; ///< Past 0 when the stream was joined late.
        qint64 end = 0;
        QString text;   ///< The first `keptCharacters` or so.
        QString latest; ///< The last few words.
    };

    static constexpr qsizetype keptCharacters = 12'000;

    /// Null if the delta came too late to matter.
    const Draft* stream(const Delta& delta);
    void note(const Message& message);
    /// Forgets what was being written by those that have ended or failed.
    void keepLiving(const Session& session);

    /// Nothing unless the member has a model call under way. One that has yet to write is empty, and its turn is a
    /// guess.
    [[nodiscard]] std::optional<Draft> of(const Session& session, const Member& member) const;

private:
    struct Writer
    {
        int answeredTurn = 0;
        int promptedTurn = 0;
        Draft draft;
    };

    std::map<QString, Writer> m_writers;
};

} // namespace belay
