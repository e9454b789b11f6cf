#pragma once

#include "models/items/objects_model.h"
#include "models/items/workspace_model.h"
#include "views/common/banner.h"

namespace belay {

class EditBar;
class EmptyState;
class FieldsTable;
class FilterField;
class ObjectsTable;
class TypeList;

/// Browses the sources' types and rows, follows links, and proposes changes. It reads nothing while it is hidden.
class DataPage : public QWidget
{
    Q_OBJECT

public:
    explicit DataPage(WorkspaceModel& workspace);

    void browse(const BrowseObjects& place);

signals:
    void actionRequested(const belay::ActionId& id);
    void historyRequested(const belay::AuditFilter& row);

private:
    void arrange();
    void connectParts();
    void showEvent(QShowEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void connectEditing();
    void importFile(const QString& path);
    void exportRows();
    void reload();
    void takeOutline(const Result<CatalogOutline>& outline);
    void open(const BrowseObjects& query);
    void follow(const BrowseObjects& destination);
    void showPlace();
    void showControls();
    void offerLinks();
    void offerActions();

    [[nodiscard]] bool mayEdit() const;
    [[nodiscard]] const SourceOutline* currentSource() const;
    [[nodiscard]] const ObjectType* currentType() const;
    /// The selected row's key; null if there is none.
    [[nodiscard]] Json selectedKey() const;
    [[nodiscard]] Json parametersInSelection() const;

    WorkspaceModel& m_workspace;
    ObjectsModel* m_model;
    CatalogOutline m_outline;
    bool m_hasOutline = false;
    int m_outlineRequest = 0;
    std::vector<BrowseObjects> m_trail; ///< Where the links that were followed began.

    QAction* m_propose;
    QAction* m_refresh;
    QAction* m_back;
    QAction* m_showFields;
    QAction* m_links;
    QAction* m_history;
    QAction* m_import;
    QAction* m_export;
    QAction* m_addRow;
    QAction* m_deleteRow;
    EditBar* m_edits;
    TypeList* m_types;
    ObjectsTable* m_table;
    FieldsTable* m_fields;
    FilterField* m_filter;
    EmptyState* m_empty;
    Label* m_title = new Label({}, Type::Strong, Tone::Text, "typeTitle");
    Label* m_count = new Label({}, Type::Small, Tone::Muted, "objectCount");
    Banner* m_failure = new Banner("dataFailure", Banner::FullWidth);
    QWidget* m_browser = nullptr;
};

} // namespace belay
