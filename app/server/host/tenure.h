#pragma once

#include "models/base/result.h"

#include <QByteArray>

#include <memory>

namespace belay {

class Store;

/// The right to run the engine of a store that several servers share. Any thread may use it.
class Tenure
{
public:
    virtual ~Tenure() = default;

    /// By this machine's clock. Once it is false it stays so, and nothing may be started or sent.
    [[nodiscard]] virtual bool holds() const = 0;
    /// The store, which takes no write once another server has it.
    [[nodiscard]] virtual Result<std::unique_ptr<Store>> openFenced(const QString& folder) const = 0;
    /// This server saw a leader at work on the store a moment ago.
    [[nodiscard]] virtual bool isTakeover() const = 0;
    virtual void end(const Error& why) = 0;

    /// Passes a command's change of `belay.json` or an agent's file on to the others. Only on the engine's thread.
    virtual Result<> shareFiles() = 0;

    /// How far the webhooks have been told, which the next leader goes on from.
    [[nodiscard]] virtual QByteArray told() const = 0;
    virtual void noteTold(const QByteArray& cursors, bool isUrgent) = 0;
};

} // namespace belay
