#pragma once

#include "models/items/alert.h"
#include "views/common/banner.h"

namespace belay {

/// Tells what became of this person's requests, the latest first, until they have dismissed or opened each.
class NewsBar : public Banner
{
    Q_OBJECT

public:
    NewsBar();

    void take(const std::vector<Alert>& alerts);

signals:
    void opened(const belay::Alert& alert);

private:
    void showLatest();

    std::vector<Alert> m_unread;
};

} // namespace belay
