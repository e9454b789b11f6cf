#pragma once

#include "app/programs/desktop/setups.h"
#include "app/programs/desktop/workspace_secrets.h"
#include "app/server/access/access.h"
#include "views/shell/main_window.h"

#include <QThreadPool>

namespace belay {

/// The window and the engines that it can show. An engine that runs in this process goes on working while the
/// window shows a server.
class Desktop : public QObject
{
    Q_OBJECT

public:
    /// `workspace` is the value of `-w`, which may be empty.
    explicit Desktop(QString workspace);

    /// Opens the workspace that is named, else the one last opened from the window, else the first run's choices.
    void start();
    Result<> attach(const QString& link);

    [[nodiscard]] MainWindow& window() { return m_window; }

private:
    enum class Chosen { Earlier, InWindow };

    Places places();
    void openLocal();
    void openWorkspace(const QString& named);
    void openDatabase(const DatabaseSetup& setup, QObject* context, const Callback<Done>& done);
    void enter(const DatabaseWorkspace& workspace, const QString& notice);
    /// If it cannot be opened, a workspace that is open stays so.
    void switchTo(const Result<QString>& folder, Chosen chosen = Chosen::Earlier);
    void closeLocal();
    void startEngine(const QString& folder);
    void showLocal();
    void askForPassword(const QString& folder, const MissingPassword& missing);

    Result<> useModel(const ModelSetup& setup);
    Result<> giveModel(const QString& folder, const ModelSetup& setup);
    /// `notice` is what the window says already, and goes on saying beside a failure.
    void keepPassword(const QString& folder, const QString& variable, const QString& password,
                      const QString& notice = {});
    void keepSecret(const QString& folder, const QString& variable, const QString& secret);
    [[nodiscard]] QProcessEnvironment environmentWith(const QString& folder, const ModelSetup& setup) const;

    QString m_option;
    QString m_folder; ///< Of the local workspace, once one has been opened.
    bool m_firstRun = false;
    int m_switches = 0;
    std::optional<ModelSetup> m_firstModel; ///< Connected before any data was chosen, so it is meant for that.
    WorkspaceSecrets m_secrets;
    QThreadPool m_pool;
    std::unique_ptr<Access> m_local;
    std::unique_ptr<Access> m_server;
    MainWindow m_window; ///< Last, so that it goes before the connections.
};

} // namespace belay
