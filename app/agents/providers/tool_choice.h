#pragma once

#include "app/agents/providers/failure.h"
#include "app/agents/providers/model.h"

namespace belay {

/// Which of a request's tools a provider gets, and in which form. A tool server's tool is repaired or left out, so
/// that it never costs the request.
class ToolChoice
{
public:
    /// `noted` is what `state` gave for the latest reply, or null.
    ToolChoice(ModelApi api, const Json& noted);

    void applyTo(ModelRequest& request) const;

    /// Gives way to a provider that has refused the tools of `request`, and says how. Empty if it cannot.
    QString concede(const Failure& failure, ModelRequest request);

    /// Names the tools that are repaired or left out. Empty if there are none.
    [[nodiscard]] QString report(const ModelRequest& request) const;
    /// Null while nothing has been conceded.
    [[nodiscard]] Json state() const;

private:
    ModelApi m_api;
    Plainness m_plainness = Plainness::None;
    QStringList m_refused;
};

} // namespace belay
