#pragma once

#include "app/access/access.h"
#include "views/shell/main_window.h"

namespace belay {

/// The window and the engines that it can show. An engine that runs in this process goes on working while the
/// window shows a server.
class Desktop
{
public:
    /// `workspace` is the value of `-w`, which may be empty.
    explicit Desktop(QString workspace);

    void openLocal();
    Result<> attach(const QString& link);

    [[nodiscard]] MainWindow& window() { return m_window; }

private:
    [[nodiscard]] Result<std::unique_ptr<Access>> accessLocal() const;

    QString m_workspace;
    std::unique_ptr<Access> m_local;
    std::unique_ptr<Access> m_server;
    MainWindow m_window; ///< Last, so that it goes before the connections.
};

} // namespace belay
