#include "views/data/data_page.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/client/importing.h"
#include "models/items/wording.h"
#include "models/presentation/cell_wording.h"
#include "models/presentation/csv.h"
#include "models/records/action_title.h"
#include "models/records/filtered_rows.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/filter_field.h"
#include "views/common/layout.h"
#include "views/common/menus.h"
#include "views/common/saving.h"
#include "views/data/action_form.h"
#include "views/data/edit_bar.h"
#include "views/data/import_dialog.h"
#include "views/data/objects_table.h"
#include "views/data/type_list.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>

namespace belay {

DataPage::DataPage(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_model(new ObjectsModel(workspace.connection(), this)),
      m_propose(addCommand(this, "proposeAction", tr("Propose a change"), Qt::CTRL | Qt::Key_E)),
      m_refresh(addCommand(this, "refreshData", tr("Read the data again"), Qt::Key_F5)),
      m_back(addCommand(this, "backInData", tr("Back to where the link began"), Qt::ALT | Qt::Key_Left)),
      m_showFields(addCommand(this, "showFields", tr("Fields"))),
      m_links(addCommand(this, "followLink", tr("Links"), Qt::ALT | Qt::Key_Right)),
      m_history(addCommand(this, "rowHistory", tr("Who changed it?"), Qt::CTRL | Qt::Key_H)),
      m_import(addCommand(this, "importFile", tr("Import…"), Qt::CTRL | Qt::SHIFT | Qt::Key_I)),
      m_export(addCommand(this, "exportObjects", tr("Export the rows as CSV…"))),
      m_addRow(addCommand(this, "addRow", tr("Add a row"), Qt::CTRL | Qt::Key_Plus)),
      m_deleteRow(addCommand(this, "deleteRow", tr("Delete the row, or keep it after all"))),
      m_edits(new EditBar(workspace.connection(), *m_model)),
      m_types(new TypeList),
      m_table(new ObjectsTable(*m_model)),
      m_fields(new FieldsTable),
      m_filter(new FilterField("objectFilter", tr("Filter"))),
      m_empty(new EmptyState("dataEmpty"))
{
    setObjectName("dataPage");
    setAcceptDrops(true);
    fillWithSurface(this);
    setFocusProxy(m_types);
    m_showFields->setCheckable(true);
    m_showFields->setToolTip(tr("Switch between the rows and the fields"));
    m_links->setToolTip(tr("Follow a link from the selected row"));
    m_history->setToolTip(tr("Show who changed the selected row, and who approved it"));
    m_filter->setToolTip(tr("Words to find, in any columns"));
    explainWhenEmpty(m_table, m_model, [this] {
        if (!m_model->query().text.isEmpty())
            return EmptyState::Content{"search", tr("No row matches the filter")};
        return EmptyState::Content{"table",
                                   m_model->query().match.empty() ? tr("There are no rows") : tr("No row is linked")};
    });
    arrange();
    connectParts();
    connectEditing();
    m_empty->display({.text = tr("Loading…")});
    m_browser->hide();
    showControls();
}

void DataPage::arrange()
{
    auto* search = new FilterField("typeSearch", tr("Find a table"));
    connect(search, &QLineEdit::textChanged, m_types, &TypeList::narrow);
    connect(search, &QLineEdit::returnPressed, m_types, &TypeList::chooseFirst);
    QWidget* side = boxed(column({row({search}, 0, {space::s, space::s, space::s, space::xs}), Grow{m_types}}, 0));
    side->setFixedWidth(200);
    m_filter->setFixedWidth(160);
    m_fields->hide();
    QWidget* top = paneHeader({new Button(m_back, Button::IconOnly, "left"), Grow{m_title}, m_filter,
                               new Button(m_showFields, Button::Quiet)});
    QWidget* bottom =
        paneHeader({new Button(m_addRow, Button::Quiet, "plus"), new Button(m_deleteRow, Button::IconOnly, "close"),
                    Grow{m_count}, new Button(m_export, Button::IconOnly, "export"),
                    new Button(m_links, Button::Outlined, "link"), new Button(m_history, Button::Outlined, "audit")});
    m_browser = boxed(column({top, m_failure, Grow{m_table}, Grow{m_fields}, m_edits, divider(), bottom}, 0));
    setLayout(column(
        {paneHeader({Grow{new Label(tr("Data"), Type::Strong)}, new Button(m_refresh, Button::IconOnly, "again"),
                     new Button(m_import, Button::Quiet, "table"), new Button(m_propose, Button::Outlined, "plus")}),
         divider(), Grow{boxed(row({side, verticalDivider(), Grow{m_browser}, Grow{m_empty}}, 0))}},
        0));
}

void DataPage::connectParts()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    on(m_propose, &DataPage::offerActions);
    on(m_refresh, &DataPage::reload);
    on(m_links, &DataPage::offerLinks);
    on(m_back, [this] {
        const BrowseObjects earlier = m_trail.back();
        m_trail.pop_back();
        open(earlier);
    });
    on(m_showFields, [this](bool shown) {
        m_fields->setVisible(shown);
        m_table->setVisible(!shown);
        showControls();
    });
    on(m_history, [this] {
        const BrowseObjects& place = m_model->query();
        emit historyRequested({.source = place.source, .table = place.type, .row = keyText(selectedKey())});
    });
    on(addCommand(this, "filterObjects", tr("Filter the rows"), Qt::CTRL | Qt::Key_L),
       [this] { m_filter->setFocus(); });
    on(addCommand(m_table, "sortObjects", tr("Sort by the current column"), Qt::ALT | Qt::Key_S),
       [this] { m_table->sortByField(m_table->currentIndex().column()); });

    connect(m_types, &TypeList::chosen, this, [this](const QString& source, const QString& type) {
        browse({source, type});
    });
    connect(m_filter, &FilterField::settled, this, [this] {
        BrowseObjects query = m_model->query();
        query.text = m_filter->value();
        m_model->browse(query);
    });
    connect(m_table, &ObjectsTable::followed, this, &DataPage::follow);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &DataPage::showControls);
    connect(m_model, &ObjectsModel::loadingChanged, this, &DataPage::showControls);
    connect(&m_workspace, &WorkspaceModel::changed, this, &DataPage::showControls);

