#include "views/data/action_form.h"

#include "models/base/cell.h"
#include "models/base/limits.h"
#include "models/items/wording.h"
#include "views/common/choice.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

#include <QLineEdit>
#include <QScrollArea>

namespace belay {
namespace {

QString rulesText(const ParameterOutline& parameter)
{
    QStringList rules;
    if (parameter.type == "integer")
        rules << ActionForm::tr("a whole number");
    else if (parameter.type == "number")
        rules << ActionForm::tr("a number");
    if (!parameter.minimum.is_null())
        rules << ActionForm::tr("at least %1").arg(toText(parameter.minimum));
    if (!parameter.maximum.is_null())
        rules << ActionForm::tr("at most %1").arg(toText(parameter.maximum));
    if (!parameter.required)
        rules << ActionForm::tr("optional");
    return rules.join(", ");
}

} // namespace

ActionForm::ActionForm(Connection& connection, const ActionOutline& action, const Json& known, QWidget* parent)
    : Dialog("actionForm", Wording::line(Wording::sentence(action.name)), parent)
{
    addText(QString(action.description + '\n' + tr("Nothing is written until you have seen the rows and approved."))
                .trimmed());
    QBoxLayout* fields = column({}, space::xs);
    for (const ParameterOutline& parameter : action.params) {
        const Json& given = member(known, qUtf8Printable(parameter.name.toLower()));
        QWidget* control = addControl(parameter, given.is_null() ? parameter.defaultValue : given);
        control->setObjectName("parameter:" + parameter.name);
        control->setAccessibleName(parameter.name);
        auto* help = new Paragraph("parameterHelp", Type::Small, Tone::Muted);
        fields->addLayout(
            column({new Label(Wording::line(parameter.name), Type::SmallStrong, Tone::Muted), control, help}, space::xs,
                   {0, space::s, 0, 0}));
        help->display(parameter.description);
    }
    fields->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(boxed(fields));
    constexpr int fieldHeight = 84;
    const int lines = static_cast<int>(action.params.size()) + (scroller->findChild<QPlainTextEdit*>() ? 2 : 0);
    scroller->setMinimumSize(480, std::min(lines * fieldHeight, 420));
    body()->addWidget(scroller, 1);

    const auto missing = std::ranges::find_if(m_entries, [](const Entry& entry) { return entry.text().isEmpty(); });
    if (missing != m_entries.end())
        findChild<QWidget*>("parameter:" + missing->parameter.name)->setFocus();
    auto* reason = new QLineEdit;
    reason->setObjectName("proposalReason");
    reason->setPlaceholderText(tr("Optional. It is shown on the card"));
    addField(tr("Reason"), reason);

    connect(addConfirmation(tr("Preview")), &QAction::triggered, this, [this, &connection, reason, name = action.name] {
        const Result<Json> params = typedParameters();
        if (!params)
            return refuse(params.error().message);
        sendFrom(this, connection, ProposeAction{name, *params, reason->text().trimmed()},
                 [this](const Action& proposal) { emit proposed(proposal.id); });
    });
}

QWidget* ActionForm::addControl(const ParameterOutline& parameter, const Json& value)
{
    const QString initial = value.is_null() ? QString() : cellText(value);
    if (parameter.choices.is_array() || parameter.type == "boolean") {
        std::vector<Choice::Option> options{{{}, parameter.required ? tr("Choose…") : tr("Not set")}};
        for (const Json& option : parameter.choices.is_array() ? parameter.choices : Json::array({true, false}))
            options.push_back({cellText(option), Wording::line(cellText(option))});
        auto* choice = new Choice({}, {});
        choice->offer(options, initial);
        m_entries.push_back({parameter, [choice] { return choice->key(); }});
        return choice;
    }
    if (parameter.name == "sql") {
        auto* edit = new QPlainTextEdit(initial);
        edit->setFont(fontOf(Type::Code));
        edit->setTabChangesFocus(true);
        m_entries.push_back(
            {parameter, [edit] { return edit->document()->toRawText().replace(QChar::ParagraphSeparator, '\n'); }});
        return edit;
    }
    auto* edit = new QLineEdit;
    edit->setMaxLength(maxInputBytes);
    edit->setText(initial);
    edit->setTextMargins(space::xs, 0, space::xs, 0);
    edit->setPlaceholderText(Wording::sentence(rulesText(parameter)));
    m_entries.push_back({parameter, [edit] { return edit->text(); }});
    return edit;
}

Result<Json> ActionForm::typedParameters() const
{
    Json params = Json::object();
    for (const Entry& entry : m_entries) {
        const QString text = entry.text();
        if (text.isEmpty())
            continue;
        const bool isList = entry.parameter.name == "sql" && text.trimmed().startsWith('[');
        const Result<Json> value = entry.parameter.type == "string" && !isList ? Json(text) : parseJson(text.toUtf8());
        const bool isNumeric = entry.parameter.type == "integer" || entry.parameter.type == "number";
        if (!value && isNumeric)
            return Error{ErrorCode::Invalid,
                         tr("%1 must be a number, such as 1200 or 12.5.").arg(entry.parameter.name)};
        if (!value)
            return Error{ErrorCode::Invalid,
                         tr("%1 must be JSON. %2").arg(entry.parameter.name, value.error().message)};
        params[entry.parameter.name.toStdString()] = *value;
    }
    return params;
}

} // namespace belay
