#pragma once

#include "models/client/connection.h"
#include "views/common/banner.h"

#include <QLineEdit>

#include <map>

namespace belay {

/// A card's comments, and the field for one more: a remark for the team, or a question for the agent.
class DiscussionPane : public QWidget
{
    Q_OBJECT

public:
    explicit DiscussionPane(Connection& connection);

    void display(const Action& action);

private:
    void writeThread();
    void showControls();
    void send(bool ask);
    void changeEvent(QEvent* event) override;

    Connection& m_connection;
    Action m_action;
    std::map<ActionId, QString> m_unsent; ///< For the cards that are not on screen.
    bool m_sending = false;
    QAction* m_comment;
    QAction* m_ask;
    QTextEdit* m_thread = new QTextEdit;
    QLineEdit* m_text = new QLineEdit;
    Banner* m_pending = new Banner("questionPending", Banner::Bare);
    Banner* m_refusal = new Banner("commentRefusal");
};

} // namespace belay
