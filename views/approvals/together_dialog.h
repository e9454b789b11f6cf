#pragma once

#include "models/client/decisions.h"
#include "views/common/dialog.h"

#include <QLineEdit>
#include <QListView>

namespace belay {

class CardBody;

/// Shows several cards, approves or rejects them all, and then says what became of each. Closing it leaves the rest
/// undecided.
class TogetherDialog : public Dialog
{
    Q_OBJECT

public:
    struct Card
    {
        Action action;
        bool sharesRows = false;
        QString refusal;
    };

    TogetherDialog(Connection& connection, std::vector<Card> cards, QWidget* parent);

private:
    void setUpCards();
    void decide(bool approves);
    void take(const JointDecision& decision, std::size_t place, const Result<Action>& outcome);
    void follow(const Update& update);
    void showCard();

    Connection& m_connection;
    std::vector<Card> m_cards;
    qint64 m_asMeant = 0;
    qint64 m_yetToRun = 0; ///< Of those.
    QListView* m_list = new QListView;
    CardBody* m_card;
    QLineEdit* m_reason = new QLineEdit;
    QAction* m_reject;
    QAction* m_approve;
    Banner* m_note = new Banner("togetherNote");
    Banner* m_state = new Banner("togetherState");
};

} // namespace belay