    const Connection* connection = &m_workspace.connection();
    connect(connection, &Connection::updated, this, [this](const Update& update) {
        if (isVisible() && std::ranges::count(update.actions, ActionStatus::Executed, &Action::status) > 0)
            m_model->refresh();
    });
    connect(connection, &Connection::updated, this, [this](const Update& update) {
        if (isVisible() && update.toolsChanged)
            reload();
    });
    connect(connection, &Connection::stateChanged, this, [this](ConnectionState state) {
        if (isVisible() && state == ConnectionState::Connected)
            reload();
    });
}

void DataPage::connectEditing()
{
    connect(m_export, &QAction::triggered, this, &DataPage::exportRows);
    connect(m_addRow, &QAction::triggered, m_edits, &EditBar::addRow);
    connect(m_deleteRow, &QAction::triggered, this, [this] { m_model->toggleDeletion(m_table->currentIndex().row()); });
    connect(m_edits, &EditBar::proposed, this, &DataPage::actionRequested);
    connect(m_import, &QAction::triggered, this, [this] {
        auto* picker =
            new QFileDialog(this, tr("Import a spreadsheet"), {}, tr("Spreadsheets (*.csv *.tsv *.txt *.xlsx)"));
        picker->setAttribute(Qt::WA_DeleteOnClose);
        picker->setFileMode(QFileDialog::ExistingFile);
        connect(picker, &QFileDialog::fileSelected, this, &DataPage::importFile);
        picker->open();
    });
}

void DataPage::dragEnterEvent(QDragEnterEvent* event)
{
    const QList<QUrl> files = event->mimeData()->urls();
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(m_import->isEnabled() && files.size() == 1 && files.front().isLocalFile());
}

void DataPage::dropEvent(QDropEvent* event)
{
    // With Shift held a drag may offer only a move, after which its source is free to delete the file.
    if (!event->possibleActions().testFlag(Qt::CopyAction))
        return event->ignore();
    event->setDropAction(Qt::CopyAction);
    event->accept();
    importFile(event->mimeData()->urls().value(0).toLocalFile());
}

