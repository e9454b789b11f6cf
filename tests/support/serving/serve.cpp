#include "tests/support/serving/serve.h"

#include "app/platform/remote/engine_address.h"

namespace belay::test {

Serve::Serve(const Rig& rig, const QStringList& more, const ProgramOptions& options)
    : program(QStringList{"serve", "-w", rig.folder(), "--port", "0"} + more, options)
{
    if (!program.waitFor("\n"))
        abortTest(program.errors());
    link = program.output().trimmed();
}

int Serve::port() const
{
    return QUrl(link).port();
}

QString Serve::token() const
{
    return must(parseLink(link)).token;
}

} // namespace belay::test
