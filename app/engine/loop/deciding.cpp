#include "app/engine/loop/deciding.h"

#include "app/engine/rules/invariants.h"
#include "app/platform/logging/log.h"

namespace belay {
namespace {

Readings readingsNamedBy(const State& state, const Input& input, const Configuration& files)
{
    Readings readings;
    const auto* request = std::get_if<CommandInput>(&input);
    if (const auto* save = request ? std::get_if<SaveAgent>(&request->command) : nullptr)
        readings.savedAgent = files.previewAgent(save->agent, save->text);
    const auto* reviewed = std::get_if<ActionReviewed>(&input);
    if (const ActionRecord* record = reviewed ? state.find(reviewed->id) : nullptr;
        record && !record->action.definition.isEmpty())
        readings.definition = files.definitionOf(record->action);
    return readings;
}

} // namespace

Result<Decision> decideChecked(const State& state, const Input& input, Context context, const Configuration& files)
{
    // A second attempt gets the same numbers, so that asking for a file uses none up.
    std::vector<qint64> drawn;
    std::size_t used = 0;
    const std::function<qint64()> draw = std::move(context.nextNumber);
    context.nextNumber = [&] {
        if (used == drawn.size())
            drawn.push_back(draw());
        return drawn[used++];
    };
    context.readings = readingsNamedBy(state, input, files);

    Result<Decision> decision = decide(state, input, context);
    while (decision && !decision->unread.empty()) {
        for (const WantedAgent& wanted : decision->unread)
            context.readings.agents.emplace(wanted, files.agent(wanted.name, wanted.requestedModel, wanted.mode));
        used = 0;
        decision = decide(state, input, context);
    }
    if (const Result<> kept = decision ? checkInvariants(state, decision->change) : Done{}; !kept) {
        qCCritical(lcFault).noquote() << kept.error().message;
        return kept.error();
    }
    return decision;
}

} // namespace belay
