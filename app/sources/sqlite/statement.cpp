#include "app/sources/sqlite/database.h"
#include "models/base/cell.h"

#include <cmath>
#include <limits>

namespace belay::sqlite {

Json cellOf(sqlite3_value* value)
{
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return sqlite3_value_int64(value);
    case SQLITE_FLOAT: {
        const double real = sqlite3_value_double(value);
        return std::isinf(real) ? Json{{"real", real > 0 ? "Inf" : "-Inf"}} : Json(real);
    }
    case SQLITE_TEXT: {
        const auto* start = reinterpret_cast<const char*>(sqlite3_value_text(value));
        const QByteArrayView text(start, sqlite3_value_bytes(value));
        if (text.isValidUtf8())
            return std::string(text.begin(), text.end());
        return {{"text_bytes", text.toByteArray().toHex().toStdString()}};
    }
    case SQLITE_BLOB: {
        const auto* start = static_cast<const char*>(sqlite3_value_blob(value));
        return blobCell({start, sqlite3_value_bytes(value)});
    }
    default:
        return nullptr;
    }
}

qsizetype bytesOf(sqlite3_value* value)
{
    constexpr qsizetype overhead = 8;
    switch (sqlite3_value_type(value)) {
    case SQLITE_TEXT:
        return overhead + sqlite3_value_bytes(value);
    case SQLITE_BLOB:
        return overhead + qsizetype{2} * sqlite3_value_bytes(value);
    default:
        return overhead;
    }
}

Statement& Statement::with(const Json& cells)
{
    sqlite3_reset(handle());
    int index = 0;
    for (const Json& cell : cells)
        bind(++index, cell);
    return *this;
}

void Statement::bindNames(const Json& values)
{
    for (int index = 1; index <= sqlite3_bind_parameter_count(handle()); ++index) {
        const char* name = sqlite3_bind_parameter_name(handle(), index);
        if (!name || name[0] != ':')
            fail(ErrorCode::Invalid, onlyNamedParameters);
        if (!values.contains(name + 1))
            refuseUnknownParameter(name + 1);
        bind(index, values.at(name + 1));
    }
}

void Statement::bind(int index, const Json& cell)
{
    const auto bindText = [&](std::string_view text) {
        return sqlite3_bind_text64(handle(), index, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    };
    const auto bytesUnder = [&cell](const char* key) {
        return QByteArray::fromHex(stringIn(member(cell, key)).toLatin1()).toStdString();
    };
    const bool pastInt64 = cell.is_number_unsigned() && cell.get<quint64>() > std::numeric_limits<qint64>::max();
    const QString infinity = stringIn(member(cell, "real"));

    int status = SQLITE_OK;
    if (cell.is_null()) {
        status = sqlite3_bind_null(handle(), index);
    } else if (cell.is_boolean()) {
        status = sqlite3_bind_int(handle(), index, cell.get<bool>() ? 1 : 0);
    } else if (cell.is_number_integer() && !pastInt64) {
        status = sqlite3_bind_int64(handle(), index, cell.get<qint64>());
    } else if (cell.is_number_float()) {
        status = sqlite3_bind_double(handle(), index, cell.get<double>());
    } else if (cell.is_string()) {
        status = bindText(cell.get_ref<const std::string&>());
    } else if (member(cell, "text_bytes").is_string()) {
        status = bindText(bytesUnder("text_bytes"));
    } else if (member(cell, "blob").is_string()) {
        const std::string bytes = bytesUnder("blob");
        status = sqlite3_bind_blob64(handle(), index, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
    } else if (infinity == "Inf" || infinity == "-Inf") {
        status = sqlite3_bind_double(handle(), index, infinity == "Inf" ? HUGE_VAL : -HUGE_VAL);
    } else {
        fail(ErrorCode::Invalid,
             QString("The value for %1 must be null, text, a real or a whole number of at most 64 bits.")
                 .arg(sqlite3_bind_parameter_name(handle(), index)));
    }
    m_database->check(status);
}

bool Statement::step()
{
    const int status = sqlite3_step(handle());
    m_database->check(status);
    return status == SQLITE_ROW;
}

QString Statement::text(int column) const
{
    return exactText(reinterpret_cast<const char*>(sqlite3_column_text(handle(), column)));
}

qsizetype Statement::rowBytes() const
{
    qsizetype bytes = 0;
    for (int column = 0; column < columnCount(); ++column)
        bytes += bytesOf(sqlite3_column_value(handle(), column));
    return bytes;
}

Json Statement::row() const
{
    Json cells = Json::array();
    for (int column = 0; column < columnCount(); ++column)
        cells.push_back(cellOf(sqlite3_column_value(handle(), column)));
    return cells;
}

} // namespace belay::sqlite
