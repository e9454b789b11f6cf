#pragma once

#include "app/programs/cli/invocation.h"

namespace belay {

/// Approves the action and waits until it has ended or is held.
void approveAndWait(Invocation& invocation, const ApproveAction& approval, QObject* context,
                    const Callback<Action>& done);

/// Shows one proposal to the person at the terminal and carries out what they decide.
class Review : public QObject
{
    Q_OBJECT

public:
    Review(Invocation& invocation, Action action, QObject* parent);

signals:
    /// The last signal. The action is still `proposed` if they left it for later.
    void finished(const belay::Action& action);

private:
    [[nodiscard]] bool offers(CardChoice choice) const;
    void askForDecision();
    void decide(const QString& answer);
    void approve(const ApproveAction& approval);
    void askForReason();
    /// Goes back to the decision if nothing is typed.
    void askForText(const char* prompt, const std::function<void(const QString&)>& next);
    void askAgent(const QString& question);
    void askForParameters(QStringList names, Json edited);
    void conclude(const Result<Action>& decided);
    void noteUpdate(const Update& update);

    Invocation& m_invocation;
    Action m_action;
    bool m_isPartial = false;
    bool m_isAsking = false; ///< Only then is news of the action someone else's doing.
};

} // namespace belay
