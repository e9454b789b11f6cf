#include "views/automations/step_editor.h"

#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"

namespace belay {
namespace {

// No agent can have a colon in its name.
constexpr QLatin1String actionMark("action:");

} // namespace

void setOrErase(Json& object, const char* key, const QString& text)
{
    if (text.isEmpty())
        object.erase(key);
    else
        object[key] = text;
}

StepEditor::StepEditor(Json step) : m_step(std::move(step))
{
    const auto jsonOf = [this](const char* key) { return m_step.contains(key) ? toText(m_step[key]) : QString(); };
    m_prompt->setPlainText(stringIn(member(m_step, "prompt")));
    m_prompt->setPlaceholderText(tr("What the agent is to do"));
    m_prompt->setAccessibleName(tr("Prompt"));
    m_prompt->setTabChangesFocus(true);
    m_prompt->setFixedHeight(3 * space::xl);
    m_params->setText(jsonOf("params"));
    m_params->setPlaceholderText(tr("Parameters, such as {\"amount\": 5}"));
    m_params->setAccessibleName(tr("Parameters"));
    m_from->setText(jsonOf("from"));
    m_from->setPlaceholderText(tr("Parameters from new rows or the body, such as {\"item\": \"id\"}"));
    m_from->setAccessibleName(tr("Parameters from data"));
    m_remove->setObjectName("removeStep");
    setLayout(
        column({row({m_who, Stretch{}, new Button(m_remove, Button::IconOnly, "close")}), m_prompt, m_params, m_from},
               space::xs));

    const QString action = stringIn(member(m_step, "action"));
    const QString chosen = action.isEmpty() ? stringIn(member(m_step, "agent")) : actionMark + action;
    m_who->offer({{chosen, chosen}}, chosen);
    offer({}, {});
    connect(m_who, &Choice::chosen, this, &StepEditor::showKind);
    connect(m_remove, &QAction::triggered, this, &StepEditor::removalRequested);
}

void StepEditor::offer(const QStringList& agents, const QStringList& actions)
{
    QStringList keys = QStringList{QString()} + agents;
    for (const QString& action : actions)
        keys << actionMark + action;
    keys << m_who->key();
    keys.removeDuplicates();
    std::vector<Choice::Option> options;
    for (const QString& key : keys) {
        const QString text = key.startsWith(actionMark)
            ? tr("Propose %1").arg(Wording::line(key.mid(actionMark.size())))
            : tr("Ask %1").arg(key.isEmpty() ? tr("the default agent") : Wording::line(key));
        options.push_back({key, text});
    }
    m_who->offer(options, m_who->key());
    showKind();
}

void StepEditor::number(int place, bool canBeRemoved)
{
    m_who->setObjectName(QString("stepWho%1").arg(place));
    m_prompt->setObjectName(QString("stepPrompt%1").arg(place));
    m_params->setObjectName(QString("stepParams%1").arg(place));
    m_remove->setEnabled(canBeRemoved);
}

Result<Json> StepEditor::step() const
{
    Json edited = m_step;
    setOrErase(edited, "agent", isAction() ? QString() : m_who->key());
    setOrErase(edited, "prompt", isAction() ? QString() : typedIn(*m_prompt).trimmed());
    setOrErase(edited, "action", isAction() ? m_who->key().mid(actionMark.size()) : QString());
    if (isAction())
        edited.erase("model");
    for (const auto& [key, field] : {std::pair("params", m_params), std::pair("from", m_from)}) {
        edited.erase(key);
        if (!isAction() || field->text().trimmed().isEmpty())
            continue;
        const Result<Json> given = parseJson(field->text().toUtf8());
        if (!given)
            return Error{ErrorCode::Invalid, field->accessibleName() + ": " + given.error().message};
        edited[key] = *given;
    }
    return edited;
}

bool StepEditor::isAction() const
{
    return m_who->key().startsWith(actionMark);
}

void StepEditor::showKind()
{
    m_prompt->setVisible(!isAction());
    m_params->setVisible(isAction());
    m_from->setVisible(isAction());
}

} // namespace belay
