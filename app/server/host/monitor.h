#pragma once

#include "models/protocol/update.h"

#include <functional>
#include <memory>

namespace belay {

/// Turns what an engine does into log lines, metrics and its health. Any thread may use it.
class Monitor
{
public:
    explicit Monitor(std::function<Timestamp()> clock);
    ~Monitor();

    void noteEvent(const Event& event);
    void noteCommit(bool succeeded, double seconds);
    void noteSourceError(const QString& source, ErrorCode code);

    [[nodiscard]] bool canCommit() const;
    /// In Prometheus's text format. `oldestCard` is when the card that has waited longest was proposed.
    [[nodiscard]] QByteArray metrics(const Overview& overview, std::optional<Timestamp> oldestCard);

private:
    struct Instruments;
    std::function<Timestamp()> m_clock;
    std::unique_ptr<Instruments> m_instruments;
};

} // namespace belay
