#include "views/sessions/question_panel.h"

#include "models/base/limits.h"
#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"

#include <QPainter>

namespace belay {

QuestionPanel::QuestionPanel(WorkspaceModel& workspace) : m_workspace(workspace)
{
    m_send->setObjectName("sendAnswer");
    m_answer->setObjectName("freeAnswer");
    m_answer->setAccessibleName(tr("Your answer"));
    m_answer->setMaxLength(maxInputBytes);
    m_answer->setTextMargins(space::xs, 0, space::xs, 0);
    m_grid->setContentsMargins({});
    m_grid->setSpacing(space::xs);
    m_options = boxed(m_grid);
    setLayout(column({row({space::l + space::xs, Grow{m_asker}, m_count}, 0), m_text, m_options,
                      row({Grow{m_answer}, new Button(m_send, Button::Outlined)}), m_refusal},
                     space::s, {space::m, space::m, space::m, space::m}));

    connect(m_answer, &QLineEdit::textChanged, this, &QuestionPanel::showControls);
    connect(m_answer, &QLineEdit::returnPressed, m_send, &QAction::trigger);
    connect(m_send, &QAction::triggered, this, [this] { answer(m_answer->text()); });
    connect(addCommand(this, "goToQuestion", tr("Answer the agent's question"), Qt::CTRL | Qt::Key_U),
            &QAction::triggered, m_answer, qOverload<>(&QWidget::setFocus));
}

void QuestionPanel::display(const Session& session)
{
    const std::vector<Question>& questions = session.questions;
    setVisible(!questions.empty());
    m_id = session.id;
    if (questions.empty())
        return open({});
    if (std::ranges::find(questions, m_number, &Question::number) == questions.end())
        open(*std::ranges::min_element(questions, {}, &Question::number));
    m_count->setText(questions.size() > 1 ? tr("%1 more waiting").arg(questions.size() - 1) : QString());
    showControls();
}

void QuestionPanel::open(const Question& question)
{
    if (question.number == m_number)
        return;
    if (!m_answer->text().isEmpty())
        m_unsent[m_number] = m_answer->text();
    m_number = question.number;
    const auto typed = m_unsent.extract(m_number);
    m_answer->setText(typed ? typed.mapped() : QString());
    m_answer->setPlaceholderText(question.options.isEmpty() ? tr("Your answer") : tr("Or type another answer"));
    m_refusal->clear();
    m_asker->setText(tr("%1 asks").arg(Wording::line(question.agent)));
    m_text->display(revealInvisible(question.text, LineBreaks::Keep));

    qDeleteAll(m_options->findChildren<Button*>());
    m_options->setVisible(!question.options.isEmpty());
    const int columns = question.options.size() > 3 ? 2 : 1;
    m_grid->setColumnStretch(0, 1);
    m_grid->setColumnStretch(1, columns - 1);
    QWidget* before = m_text;
    for (int index = 0; index < question.options.size(); ++index) {
        const QString option = question.options.at(index);
        auto* action = new QAction(Wording::line(option));
        action->setObjectName(QString("answerOption%1").arg(index + 1));
        action->setToolTip(revealInvisible(option, LineBreaks::Keep));
        auto* button = new Button(action, Button::OutlinedRow);
        action->setParent(button);
        m_grid->addWidget(button, index / columns, index % columns);
        setTabOrder(std::exchange(before, button), button);
        connect(action, &QAction::triggered, this, [this, option] { answer(option); });
    }
}

void QuestionPanel::answer(const QString& text)
{
    if (std::exchange(m_sending, true))
        return;
    showControls();
    const auto answered = [this, number = m_number](const Result<Session>& reply) {
        m_sending = false;
        showControls();
        if (reply)
            m_unsent.erase(number);
        else if (number == m_number)
            m_refusal->displayError(reply.error().message);
    };
    m_workspace.connection().send(AnswerQuestion{m_id, m_number, text}, this, answered);
}

void QuestionPanel::showControls()
{
    m_options->setEnabled(m_workspace.can(Permission::Converse));
    m_send->setEnabled(m_workspace.can(Permission::Converse) && !m_sending && !m_answer->text().trimmed().isEmpty());
}

void QuestionPanel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintBox(painter, rect(), washOf(Tone::Attention));
    paintStatusIcon(painter, QRect(space::m, m_asker->y(), iconExtent, m_asker->height()),
                    statusOf(Severity::Attention));
}

} // namespace belay