void DataPage::importFile(const QString& path)
{
    Result<PlanImport> request = importOfFile(path);
    if (!request || !currentSource())
        return m_failure->displayError(request ? QString() : request.error().message);
    request->source = m_model->query().source;
    request->table = m_model->query().type;
    auto* dialog = new ImportDialog(m_workspace.connection(), *std::move(request), *currentSource(), this);
    connect(dialog, &ImportDialog::proposed, this, &DataPage::actionRequested);
    dialog->open();
}

void DataPage::exportRows()
{
    BrowseObjects query = m_model->query();
    query.after.reset();
    query.whole = true;
    m_workspace.connection().query(query, this, [this, name = query.type](Result<ObjectPage> all) {
        if (!all)
            return m_failure->displayError(all.error().message);
        saveAs(window(), name, "csv", csvOf(WidgetData{all->columns, std::move(all->rows)}));
    });
}

bool DataPage::mayEdit() const
{
    return currentSource() && currentSource()->edits && m_workspace.can(Permission::Converse);
}

void DataPage::showEvent(QShowEvent* /*event*/)
{
    reload();
}

void DataPage::reload()
{
    m_workspace.connection().query(OutlineCatalog{}, this, [this, request = ++m_outlineRequest](const auto& outline) {
        if (request == m_outlineRequest)
            takeOutline(outline);
    });
}

void DataPage::takeOutline(const Result<CatalogOutline>& outline)
{
    if (!outline && m_outline.sources.empty())
        return m_empty->display({"failed", tr("This could not be read"), outline.error().message});
    if (!outline)
        return m_failure->displayError(outline.error().message);
    m_outline = *outline;
    m_hasOutline = true;
    for (SourceOutline& each : m_outline.sources)
        std::stable_partition(each.ontology.types.begin(), each.ontology.types.end(),
                              [](const ObjectType& type) { return !type.isView; });
    m_types->display(m_outline.sources);
    if (currentType()) {
        m_model->refresh();
        return showPlace();
    }
    m_trail.clear();
    const SourceOutline* source = currentSource() ? currentSource() : m_outline.sources.data();
    if (m_outline.sources.empty())
        open({});
    else
        open({source->name, source->ontology.types.empty() ? QString() : source->ontology.types.front().name});
}

void DataPage::browse(const BrowseObjects& place)
{
    m_trail.clear();
    open(place);
}

void DataPage::open(const BrowseObjects& query)
{
    m_filter->setText(query.text);
    m_model->browse(query);
    showPlace();
}

void DataPage::follow(const BrowseObjects& destination)
{
    m_trail.push_back(m_model->query());
    open(destination);
}

void DataPage::showPlace()
{
    if (!m_hasOutline)
        return;
    const SourceOutline* source = currentSource();
    const ObjectType* type = currentType();
    const BrowseObjects& place = m_model->query();
    m_types->mark(place.source, place.type);
    m_browser->setVisible(type != nullptr);
    m_empty->setVisible(type == nullptr);
    if (type) {
        const QString name = Wording::line(type->name);
        m_title->setText(place.match.empty() ? name : tr("%1 where %2").arg(name, CellWording::key(place.match)));
        m_table->setLinks(source->ontology.links);
        m_fields->display(*type, source->ontology.links);
    } else if (!source) {
        m_empty->display({"data", tr("This workspace has no data"), tr("Open a database from the workspace's menu.")});
    } else if (source->problem.isEmpty()) {
        m_empty->display({"data", tr("%1 has no tables").arg(Wording::line(source->name))});
    } else {
        m_empty->display({"failed", tr("%1 cannot be read").arg(Wording::line(source->name)), source->problem});
    }
    showControls();
}

