#include "views/data/action_form.h"

#include "models/items/wording.h"
#include "models/records/action_title.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

#include <QLineEdit>

namespace belay {

ActionForm::ActionForm(Connection& connection, const ActionOutline& action, const Json& known, QWidget* parent)
    : Dialog("actionForm", Wording::line(nameInWords(action.name)), parent)
{
    addText(QString(action.description + '\n' + tr("Nothing is written until you have seen the rows and approved."))
                .trimmed());
    QBoxLayout* fields = column({}, space::xs);
    for (const ParameterOutline& parameter : action.params) {
        const Json& given = member(known, qUtf8Printable(parameter.name.toLower()));
        m_fields.emplace_back(
            parameter.name,
            fieldFor(parameter, given.is_null() ? parameter.defaultValue : given, connection, action.source));
        QWidget* control = m_fields.back().second.control;
        control->setObjectName("parameter:" + parameter.name);
        auto* help = new Paragraph("parameterHelp", Type::Small, Tone::Muted);
        fields->addLayout(
            column({new Label(Wording::line(parameter.name), Type::SmallStrong, Tone::Muted), control, help}, space::xs,
                   {0, space::s, 0, 0}));
        help->display(parameter.description);
    }
    fields->addStretch();
    QScrollArea* scroller = scrolling(boxed(fields));
    constexpr int fieldHeight = 84;
    const bool grows = scroller->findChild<QPlainTextEdit*>()
        || std::ranges::count(action.params, QString("array"), &ParameterOutline::type) > 0;
    const int lines = static_cast<int>(action.params.size()) + (grows ? 2 : 0);
    scroller->setMinimumSize(480, std::min(lines * fieldHeight, 420));
    body()->addWidget(scroller, 1);

    const auto missing = std::ranges::find_if(m_fields, [](const auto& field) {
        const Result<Json> value = field.second.value();
        return value && value->is_null();
    });
    if (missing != m_fields.end())
        missing->second.control->setFocus();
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

Result<Json> ActionForm::typedParameters() const
{
    Json params = Json::object();
    for (const auto& [name, field] : m_fields) {
        Result<Json> value = field.value();
        if (!value)
            return value;
        if (!value->is_null())
            params[name.toStdString()] = *value;
    }
    return params;
}

void openActionForm(Connection& connection, const QString& name, const Json& known, QWidget* parent,
                    const std::function<void(const ActionId&)>& proposed)
{
    connection.query(OutlineCatalog{}, parent,
                     [&connection, name, known, parent, proposed](const Result<CatalogOutline>& outline) {
                         // If it is gone, the engine says so when the form is sent.
                         ActionOutline action{name};
                         for (const ActionOutline& each : outline ? outline->actions : std::vector<ActionOutline>())
                             action = each.name == name ? each : action;
                         auto* form = new ActionForm(connection, action, known, parent);
                         QObject::connect(form, &ActionForm::proposed, parent, proposed);
                         form->open();
                     });
}

} // namespace belay
