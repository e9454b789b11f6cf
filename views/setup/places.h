#pragma once

#include "models/client/connection.h"

namespace belay {

struct DatabaseSetup
{
    QString location; ///< A file or a URL.
    bool edits = false;
};

struct ModelSetup
{
    QString provider;
    QString baseUrl;     ///< Empty for a built-in provider's own.
    QString keyVariable; ///< Empty if the service needs no key.
    QString key;         ///< Empty to use the one that the variable already has.
    QString model;

    [[nodiscard]] QString reference() const { return provider + '/' + model; }
};

struct ModelVerdict
{
    QString address; ///< The one that answered.
    QString warning;
};

/// What the window asks of the program around it, which alone touches workspaces' files and engines. Those that
/// lead somewhere answer by calling the window's `showConnection`; an error is shown and changes nothing.
struct Places
{
    /// Gives the page at which to sign in, and later a link to attach with. It ends once `context` is gone.
    using SignIn = std::function<void(const QString& address, QObject* context,
                                      std::function<void(const QUrl&)> openPage, Callback<QString> done)>;

    std::function<Result<>(const QString& link)> attach;
    std::function<void()> openLocal;
    /// An empty folder means the demo.
    std::function<void(const QString& folder)> openWorkspace;
    std::function<void(const DatabaseSetup& setup, QObject* context, Callback<Done> done)> openDatabase;

    // For the local workspace:
    std::function<bool(const QString& variable)> hasKey;
    /// Makes one short request, with the tools that the default agent has.
    std::function<void(const ModelSetup& setup, QObject* context, Callback<ModelVerdict> done)> testModel;
    std::function<Result<>(const ModelSetup& setup)> useModel;

    SignIn signIn;
    std::function<void(const ModelSetup& setup, QObject* context, Callback<QStringList> done)> listModels;
};

} // namespace belay
