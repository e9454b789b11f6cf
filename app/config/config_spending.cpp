#include "app/config/config_spending.h"

#include "models/base/name_lookup.h"

namespace belay {
namespace {

constexpr double mostMoney = 1e9;

Price readPrice(const Setting& setting)
{
    setting.allowKeys({"input", "output", "cache_read", "cache_write"});
    Price price{.input = setting["input"].number(0, mostMoney), .output = setting["output"].number(0, mostMoney)};
    if (const Setting read = setting["cache_read"])
        price.cacheRead = read.number(0, mostMoney);
    if (const Setting write = setting["cache_write"])
        price.cacheWrite = write.number(0, mostMoney);
    return price;
}

} // namespace

std::map<QString, Price> readPrices(const Setting& settings, const std::vector<ProviderConfig>& providers)
{
    const QStringList names = QStringList{offlineModel} + namesOf(providers);

    std::map<QString, Price> prices;
    for (const Setting& setting : settings.members()) {
        const QString reference = setting.key().trimmed();
        const QString provider = reference.section('/', 0, 0);
        if (provider != offlineModel && reference.section('/', 1).isEmpty())
            setting.refuseKey(R"(Expected PROVIDER/MODEL, as in "ollama/qwen3".)");
        if (!names.contains(provider)) {
            setting.refuseKey(R"(Its provider is neither built in nor under "providers". )"
                              + suggestion(provider, names));
        }
        prices[reference] = readPrice(setting);
    }
    return prices;
}

Budget readBudget(const Setting& setting)
{
    setting.allowKeys({"tokens", "cost", "model_calls", "rows"});
    Budget budget;
    if (const Setting tokens = setting["tokens"])
        budget.tokens = tokens.wholeNumber(1, 2'000'000'000);
    if (const Setting cost = setting["cost"])
        budget.cost = cost.number(0.000001, mostMoney);
    if (const Setting calls = setting["model_calls"])
        budget.modelCalls = calls.wholeNumber(1, 1'000'000'000);
    if (const Setting rows = setting["rows"])
        budget.rows = rows.wholeNumber(0, 1'000'000'000);
    return budget;
}

} // namespace belay
