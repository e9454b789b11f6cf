#include "views/settings/entries_page.h"

#include "models/base/cell.h"
#include "models/items/wording.h"
#include "views/common/requests.h"
#include "views/settings/form_dialog.h"

namespace belay {
namespace {

QStringList pathOf(const EntryKind& kind, const QString& name)
{
    return kind.isNamed ? QStringList{kind.section, name} : QStringList{kind.section};
}

} // namespace

EntriesPage::EntriesPage(WorkspaceModel& workspace, const QString& title, Kinds kinds)
    : ListingPage(title, "entries", {tr("Name"), tr("Kind"), tr("Details")}),
      m_workspace(workspace),
      m_kinds(std::move(kinds)),
      m_remove(addButton("removeEntry", tr("Remove…"))),
      m_edit(addButton("editEntry", tr("Edit…")))
{
    const std::vector<EntryKind> all = m_kinds();
    m_table->setColumnHidden(1, all.size() == 1);
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (!all[index].isNamed)
            continue;
        m_adders << addButton("add:" + all[index].section, tr("New %1").arg(all[index].noun.toLower()), "plus");
        connect(m_adders.back(), &QAction::triggered, this, [this, index] { openForm({index}, false); });
    }
    connect(m_edit, &QAction::triggered, this, [this] { openForm(m_entries.at(chosenRow()), true); });
    connect(m_table, &QTableView::activated, m_edit, &QAction::trigger);
    connect(m_remove, &QAction::triggered, this, &EntriesPage::askToRemove);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &EntriesPage::showControls);
    connect(&workspace, &WorkspaceModel::changed, this, &EntriesPage::showControls);
    connect(&workspace.connection(), &Connection::updated, this, [this](const Update& update) {
        if (isVisible()
            && (update.toolsChanged || std::ranges::count(update.events, EventType::SettingsChanged, &Event::type) > 0))
            reload();
    });
    showControls();
}

void EntriesPage::suggest(const Json& values)
{
    // The page may never have been on screen, and the form has to know which names are taken.
    m_workspace.connection().query(GetSettings{}, this, [this, values](const Result<Json>& settings) {
        if (settings)
            take(*settings);
        openForm({0, {}, values}, false);
    });
}

void EntriesPage::reload()
{
    m_workspace.connection().query(GetSettings{}, this, [this](const Result<Json>& settings) {
        m_problem->displayError(settings ? QString() : settings.error().message);
        if (settings)
            take(*settings);
    });
}

void EntriesPage::take(const Json& settings)
{
    const std::vector<EntryKind> kinds = m_kinds();
    std::vector<Entry> entries;
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        const Json& section = cellAt(settings, kinds[index].section);
        if (!kinds[index].isNamed)
            entries.push_back({index, {}, section});
        for (auto entry = section.begin(); kinds[index].isNamed && entry != section.end(); ++entry)
            entries.push_back({index, QString::fromStdString(entry.key()), entry.value()});
    }
    // The selection stays while nothing has changed.
    if (!entries.empty() && entries == m_entries)
        return;
    m_entries = std::move(entries);
    std::vector<QStringList> rows;
    for (const Entry& entry : m_entries) {
        const EntryKind& kind = kinds[entry.kind];
        QStringList details;
        for (const QString& key : kind.summary)
            details << stringIn(cellAt(entry.values, key));
        details.removeAll(QString());
        rows.push_back({kind.isNamed ? entry.name : kind.noun, kind.isNamed ? kind.noun : QString(),
                        entry.values.is_null() ? tr("Not set") : details.join(", ")});
    }
    showRows(rows, kinds.front().explanation);
    showControls();
}

void EntriesPage::showControls()
{
    const bool mayChange = m_workspace.can(Permission::Administer);
    const bool isChosen = chosenRow() >= 0 && chosenRow() < std::ssize(m_entries);
    for (QAction* adder : m_adders)
        adder->setEnabled(mayChange);
    m_edit->setEnabled(mayChange && isChosen);
    m_remove->setEnabled(mayChange && isChosen && !m_entries.at(chosenRow()).values.is_null());
}

void EntriesPage::openForm(const Entry& entry, bool isSaved)
{
    EntryKind kind = m_kinds().at(entry.kind);
    if (!isSaved)
        kind.fields.insert(kind.fields.begin(), {"name", tr("Name")});
    auto* form = new Form(kind.fields, entry.values, isSaved);
    auto* dialog =
        new FormDialog(entry.name.isEmpty() ? kind.noun : Wording::line(entry.name), kind.explanation, form, window());
    const auto typed = [this, form, kind, entry, isSaved]() -> Result<TrySettings> {
        Result<SettingEdits> edits = form->edits();
        if (!edits)
            return edits.error();
        QString name = entry.name;
        if (!isSaved) {
            name = !edits->empty() && edits->front().path == QStringList{"name"} ? stringIn(edits->front().value)
                                                                                 : QString();
            const auto isTaken = [&](const Entry& other) { return other.kind == entry.kind && other.name == name; };
            if (name.isEmpty() || std::ranges::any_of(m_entries, isTaken))
                return Error{ErrorCode::Invalid, tr("Give it a name that no other has.")};
            edits->erase(edits->begin());
        }
        for (SettingEdit& edit : *edits)
            edit.path = pathOf(kind, name) + edit.path;
        return TrySettings{pathOf(kind, name), *edits};
    };
    dialog->onSave([this, dialog, typed, isSaved] {
        const Result<TrySettings> change = typed();
        if (change && !change->edits.empty())
            return dialog->saveWith(m_workspace.connection(), ChangeSettings{change->edits}, change->entry);
        if (change && isSaved)
            return dialog->accept();
        dialog->refuse(change ? tr("It has nothing but a name.") : change.error().message);
    });
    if (kind.canBeTried) {
        dialog->onTest(tr("Test"), [this, dialog, typed] {
            const Result<TrySettings> trial = typed();
            if (!trial)
                return dialog->showFinding(trial.error());
            m_workspace.connection().query(*trial, dialog, [dialog, path = trial->entry](const Result<QString>& found) {
                dialog->showFinding(found, path);
            });
        });
    }
    dialog->open();
}

void EntriesPage::askToRemove()
{
    const Entry& entry = m_entries.at(chosenRow());
    const EntryKind kind = m_kinds().at(entry.kind);
    auto* dialog = new Dialog("removeEntryDialog",
                              tr("Remove %1?").arg(kind.isNamed ? Wording::line(entry.name) : kind.noun), this);
    dialog->addText(tr("It goes from the settings, and open cards that rest on it are withdrawn. No data is deleted."));
    askBeforeSending(dialog, tr("Remove"), m_workspace.connection(), ChangeSettings{{{pathOf(kind, entry.name)}}});
}

} // namespace belay
