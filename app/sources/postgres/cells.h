#pragma once

/// Between cells and PostgreSQL's text. A cell that goes back into its own type gives the very same value.

#include "models/base/json.h"

#include <postgres_ext.h>

namespace belay::postgres {

/// The built-in types' ids, which never change.
namespace types {
constexpr Oid inferred = 0;
constexpr Oid boolean = 16;
constexpr Oid bytea = 17;
constexpr Oid int8 = 20;
constexpr Oid int2 = 21;
constexpr Oid int4 = 23;
constexpr Oid text = 25;
constexpr Oid oid = 26;
constexpr Oid float4 = 700;
constexpr Oid float8 = 701;
constexpr Oid numeric = 1700;
} // namespace types

/// Booleans, whole numbers and floats become JSON's own, and bytea a blob. Anything else keeps its text.
Json cellOf(Oid type, QByteArrayView text);

/// The texts of a row, which PostgreSQL writes as (1,"a ""b""",). One that is NULL is empty.
std::vector<std::optional<QByteArray>> fieldsOf(QByteArrayView record);

/// For any cell but null.
QByteArray textOf(const Json& cell);

/// The type that the cell would have as a literal. For text and null, the statement decides.
Oid literalType(const Json& cell);

} // namespace belay::postgres
