#pragma once

#include "tests/support/models/seen_request.h"
#include "tests/support/models/turn.h"

#include <functional>
#include <memory>

namespace belay::test {

/// A reference to a model of `FakeModelServer::provider`. Any name after the slash will do.
constexpr auto fakeModel = "fake/model";

/// A model service on loopback. It refuses what the real one would refuse, and splits its streams anywhere.
///
///     FakeModelServer server;
///     server.script({Turn::calls("run_sql", {{"sql", "SELECT 1"}}), Turn::says("One.")});
///     config["providers"]["fake"] = server.providerJson();
///
/// It has a thread of its own, so it answers while a test waits for a child process.
class FakeModelServer
{
public:
    /// It speaks all three APIs; `api` is the one that `provider` and `providerJson` name.
    explicit FakeModelServer(ModelApi api = ModelApi::Anthropic, quint32 seed = 1);
    ~FakeModelServer();
    Q_DISABLE_COPY_MOVE(FakeModelServer)

    /// Such as "http://127.0.0.1:4321/v1".
    [[nodiscard]] QString baseUrl() const;
    /// A provider called "fake" that needs no key.
    [[nodiscard]] ProviderConfig provider() const;
    /// The same, as an entry under `providers` in `belay.json`.
    [[nodiscard]] Json providerJson() const;

    /// Adds answers for the next requests, one each. A request that finds no answer is rejected.
    void script(const std::vector<Turn>& turns);
    /// Answers whenever the script is used up. It runs on the server's thread.
    void respondWith(std::function<Turn(const SeenRequest&)> responder);
    /// Lets the held turns of all requests so far end.
    void release();

    void requireKey(const QByteArray& key);
    /// A larger request is answered as one that exceeds the model's context.
    void limitContext(qsizetype requestBytes);

    [[nodiscard]] std::vector<SeenRequest> requests() const;
    [[nodiscard]] SeenRequest lastRequest() const;
    [[nodiscard]] int requestCount() const;
    /// Requests whose answer has not ended and whose client has not hung up.
    [[nodiscard]] int openStreams() const;
    /// Why requests were invalid or unexpected. A test of a correct client compares this with `QStringList()`.
    [[nodiscard]] QStringList rejections() const;

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace belay::test
