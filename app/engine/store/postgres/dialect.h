#pragma once

/// The store's SQL and its text, as PostgreSQL takes them.

#include <QString>

namespace belay::store {

/// It begins the name of each table and index, so that they can lie among others, and so that sources know them.
constexpr QStringView tablePrefix = u"belay_store_";

/// `schema` is quoted. SQL that is PostgreSQL's own stays as it is, but for the names of the store's tables.
QByteArray inPostgresWords(const std::string& sql, const QString& schema);

/// PostgreSQL's text cannot hold U+0000. So that is written as U+0001 and "0", and U+0001 as itself and "1".
QByteArray withoutNul(QByteArray text);
QByteArray withNul(QByteArray text);

} // namespace belay::store
