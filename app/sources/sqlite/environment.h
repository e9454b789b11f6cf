#pragma once

#include "models/base/timestamp.h"

#include <QByteArray>

#define SQLITE_ENABLE_PREUPDATE_HOOK
#include <sqlite3.h>

namespace belay::sqlite {

/// The clock and the random source of one connection, which note whether its SQL has used them. SQLite takes the time
/// from its file system, so this is a copy of the usual one with another clock.
class Environment : private sqlite3_vfs
{
public:
    Environment();
    ~Environment() = default;
    Q_DISABLE_COPY_MOVE(Environment)

    /// As sqlite3_open_v2. The connection must be closed before this ends.
    int open(const char* file, sqlite3** handle, int flags);

    /// Forgets what was used, and sets the clock ahead.
    void restart(Milliseconds lead);

    [[nodiscard]] Timestamp now() const { return currentTime() + m_lead; }
    [[nodiscard]] bool wasClockRead() const { return m_wasClockRead; }
    [[nodiscard]] bool wasRandomDrawn() const { return m_wasRandomDrawn; }

private:
    static void drawNumber(sqlite3_context* call, int count, sqlite3_value** arguments);
    static void drawBytes(sqlite3_context* call, int count, sqlite3_value** arguments);

    QByteArray m_name;
    Milliseconds m_lead{};
    bool m_wasClockRead = false;
    bool m_wasRandomDrawn = false;
};

} // namespace belay::sqlite
