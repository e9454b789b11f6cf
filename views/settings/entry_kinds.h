#pragma once

#include "views/settings/form.h"

#include <QCoreApplication>

namespace belay {

/// A part of `belay.json`, and the form for it.
struct EntryKind
{
    QString section;
    QString noun;
    QString explanation;
    FormFields fields;
    QStringList summary; ///< The keys that a list shows.
    bool isNamed = true; ///< There may be several, each under its name.
    bool canBeTried = true;
};

class EntryKinds
{
    Q_DECLARE_TR_FUNCTIONS(EntryKinds)

public:
    static EntryKind source();
    static EntryKind action(const QStringList& sources);
    static EntryKind provider();
    static EntryKind models();
    static EntryKind toolServer(bool isAtTheMachine);
    static EntryKind webhook();
    static EntryKind slack();
    static EntryKind retention();
};

} // namespace belay
