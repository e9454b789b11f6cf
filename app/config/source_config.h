#pragma once

#include <QStringList>

#include <map>

namespace belay {

/// One entry under `sources` in `belay.json`.
struct SourceConfig
{
    QString name;
    QString url; ///< With variables expanded and a file's path made absolute: "sqlite:/data/shop.db".
    bool edits = false;
    bool receipts = true;
    QStringList hide;                      ///< Each "Table.Column".
    QString readUrl;                       ///< PostgreSQL only: the role for the queries that agents write.
    QString token;                         ///< For a service.
    QStringList show;                      ///< Each "Table.Column" that looks like a secret, but that models may see.
    QStringList ignore;                    ///< Each "Table.Column" in which others' changes make no card stale.
    QStringList previewMayCall;            ///< Functions that act outside the transaction, and may do so in a preview.
    std::map<QString, QString> settings;   ///< Set for each transaction, as row-level security may need.
    std::map<QString, QStringList> labels; ///< By table, the columns that name a row.
    QString about;                         ///< For models, as the notes are.
    std::map<QString, QString> notes;      ///< By "Table" or "Table.Column".
    bool isolated = false; ///< It signs in with what its URL says, and with nothing that this machine has.
};

} // namespace belay
