#pragma once

#include "models/base/json.h"

#include <QLocalSocket>

namespace belay {

/// One connection to Herdr's socket, which carries one request. That socket can also type into panes, so this class
/// alone writes to it, and knows only two requests, both of which read.
class HerdrRequest : public QObject
{
    Q_OBJECT

public:
    static HerdrRequest* snapshot(const QString& path, QObject* parent);
    /// To changes of the layout, and of these panes' agents.
    static HerdrRequest* subscription(const QString& path, const QStringList& panes, QObject* parent);

    /// Hangs up, says nothing more, and deletes itself.
    void discard();

signals:
    void received(const belay::Json& message);
    /// It has discarded itself. The reason holds nothing that Herdr sent.
    void ended(const QString& reason);

private:
    HerdrRequest(const QString& path, const char* method, const Json& params, QObject* parent);

    void readLines();
    void end(const QString& reason);

    QLocalSocket m_socket{this};
    bool m_discarded = false;
};

} // namespace belay
