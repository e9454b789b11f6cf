#pragma once

/// SQL as PostgreSQL's own parser sees it.

#include "app/sources/relational/tokens.h"
#include "models/base/json.h"

#include <QStringList>

#include <functional>

namespace belay::postgres {

/// The tree of exactly one statement, such as {"SelectStmt": {…}}. Its locations count the bytes of UTF-8.
Json parseStatement(const QString& sql, relational::Tokens tokens);

/// Calls `visit` with the name and the value of every member, at any depth. False skips what is inside that one.
/// Constants, which are nearly all of a long list, are left out.
void walk(const Json& tree, const std::function<bool(const std::string& key, const Json& node)>& visit);

/// The parts of a dotted name, with "*" for a star.
QStringList namePartsOf(const Json& list);

/// The member at the end of a path of keys, or null.
const Json& memberAt(const Json& tree, std::initializer_list<const char*> path);

} // namespace belay::postgres
