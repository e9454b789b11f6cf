#pragma once

#include "models/base/json.h"
#include "views/common/choice.h"

#include <QLineEdit>
#include <QPlainTextEdit>

namespace belay {

/// Sets the key, or removes it for an empty text.
void setOrErase(Json& object, const char* key, const QString& text);

/// One step of an automation: an agent with its prompt, or an action with its parameters.
class StepEditor : public QWidget
{
    Q_OBJECT

public:
    /// Keys of `step` that it has no field for are kept.
    explicit StepEditor(Json step);

    void offer(const QStringList& agents, const QStringList& actions);
    void number(int place, bool canBeRemoved);
    [[nodiscard]] Result<Json> step() const;

signals:
    void removalRequested();

private:
    [[nodiscard]] bool isAction() const;
    void showKind();

    Json m_step;
    Choice* m_who = new Choice("stepWho", tr("Agent or action"));
    QPlainTextEdit* m_prompt = new QPlainTextEdit;
    QLineEdit* m_params = new QLineEdit;
    QLineEdit* m_from = new QLineEdit;
    QAction* m_remove = new QAction(tr("Remove this step"), this);
};

} // namespace belay
