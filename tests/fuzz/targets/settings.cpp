#include "app/config/config_syntax.h"
#include "app/config/json_edit.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/schedule.h"
#include "tests/fuzz/targets/shop.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

namespace belay::test {
namespace {

/// It reaches none of the sources and services that the file names.
bool fuzzConfig(const QByteArray& bytes)
{
    constexpr auto secret = "s3cr3t-990099";
    QProcessEnvironment environment;
    environment.insert("KEY", secret);
    const Result<Config> config = loadConfig(shopFolder(), environment, bytes);
    require(config || config.error().code == ErrorCode::Configuration, "A slip is not told as one in the file.");
    require(config || bytes.contains(secret) || !config.error().message.contains(secret), "An error quotes a secret.");
    return config.ok();
}

Json valueOfEdited(const Result<QByteArray>& text)
{
    return parseConfigText(must(text)).value;
}

/// Whether all of `text` but its spaces is in `edited`, in order.
bool keepsAllOf(const QByteArray& text, const QByteArray& edited)
{
    qsizetype next = 0;
    return std::ranges::all_of(text,
                               [&](char byte) { return byte == ' ' || (next = edited.indexOf(byte, next) + 1) > 0; });
}

bool fuzzConfigEdit(const QByteArray& bytes)
{
    const Result<QByteArray> withNewKey = withKeySet(bytes, {"added"}, 1);
    if (!withNewKey)
        return false;
    const Json before = parseConfigText(bytes).value;
    require(before.contains("added") || keepsAllOf(bytes, *withNewKey), "Adding a key loses a comment.");

    const QStringList path{"limits", "model_calls"};
    Json expected = before;
    if (member(before, "limits").is_object())
        expected["limits"].erase("model_calls");
    require(valueOfEdited(withKeyRemoved(bytes, path)) == expected, "Removing a key changes something else.");
    if (!member(before, "limits").is_object())
        expected["limits"] = Json::object();
    expected["limits"]["model_calls"] = 7;
    require(valueOfEdited(withKeySet(bytes, path, 7)) == expected, "Setting a key changes something else.");
    return true;
}

bool fuzzRule(const QByteArray& bytes)
{
    const Result<Json> given = parseJson(bytes);
    const Result<Rule> rule = given ? decode<Rule>(*given) : given.error();
    if (!rule || !checkRule(*rule))
        return false;
    const Rule stored = must(decode<Rule>(must(parseJson(toBytes(encode(*rule)), 128))));
    require(checkRule(stored) && describeRule(stored) == describeRule(*rule), "A rule changes when it is stored.");
    for (const char* filling : {"", "*", "any text"})
        require(matchesPattern(rule->tool, QString(rule->tool).replace('*', filling)), "A star misses some text.");
    require(rule->tool.endsWith('*')
                || !matchesPattern(rule->tool, rule->tool + (rule->tool.endsWith('a') ? 'b' : 'a')),
            "A pattern matches more than it says.");
    return true;
}

/// The input is an action as `belay.json` declares one, and the parameters of a proposal.
bool fuzzDeclaredAction(const QByteArray& bytes)
{
    const Result<Json> given = parseJson(bytes);
    if (!given)
        return false;
    Json file = json(R"({"sources": {"shop": {"url": "sqlite:shop.db"}}})");
    file["actions"]["act"] = member(*given, "action");
    const Result<Config> config = loadConfig(shopFolder(), {}, toBytes(file));
    if (!config)
        return false;
    const Catalog catalog = shopCatalog(config->actions);
    const Result<Proposal> card = catalog.propose("act", member(*given, "params"));
    requireShopUnchanged();
    const QString forModel = card ? card->preview.title : card.error().message;
    require(bytes.contains(hiddenCost) || !forModel.contains(hiddenCost),
            "A title or a refusal quotes a hidden value.");
    if (card)
        require(must(catalog.outline("act", card->params)).params == card->params, "Checked parameters change again.");
    return card.ok();
}

bool fuzzCron(const QByteArray& bytes)
{
    static const QTimeZone zone = must(Schedule::zoneNamed("Europe/Berlin"));
    const Result<Schedule> schedule = Schedule::parse(QString::fromUtf8(bytes), zone);
    if (!schedule)
        return false;
    require(!schedule->inWords().isEmpty(), "A schedule has no words.");
    // Just before the clocks go forward, and back.
    for (const char* start : {"2026-03-29T00:58:00Z", "2026-10-25T00:58:00Z"}) {
        Timestamp time = *fromIsoText(start);
        for (int run = 0; run < 3; ++run) {
            const Timestamp next = schedule->nextAfter(time);
            require(next > time, "A schedule stands still.");
            require(schedule->nextAfter(next - std::chrono::seconds(1)) == next, "A time depends on when it is asked.");
            time = next;
        }
    }
    return true;
}

} // namespace

FuzzTargets settingTargets()
{
    return {{"config", fuzzConfig},
            {"config_edit", fuzzConfigEdit},
            {"rule", fuzzRule},
            {"action", fuzzDeclaredAction},
            {"cron", fuzzCron}};
}

} // namespace belay::test
