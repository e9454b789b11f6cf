#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"

#include <QGridLayout>
#include <QLineEdit>

namespace belay {

/// An agent's question with its options, and a field for any other answer. It never takes the focus, and a new
/// question waits behind the one that is shown.
class QuestionPanel : public QWidget
{
    Q_OBJECT

public:
    explicit QuestionPanel(WorkspaceModel& workspace);

    void display(const Session& session);

private:
    void open(const Question& question);
    void answer(const QString& text);
    void showControls();
    void paintEvent(QPaintEvent* event) override;

    WorkspaceModel& m_workspace;
    SessionId m_id;
    qint64 m_number = 0;
    bool m_sending = false;
    std::map<qint64, QString> m_unsent; ///< What was typed for the questions that are not on screen.
    Label* m_asker = new Label({}, Type::SmallStrong, Tone::Attention, "questionAsker");
    Label* m_count = new Label({}, Type::Small, Tone::Muted, "questionCount");
    Paragraph* m_text = new Paragraph("questionText", Type::Body, Tone::Text, 5);
    QGridLayout* m_grid = new QGridLayout;
    QWidget* m_options = nullptr;
    QLineEdit* m_answer = new QLineEdit;
    QAction* m_send = new QAction(tr("Answer"), this);
    Banner* m_refusal = new Banner("questionRefusal", Banner::Bare);
};

} // namespace belay
