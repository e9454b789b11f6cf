#pragma once

/// A URL may hold a password, so no error here quotes any part of one.

#include "models/base/result.h"

namespace belay::postgres {

bool isUrl(const QString& text);

/// Fails unless libpq reads the URL as it was meant.
Result<> checkUrl(const QString& url);

QString withoutPassword(const QString& url);

/// With every option filled in for which libpq would otherwise offer the server something of this machine's: a
/// certificate, a password, a Kerberos ticket, or what a PG variable or a service file says.
QString isolatedUrl(const QString& url);

/// Empty if the URL leaves it to libpq's defaults.
QString databaseIn(const QString& url);

} // namespace belay::postgres
