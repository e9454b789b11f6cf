#pragma once

#include "models/items/workspace_model.h"
#include "views/settings/entry_kinds.h"
#include "views/settings/listing_page.h"

namespace belay {

/// Lists some parts of `belay.json`, and adds, changes and removes their entries.
class EntriesPage : public ListingPage
{
    Q_OBJECT

public:
    using Kinds = std::function<std::vector<EntryKind>()>;

    /// `kinds` is asked each time, since a form may depend on the workspace.
    EntriesPage(WorkspaceModel& workspace, const QString& title, Kinds kinds);

    /// Opens the form of the first kind, filled in.
    void suggest(const Json& values);

private:
    struct Entry
    {
        std::size_t kind = 0;
        QString name;
        Json values;

        friend bool operator==(const Entry&, const Entry&) = default;
    };

    void reload() override;
    void take(const Json& settings);
    void showControls();
    void openForm(const Entry& entry, bool isSaved);
    void askToRemove();

    WorkspaceModel& m_workspace;
    Kinds m_kinds;
    std::vector<Entry> m_entries;
    QAction* m_remove;
    QAction* m_edit;
    QList<QAction*> m_adders;
};

} // namespace belay
