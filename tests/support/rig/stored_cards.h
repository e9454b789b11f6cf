#pragma once

#include "models/base/ids.h"
#include "tests/support/files.h"

namespace belay::test {

/// Merges `patch` into a stored card, for a test of what is done with a card and not of how a source arrives at it.
/// No engine may be running.
inline void amendCard(const QString& workspace, const ActionId& id, const Json& patch)
{
    Database(workspace + "/.belay/store.db")
        .run(QString("UPDATE actions SET record = json_patch(record, '%1') WHERE id = '%2'")
                 .arg(toText({{"action", patch}}).replace('\'', "''"), id.text));
}

} // namespace belay::test
