#pragma once

#include "app/config/server_spec.h"
#include "app/tools/mcp/peer.h"
#include "app/tools/mcp/tool.h"

#include <set>

namespace belay::mcp::client {

/// Reads a server's tools page by page, and again whenever they may have changed. A list that cannot be read is
/// tried again later.
class ToolLister : public QObject
{
    Q_OBJECT

public:
    static constexpr int maxTools = 1'000;

    ToolLister(Peer& peer, const ServerSpec& spec);
    void start(const Json& capabilities);

signals:
    /// The last list is out of date, and `listed` or `failed` will follow.
    void outdated();
    void listed(const std::vector<belay::mcp::client::Tool>& tools);
    void failed(const belay::Error& why);
    void noted(const QString& remark);

private:
    struct Reading
    {
        std::vector<Tool> tools;
        std::set<QString> names;
        std::set<QString> cursors;
        qsizetype entries = 0;
        qsizetype bytes = 0;
    };

    void subscribe();
    void readSoon();
    void read();
    void requestPage(Json params);
    Result<> addPage(const Json& page);
    void finish(const Result<>& outcome);

    Peer& m_peer;
    const ServerSpec& m_spec;
    QTimer m_pause;
    std::optional<Reading> m_reading;
    bool m_changedMeanwhile = false;
};

} // namespace belay::mcp::client
