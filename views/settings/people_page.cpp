#include "views/settings/people_page.h"

#include "models/base/digest.h"
#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/choice.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/requests.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>

namespace belay {
namespace {

QLineEdit* addTokenField(Dialog* dialog, const QString& name, const QString& caption, const QString& hint = {})
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(hint);
    dialog->addField(caption, field);
    return field;
}

} // namespace

PeoplePage::PeoplePage(WorkspaceModel& workspace)
    : m_workspace(workspace), m_tokens(new TokensModel(workspace.connection(), this))
{
    fillWithSurface(this);
    setFocusProxy(m_table);
    setUpTable(m_table, "people", tr("People"));
    m_table->setModel(m_tokens);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    explainWhenEmpty(m_table, m_tokens, [] {
        return EmptyState::Content{"person", tr("Only you so far"),
                                   tr("Give each person a token. Rules can then name them or their groups.")};
    });
    QAction* add = addCommand(this, "addToken", tr("Add a token…"));
    QAction* revoke = addCommand(this, "revokeToken", tr("Revoke…"));
    revoke->setToolTip(tr("Revoke the selected token"));
    setLayout(column({paneHeader({Grow{new Label(tr("People"), Type::Strong)}, new Button(revoke, Button::Outlined),
                                  new Button(add, Button::Outlined, "plus")}),
                      divider(), row({Grow{m_table}}, 0, {space::s, space::s, space::s, 0})},
                     0));

    const auto showControls = [this, add, revoke] {
        add->setEnabled(m_workspace.can(AddToken::permission));
        revoke->setEnabled(chosen() && m_workspace.can(RevokeToken::permission));
    };
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, showControls);
    connect(m_tokens, &TokensModel::modelReset, this, showControls);
    connect(&workspace, &WorkspaceModel::changed, this, showControls);
    connect(add, &QAction::triggered, this, &PeoplePage::askForToken);
    connect(revoke, &QAction::triggered, this, &PeoplePage::confirmRevoking);
    showControls();
}

/// No event tells of a token's use.
void PeoplePage::showEvent(QShowEvent* /*event*/)
{
    m_tokens->refresh();
}

const AccessToken* PeoplePage::chosen() const
{
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    return rows.isEmpty() ? nullptr : &m_tokens->at(rows.front().row());
}

void PeoplePage::askForToken()
{
    auto* dialog = new Dialog("tokenDialog", tr("Add a token"), this);
    QLineEdit* name = addTokenField(dialog, "tokenName", tr("Name"));
    const QLineEdit* person =
        addTokenField(dialog, "tokenPerson", tr("Person"), tr("The name, unless it is their second token"));
    auto* role = new Choice("tokenRole", tr("Role"));
    role->offer({{nameOf(Role::Member), tr("Member: asks and proposes")},
                 {nameOf(Role::Operator), tr("Operator: sees everything and decides")},
                 {nameOf(Role::Admin), tr("Admin: also manages people and rules")},
                 {nameOf(Role::Viewer), tr("Viewer: only reads")},
                 {nameOf(Role::Agent), tr("Agent: a program that proposes")}},
                {});
    dialog->addField(tr("Role"), role);
    const QLineEdit* groups =
        addTokenField(dialog, "tokenGroups", tr("Groups"), tr("Optional, with commas between them"));
    const QLineEdit* days = addTokenField(dialog, "tokenDays", tr("Days until it expires"), tr("Never"));
    name->setFocus();

    connect(dialog->addConfirmation(tr("Add")), &QAction::triggered, dialog, [=, this] {
        const QString secret = newSecret();
        AddToken command{.tokenName = name->text().trimmed(),
                         .role = enumNamed<Role>(role->key()).value_or(Role::Member),
                         .digest = digestOf(secret.toUtf8()),
                         .person = person->text().trimmed()};
        for (const QString& group : groups->text().split(',')) {
            if (!group.trimmed().isEmpty())
                command.groups << group.trimmed();
        }
        // What is no number reads as 0, which the engine refuses.
        if (!days->text().trimmed().isEmpty())
            command.days = days->text().toInt();
        sendFrom(dialog, m_workspace.connection(), command,
                 [this, secret](const AccessToken& token) { showSecret(token.name, secret); });
    });
    dialog->open();
}

void PeoplePage::showSecret(const QString& name, const QString& secret)
{
    auto* dialog = new Dialog("secretDialog", tr("The token of %1").arg(Wording::line(name)), this);
    dialog->addText(tr("It is shown only this once. Their link is the server's address followed by it."));
    QLineEdit* field = addTokenField(dialog, "tokenSecret", tr("Token"));
    field->setReadOnly(true);
    field->setText(secret);
    field->setFocus();
    field->selectAll();
    auto* copy = new QAction(tr("Copy"), dialog);
    copy->setObjectName("copyToken");
    dialog->addSideButton(copy);
    connect(copy, &QAction::triggered, dialog, [copy, secret] {
        QGuiApplication::clipboard()->setText(secret);
        copy->setText(tr("Copied"));
    });
    dialog->open();
}

void PeoplePage::confirmRevoking()
{
    auto* dialog = new Dialog("revokeTokenDialog", tr("Revoke %1?").arg(Wording::line(chosen()->name)), this);
    dialog->addText(tr("Its connections are closed at once, and so are those of the phones that it paired."));
    askBeforeSending(dialog, tr("Revoke"), m_workspace.connection(), RevokeToken{chosen()->name});
}

} // namespace belay