void DataPage::showControls()
{
    const bool connected = m_workspace.connection().state() == ConnectionState::Connected;
    const bool showsRows = !m_showFields->isChecked();
    const int rows = m_model->rowCount();
    m_back->setVisible(!m_trail.empty());
    m_refresh->setEnabled(connected);
    m_filter->setEnabled(connected && showsRows);
    m_propose->setEnabled(m_workspace.can(Permission::Propose));
    const ObjectType* type = currentType();
    m_model->allowEdits(type && mayEdit() ? *type : ObjectType());
    m_import->setEnabled(currentSource() && m_workspace.can(Permission::Converse));
    m_export->setEnabled(connected && type);
    m_addRow->setEnabled(showsRows && type && !type->isView && mayEdit() && m_model->columnCount() > 0);
    m_deleteRow->setEnabled(showsRows && !m_model->keyForEditing(m_table->currentIndex().row()).is_null());
    m_history->setVisible(!m_workspace.isMember());
    m_links->setEnabled(connected && showsRows && !m_table->passagesFrom(m_table->currentIndex().row()).empty());
    m_history->setEnabled(connected && showsRows && !selectedKey().is_null());
    m_failure->displayError(connected && rows > 0 ? m_model->error().value_or(Error{}).message : QString());

    const QString number = withCommas(rows);
    const QString all = Wording::count(rows, tr("%1 row"), tr("%1 rows"));
    QStringList notes{m_model->hasMore() ? tr("First %1 rows").arg(number) : all, noteOnFiltered(m_model->filtered())};
    m_count->setText(m_model->isLoaded() ? joinPresent(notes, "  ·  ") : QString());
}

void DataPage::offerLinks()
{
    QMenu* menu = menuBelow(findChild<Button*>("followLink"));
    for (const Passage& passage : m_table->passagesFrom(m_table->currentIndex().row()))
        connect(addPlainEntry(menu, passage.text), &QAction::triggered, this,
                [this, passage] { follow(passage.destination); });
}

void DataPage::offerActions()
{
    const auto fill = [this](const ActionOutline& action) {
        auto* form = new ActionForm(m_workspace.connection(), action, parametersInSelection(), this);
        connect(form, &ActionForm::proposed, this, &DataPage::actionRequested);
        form->open();
    };
    if (m_outline.actions.size() == 1)
        return fill(m_outline.actions.front());
    QMenu* menu = menuBelow(findChild<Button*>("proposeAction"));
    if (m_outline.actions.empty())
        addPlainEntry(menu, tr("This workspace declares no action and allows no edits"))->setEnabled(false);
    for (const ActionOutline& action : m_outline.actions) {
        connect(addPlainEntry(menu, Wording::line(nameInWords(action.name))), &QAction::triggered, this,
                [fill, action] { fill(action); });
    }
}

const SourceOutline* DataPage::currentSource() const
{
    const auto found = std::ranges::find(m_outline.sources, m_model->query().source, &SourceOutline::name);
    return found == m_outline.sources.end() ? nullptr : &*found;
}

const ObjectType* DataPage::currentType() const
{
    const SourceOutline* source = currentSource();
    if (!source)
        return nullptr;
    const auto found = std::ranges::find(source->ontology.types, m_model->query().type, &ObjectType::name);
    return found == source->ontology.types.end() ? nullptr : &*found;
}

Json DataPage::selectedKey() const
{
    const ObjectType* type = currentType();
    return type ? m_model->cellsOf(m_table->currentIndex().row(), type->key, type->key) : Json();
}

/// Only what names a row, since a parameter called `quantity` seldom means the quantity that is there now.
Json DataPage::parametersInSelection() const
{
    Json known = Json::object();
    const QModelIndex current = m_table->currentIndex();
    const ObjectType* type = currentType();
    if (!current.isValid() || !type)
        return known;
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const QString field = m_model->columns()[column];
        const QModelIndex index = current.siblingAtColumn(column);
        const bool isOnlyKey = type->key == QStringList{field};
        // Every table may have an "id", so that name alone says nothing about which row is meant.
        if (m_model->cell(index).is_structured() || (!type->key.contains(field) && !m_table->isLink(index)))
            continue;
        if (field.compare("id", Qt::CaseInsensitive) != 0)
            known[field.toLower().toStdString()] = m_model->cell(index);
        if (isOnlyKey && type->name.endsWith('s'))
            known[type->name.chopped(1).toLower().toStdString()] = m_model->cell(index);
    }
    return known;
}

} // namespace belay
