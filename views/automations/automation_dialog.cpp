#include "views/automations/automation_dialog.h"

#include "models/base/name_lookup.h"
#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

namespace belay {
namespace {

constexpr std::array keysOfStep{"agent", "model", "prompt", "action", "params", "from"};

QLayout* captioned(const QString& caption, QWidget* control)
{
    control->setAccessibleName(caption);
    return column({new Label(caption, Type::SmallStrong, Tone::Muted), control}, space::xs);
}

/// Its lowest value, 0, leaves the key out.
void setUpLimit(QSpinBox& field, const Json& value, int most)
{
    field.setRange(0, most);
    field.setSpecialValueText(AutomationDialog::tr("Default"));
    field.setValue(value.is_number() ? value.get<int>() : 0);
}

void writeLimit(Json& object, const char* key, const QSpinBox& field)
{
    if (field.value() > 0)
        object[key] = field.value();
    else if (object.is_object())
        object.erase(key);
}

} // namespace

std::vector<Json> stepsOf(const Json& definition)
{
    if (const Json& chain = member(definition, "chain"); chain.is_array())
        return {chain.begin(), chain.end()};
    std::vector<Json> steps(1, Json::object());
    for (const char* key : keysOfStep) {
        if (definition.contains(key))
            steps.front()[key] = definition[key];
    }
    return steps;
}

AutomationDialog::AutomationDialog(WorkspaceModel& workspace, const AutomationsModel& automations, Automation original,
                                   QWidget* parent)
    : Dialog("automationDialog",
             original.name.isEmpty() ? tr("New automation") : tr("Edit %1").arg(Wording::line(original.name)), parent),
      m_connection(workspace.connection()),
      m_automations(automations),
      m_original(std::move(original)),
      m_trigger(new TriggerEditor(m_original.definition, workspace.info().sources)),
      m_stepRows(column({}, space::m))
{
    resize(640, 640);
    const Json& given = m_original.definition;
    m_name->setObjectName("automationNameField");
    m_name->setPlaceholderText(tr("Such as morning"));
    m_name->setText(m_original.name);
    m_name->setEnabled(m_original.name.isEmpty());
    m_notify->setObjectName("automationNotify");
    m_notify->setPlaceholderText(tr("A webhook, or slack"));
    m_notify->setText(stringIn(member(given, "notify")));
    setUpLimit(*m_perHour, member(given, "max_per_hour"), 10'000);
    setUpLimit(*m_calls, member(member(given, "budget"), "model_calls"), 1'000'000'000);

    auto* add = new QAction(tr("Add a step"), this);
    add->setObjectName("addStep");
    QScrollArea* steps =
        scrolling(boxed(column({m_stepRows, row({new Button(add, Button::Outlined, "plus"), Stretch{}}), Stretch{}})));
    addField(tr("Name"), m_name);
    addField(tr("Starts"), m_trigger);
    addField(tr("Steps, each of which gets the answer before it"), steps);
    body()->setStretchFactor(steps, 1);
    body()->addLayout(row({captioned(tr("Also report to"), m_notify), captioned(tr("Most runs an hour"), m_perHour),
                           captioned(tr("Most model calls a run"), m_calls)}));

    for (const Json& step : stepsOf(given))
        addStep(step);
    readChoices();
    connect(add, &QAction::triggered, this, [this] { addStep(Json::object()); });
    connect(addConfirmation(tr("Save")), &QAction::triggered, this, &AutomationDialog::save);
}

void AutomationDialog::addStep(const Json& step)
{
    auto* editor = new StepEditor(step);
    m_steps << editor;
    m_stepRows->addWidget(editor);
    connect(editor, &StepEditor::removalRequested, this, [this, editor] {
        m_steps.removeOne(editor);
        editor->deleteLater();
        showSteps();
    });
    showSteps();
}

void AutomationDialog::readChoices()
{
    m_connection.query(ListAgents{}, this, [this](const Result<Page<AgentInfo>>& agents) {
        m_agents = agents ? namesOf(agents->items) : QStringList();
        showSteps();
    });
    m_connection.query(OutlineCatalog{}, this, [this](const Result<CatalogOutline>& catalog) {
        m_actions = catalog ? namesOf(catalog->actions) : QStringList();
        showSteps();
    });
}

void AutomationDialog::showSteps()
{
    int place = 0;
    for (StepEditor* editor : std::as_const(m_steps)) {
        editor->offer(m_agents, m_actions);
        editor->number(++place, m_steps.size() > 1);
    }
}

Result<Json> AutomationDialog::definition() const
{
    Json edited = m_original.definition;
    for (const char* key : keysOfStep)
        edited.erase(key);
    edited.erase("chain");
    for (const StepEditor* editor : m_steps) {
        const Result<Json> step = editor->step();
        if (!step)
            return step.error();
        if (m_steps.size() > 1)
            edited["chain"].push_back(*step);
        else
            edited.update(*step);
    }
    m_trigger->writeTo(edited);
    setOrErase(edited, "notify", m_notify->text().trimmed());
    writeLimit(edited, "max_per_hour", *m_perHour);
    writeLimit(edited["budget"], "model_calls", *m_calls);
    if (edited["budget"].empty())
        edited.erase("budget");
    return edited;
}

void AutomationDialog::save()
{
    const QString name = m_name->text().trimmed();
    if (m_original.name.isEmpty() && m_automations.rowOf(name) >= 0)
        return refuse(tr("There is already an automation named %1. Choose another name, or edit that one.").arg(name));
    const Result<Json> edited = definition();
    if (!edited)
        return refuse(edited.error().message);
    sendFrom(this, m_connection, SaveAutomation{name, *edited},
             [this, name](const Done& /*done*/) { emit saved(name); });
}

} // namespace belay
