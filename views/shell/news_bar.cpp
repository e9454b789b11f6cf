#include "views/shell/news_bar.h"

#include "views/common/button.h"

namespace belay {

NewsBar::NewsBar() : Banner("news", FullWidth)
{
    QAction* open = addCommand(this, "openNews", tr("Show the card"));
    QAction* dismiss = addCommand(this, "dismissNews", tr("Dismiss"));
    for (QAction* command : {open, dismiss}) {
        addButton(command);
        connect(command, &QAction::triggered, this, [this, opens = command == open] {
            if (m_unread.empty())
                return;
            const Alert read = m_unread.back();
            m_unread.pop_back();
            showLatest();
            if (opens)
                emit opened(read);
        });
    }
}

void NewsBar::take(const std::vector<Alert>& alerts)
{
    constexpr std::size_t mostKept = 20;
    for (const Alert& alert : alerts) {
        if (alert.news.isEmpty())
            continue;
        std::erase_if(m_unread, [&alert](const Alert& earlier) { return earlier.actionId == alert.actionId; });
        m_unread.push_back(alert);
        if (m_unread.size() > mostKept)
            m_unread.erase(m_unread.begin());
        showLatest();
    }
}

void NewsBar::showLatest()
{
    if (m_unread.empty())
        clear();
    else
        display(statusOf(m_unread.back().severity), m_unread.back().news);
}

} // namespace belay
