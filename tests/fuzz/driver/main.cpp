/// libFuzzer's way in. BELAY_FUZZ_TARGET names the target.

#include "tests/fuzz/targets/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    static const auto target = belay::test::fuzzTargets().at(qEnvironmentVariable("BELAY_FUZZ_TARGET"));
    target(QByteArray(data, static_cast<qsizetype>(size)));
    return 0;
}
