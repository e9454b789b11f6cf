#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"

namespace belay {

/// Offers to remove what an agent noted during a request whose card was rejected: it may be the very instruction that
/// led to the card, and the agent would be given it again.
class KeptNotes : public Banner
{
    Q_OBJECT

public:
    explicit KeptNotes(WorkspaceModel& workspace);

    void follow(const Action& action);

private:
    void read();
    void remove();

    WorkspaceModel& m_workspace;
    ActionId m_rejected;
    SessionId m_session;
    std::vector<Memory> m_notes;
};

} // namespace belay
