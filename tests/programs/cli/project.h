#pragma once

#include "tests/support/files.h"
#include "tests/support/models/fake_model_server.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace belay::test {

constexpr auto sendWater = "Send 500 water from DEP-1 to UNIT-1";

/// A temporary folder in which `belay` runs, as it would for a user who has changed into their workspace.
class Project
{
public:
    /// Starts as `belay init --demo` leaves it.
    static Project withDemoData();
    /// A workspace with edits allowed on "shop.db", which `sql` fills.
    static Project withData(const QString& sql);

    [[nodiscard]] QString path(const QString& name = {}) const { return m_folder.filePath(name); }
    /// Merges `patch` into belay.json.
    void configure(const Json& patch) const;
    void useModel(const FakeModelServer& server) const;

    [[nodiscard]] ProgramOptions options(bool terminal = false) const;
    [[nodiscard]] Exit run(const QStringList& arguments) const { return runBelay(arguments, options()); }
    /// The reply of a command that must succeed.
    Json reply(const QStringList& arguments) const;

    /// Each returns the id of a pending proposal.
    [[nodiscard]] QString proposeTransfer(int amount) const;
    [[nodiscard]] QString proposeEdit(const QString& sql) const;
    [[nodiscard]] QString newestAction() const;

    [[nodiscard]] QString statusOf(const QString& action) const;
    [[nodiscard]] QStringList auditOf(const QString& action) const;
    /// DEP-1's, which starts at 900.
    [[nodiscard]] Json water() const;

private:
    QTemporaryDir m_folder;
};

/// A model's proposal to send water from DEP-1 to UNIT-1.
Json transferCall(int amount, const QString& reason = "UNIT-1 runs out on Friday.");

} // namespace belay::test
