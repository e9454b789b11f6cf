#include "tests/engine/rules/world.h"

#include "app/engine/loop/deciding.h"
#include "tests/support/testing.h"

namespace belay::test {

Result<Subject> World::apply(const Input& input)
{
    const Context context{*this, now, [this](int) { return QString::number(++m_counter); },
                          [this](int bound) { return static_cast<int>(++m_counter % bound); },
                          [this] { return ++m_counter; }};
    Result<Decision> decision = decideChecked(state(), input, context, *this);
    if (!decision)
        return decision.error();
    log.absorb(std::move(decision->change));
    return decision->subject;
}

Result<Subject> World::command(Command command, Role role)
{
    return apply(CommandInput{{"ada", role}, std::move(command), proposal()});
}

Proposal World::proposal(int quantity)
{
    const RowChange change{.table = "stock",
                           .key = {{"id", 1}},
                           .before = {{"quantity", 10}},
                           .after = {{"quantity", quantity}},
                           .columns = {"quantity"}};
    return {.action = "set",
            .source = "shop",
            .params = {{"quantity", quantity}},
            .definition = "v1",
            .preview = {.changes = {change}}};
}

ActionId World::proposed()
{
    return std::get<ActionId>(must(command(ProposeAction{})));
}

} // namespace belay::test
