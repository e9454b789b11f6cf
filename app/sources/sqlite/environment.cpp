#include "app/sources/sqlite/environment.h"

#include <algorithm>
#include <limits>

namespace belay::sqlite {

Environment::Environment()
    : sqlite3_vfs(*sqlite3_vfs_find(nullptr)), m_name("belay-" + QByteArray::number(reinterpret_cast<quintptr>(this)))
{
    zName = m_name.constData();
    xCurrentTimeInt64 = [](sqlite3_vfs* base, sqlite3_int64* julianMilliseconds) {
        constexpr sqlite3_int64 startOf1970 = 210'866'760'000'000;
        auto* self = static_cast<Environment*>(base);
        self->m_wasClockRead = true;
        *julianMilliseconds = startOf1970 + self->now().time_since_epoch().count();
        return SQLITE_OK;
    };
}

int Environment::open(const char* file, sqlite3** handle, int flags)
{
    // The name is needed only to open the connection, which then keeps a pointer.
    sqlite3_vfs_register(this, 0);
    int status = sqlite3_open_v2(file, handle, flags, zName);
    sqlite3_vfs_unregister(this);

    constexpr int traits = SQLITE_UTF8 | SQLITE_INNOCUOUS;
    if (status == SQLITE_OK)
        status = sqlite3_create_function(*handle, "random", 0, traits, this, drawNumber, nullptr, nullptr);
    if (status == SQLITE_OK)
        status = sqlite3_create_function(*handle, "randomblob", 1, traits, this, drawBytes, nullptr, nullptr);
    return status;
}

void Environment::restart(Milliseconds lead)
{
    m_lead = lead;
    m_wasClockRead = false;
    m_wasRandomDrawn = false;
}

void Environment::drawNumber(sqlite3_context* call, int /*count*/, sqlite3_value** /*arguments*/)
{
    static_cast<Environment*>(sqlite3_user_data(call))->m_wasRandomDrawn = true;
    sqlite3_int64 number = 0;
    sqlite3_randomness(sizeof number, &number);
    // The least integer has no abs().
    sqlite3_result_int64(call, std::max(number, -std::numeric_limits<sqlite3_int64>::max()));
}

void Environment::drawBytes(sqlite3_context* call, int /*count*/, sqlite3_value** arguments)
{
    static_cast<Environment*>(sqlite3_user_data(call))->m_wasRandomDrawn = true;
    const sqlite3_int64 size = std::max<sqlite3_int64>(sqlite3_value_int64(arguments[0]), 1);
    if (size > sqlite3_limit(sqlite3_context_db_handle(call), SQLITE_LIMIT_LENGTH, -1)) {
        sqlite3_result_error_toobig(call);
    } else if (void* bytes = sqlite3_malloc64(size)) {
        sqlite3_randomness(static_cast<int>(size), bytes);
        sqlite3_result_blob64(call, bytes, size, sqlite3_free);
    } else {
        sqlite3_result_error_nomem(call);
    }
}

} // namespace belay::sqlite
