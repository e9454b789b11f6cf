#include "views/approvals/decision_dialogs.h"

#include "models/base/limits.h"
#include "models/base/text.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/review_wording.h"
#include "models/presentation/sql_layout.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QRadioButton>

namespace belay {

ApproveDialog::ApproveDialog(Connection& connection, const Action& action, Purpose purpose, QWidget* parent)
    : Dialog("approveDialog", tr("Approve “%1”").arg(cardTitle(action)), parent)
{
    const bool breaksGlass = purpose == BreakingGlass;
    auto* words = new QLineEdit;
    words->setObjectName("approvalNote");
    addText(breaksGlass ? tr("This runs it without the approvals that it needs. Everybody is told, with your reason, "
                             "and the audit keeps it.")
                        : tr("The note stays with the card. The agent is told it, and the audit keeps it."));
    addField(breaksGlass ? tr("Why it cannot wait") : tr("Note"), words);

    // Not as the dialog's confirmation, which Enter would press.
    const bool isGrave = breaksGlass || ReviewWording::needsCare(action);
    QAction* approve =
        addCommand(this, "confirmApproval", breaksGlass ? tr("Break the glass") : ReviewWording::approval(action),
                   Qt::CTRL | Qt::Key_Return);
    addButton(new Button(approve, isGrave ? Button::Grave : Button::Filled, isGrave ? "attention" : "check"));
    approve->setEnabled(false);
    connect(words, &QLineEdit::textChanged, approve,
            [approve](const QString& text) { approve->setEnabled(!text.trimmed().isEmpty()); });
    connect(approve, &QAction::triggered, this, [=, this, &connection, id = action.id, digest = action.digest] {
        ApproveAction command{id};
        command.digest = digest;
        if (breaksGlass)
            command.breakGlass = words->text().trimmed();
        else
            command.note = words->text().trimmed();
        sendFrom(this, connection, command);
    });
}

RejectDialog::RejectDialog(Connection& connection, const Action& action, QWidget* parent)
    : Dialog("rejectDialog", tr("Reject “%1”").arg(cardTitle(action)), parent)
{
    auto* reason = new QLineEdit;
    reason->setObjectName("rejectReason");
    reason->setPlaceholderText(tr("Optional"));
    addText(tr("Nothing is written. The proposer is told your reason, and the audit keeps it."));
    addField(tr("Reason"), reason);
    connect(addConfirmation(tr("Reject")), &QAction::triggered, this, [this, &connection, reason, id = action.id] {
        sendFrom(this, connection, RejectAction{id, reason->text().trimmed()});
    });
}

ResolveDialog::ResolveDialog(Connection& connection, const Action& action, QWidget* parent)
    : Dialog("resolveDialog", tr("Resolve “%1”").arg(cardTitle(action)), parent)
{
    auto* executed = new QRadioButton(tr("The change is there"));
    auto* failed = new QRadioButton(tr("The change is not there"));
    auto* note = new QLineEdit;
    executed->setObjectName("resolveExecuted");
    failed->setObjectName("resolveFailed");
    note->setObjectName("resolveNote");
    addText(tr("It was sent once and no answer came. Look in %1 and record what you find. This writes nothing there.")
                .arg(revealInvisible(action.source)));
    body()->addWidget(executed);
    body()->addWidget(failed);
    addField(tr("How you checked"), note);
    connect(addConfirmation(tr("Record")), &QAction::triggered, this, [=, this, &connection, id = action.id] {
        if (!executed->isChecked() && !failed->isChecked())
            return refuse(tr("Choose what you found."));
        const ActionStatus outcome = executed->isChecked() ? ActionStatus::Executed : ActionStatus::Failed;
        sendFrom(this, connection, ResolveAction{id, outcome, note->text().trimmed()});
    });
}

EditDialog::EditDialog(Connection& connection, const Action& action, QWidget* parent)
    : Dialog("editDialog", tr("Edit “%1”").arg(cardTitle(action)), parent)
{
    addText(tr("This makes a new proposal in place of this one. You see its card before you approve it."));
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    form->setContentsMargins(0, space::xs, 0, 0);
    form->setHorizontalSpacing(space::l);
    form->setVerticalSpacing(space::s);
    // A list of statements is edited as the one text that it stands for.
    const QString sql = sqlOf(action);
    for (const auto& [name, value] : action.params.items())
        addParameter(*form, exactText(name), name == "sql" && !sql.isEmpty() ? Json(sql) : value);
    QScrollArea* scroller = scrolling(fields);
    scroller->setMinimumSize(520, std::min(fields->sizeHint().height(), 360));
    body()->addWidget(scroller, 1);
    if (form->rowCount() > 0)
        form->itemAt(0, QFormLayout::FieldRole)->widget()->setFocus();

    connect(addConfirmation(tr("Preview")), &QAction::triggered, this, [this, &connection, id = action.id] {
        const Result<Json> params = editedParameters();
        if (!params)
            return refuse(params.error().message);
        sendFrom(this, connection, EditAction{id, *params}, [this](const Action& reply) { emit replaced(reply); });
    });
}

void EditDialog::addParameter(QFormLayout& form, const QString& name, const Json& value)
{
    constexpr qsizetype longestOneLine = 50;
    const QString shown = value.is_string() ? stringIn(value) : value.is_null() ? QString() : toText(value, 2);
    Field field{name, value};
    QWidget* control = nullptr;
    if (value.is_boolean()) {
        auto* box = new QCheckBox;
        box->setChecked(value.get<bool>());
        field.text = [box] { return toText(box->isChecked()); };
        control = box;
    } else if (shown.size() > longestOneLine || shown.contains('\n')) {
        auto* edit = new QPlainTextEdit(shown);
        edit->setFont(fontOf(Type::Code));
        edit->setTabChangesFocus(true);
        field.text = [edit] { return typedIn(*edit); };
        control = edit;
    } else {
        auto* edit = new QLineEdit(shown);
        edit->setMaxLength(maxInputBytes);
        edit->setTextMargins(space::xs, 0, space::xs, 0);
        edit->setPlaceholderText(value.is_null() ? tr("No value. Put text that looks like a number in quotes")
                                                 : QString());
        field.text = [edit] { return edit->text(); };
        control = edit;
    }
    control->setObjectName("parameter:" + name);
    control->setAccessibleName(name);
    auto* caption = new Label(revealInvisible(name), Type::Body, Tone::Muted);
    caption->setFixedHeight(controlHeight);
    form.addRow(caption, control);
    field.initialText = field.text();
    m_fields.push_back(std::move(field));
}

Result<Json> EditDialog::editedParameters() const
{
    Json params = Json::object();
    for (const Field& field : m_fields) {
        const QString text = field.text();
        if (text == field.initialText)
            continue;
        Json& value = params[field.name.toStdString()];
        const Result<Json> parsed = parseJson(text.toUtf8());
        if (field.original.is_string() || (field.original.is_null() && !parsed))
            value = text;
        else if (parsed)
            value = *parsed;
        else if (field.original.is_number())
            return Error{ErrorCode::Invalid, tr("%1 must be a number, such as 1200 or 12.5.").arg(field.name)};
        else
            return Error{ErrorCode::Invalid, tr("%1 must be JSON. %2").arg(field.name, parsed.error().message)};
    }
    if (params.empty())
        return Error{ErrorCode::Invalid, tr("Change a parameter first.")};
    return params;
}

} // namespace belay
