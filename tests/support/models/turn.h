#pragma once

#include "models/base/json.h"

#include <map>
#include <optional>
#include <vector>

namespace belay::test {

struct FakeCall
{
    QString name;
    Json arguments = Json::object(); ///< A string is sent as it is, so it may be broken JSON.
};

/// One answer of the fake model server, as in `Turn::says("Done.").held()`.
struct Turn
{
    enum class Delivery { Whole, Held, BrokenOff, StreamError, HungUp };

    static Turn says(const QString& text) { return {.text = text}; }
    static Turn calls(const QString& tool, const Json& arguments = Json::object())
    {
        return Turn().andCalls(tool, arguments);
    }
    /// An HTTP error in the API's own format. It asks for a retry after 1 ms, unless `withHeader` says otherwise.
    static Turn fails(int status, const QString& message = "Scripted failure.")
    {
        return {.text = message, .status = status};
    }
    static Turn sends(const QByteArray& body, int status = 200, const QByteArray& type = "text/event-stream")
    {
        return {.status = status, .headers = {{"content-type", type}}, .raw = body};
    }
    /// Reads the request and closes the connection without a byte.
    static Turn hangsUp() { return {.delivery = Delivery::HungUp}; }

    [[nodiscard]] Turn andCalls(const QString& tool, const Json& arguments = Json::object()) const;
    /// Starts with signed reasoning, which the server checks when it comes back.
    [[nodiscard]] Turn withReasoning() const;
    [[nodiscard]] Turn withoutUsage() const;
    [[nodiscard]] Turn withHeader(const QByteArray& name, const QByteArray& value) const;
    /// Ends properly, but at the limit on output tokens.
    [[nodiscard]] Turn cutOff() const;

    // These stream the text and the calls, but not the end of the reply. Instead the stream:
    /// stays silent until `FakeModelServer::release`, if that ever comes;
    [[nodiscard]] Turn held() const;
    /// closes;
    [[nodiscard]] Turn brokenOff() const;
    /// reports that the service is overloaded.
    [[nodiscard]] Turn withStreamError() const;

    QString text;
    std::vector<FakeCall> toolCalls;
    bool reasons = false;
    bool reportsUsage = true;
    bool reachesLimit = false;
    int status = 200;
    std::map<QByteArray, QByteArray> headers;
    std::optional<QByteArray> raw;
    Delivery delivery = Delivery::Whole;
};

/// What every turn reports. The input includes the cached tokens.
constexpr int fakeInputTokens = 100;
constexpr int fakeCacheReadTokens = 60;
constexpr int fakeOutputTokens = 20;

} // namespace belay::test
