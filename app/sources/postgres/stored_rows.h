#pragma once

/// Reading and writing rows of Belay's own choosing, as Session describes. An address is a heap and a place in it.

#include "app/sources/postgres/capture.h"

namespace belay::postgres {

std::vector<StoredRow> findRows(Connection& connection, const Table& table, const QStringList& columns,
                                const std::vector<Json>& rows);

std::vector<Json> lookUpCells(Connection& connection, const Table& table, const QStringList& by,
                              const std::vector<Json>& keys, const QStringList& wanted);

void writeRows(Connection& connection, Capture& capture, const Table& table, RowOperation operation,
               const QStringList& columns, const std::vector<StoredRow>& rows);

Json initialValueOf(Connection& connection, const Table& table, const Column& column);

} // namespace belay::postgres
