#include "app/agents/offline/crew_story.h"

namespace belay::offline {
namespace {

struct ScriptLine
{
    const char* subject;
    const char* text;
};

using Part = std::array<ScriptLine, 10>;

constexpr Part plannerPart{{
    {"the map", "I have drawn the map on a napkin, so nobody sneeze."},
    {"the disguises", "Our disguises are ready: we go as inspectors of marrows."},
    {"the route", "The route runs through the Hall of Leeks and past the giant radish."},
    {"the decoy", "The decoy is a swede, painted gold and very convincing in dim light."},
    {"the rehearsal", "The rehearsal went well, apart from the business with the wheelbarrow."},
    {"the cover story", "If anyone asks, our cover story is that we are lost on the way to choir."},
    {"the weather", "The weather promises fog, which suits the hats."},
    {"the getaway", "For the getaway I have borrowed a tandem with a basket."},
    {"the thank-you note", "We leave a thank-you note on the plinth. We are not barbarians."},
    {"the roll call", "Last roll call, everyone: the Turnip is going home."},
}};

constexpr Part hackerPart{{
    {"the clockwork owl", "The alarm is a clockwork owl, and I speak fluent owl."},
    {"the portraits", "The portraits watch the corridor, so I have started them on a staring contest."},
    {"the mainframe", "Their mainframe runs on hamsters. I have offered the hamsters an evening off."},
    {"the password", "The talking door wants a password, and it accepts any sincere compliment."},
    {"the moonbeams", "I can bend the moonbeams over the plinth into a pleasant bow."},
    {"the lift", "The lift has agreed to take us, provided that we admire its music."},
    {"the radios", "Our radios are two tins and a string, and the string is now encrypted."},
    {"the parrot", "The parrot repeats all it hears, so I have taught it the shipping forecast."},
    {"the guest book", "The guest book has promised to forget our names by morning."},
    {"the lullaby", "The lullaby is playing, and the whole building has begun to yawn."},
}};

constexpr Part safecrackerPart{{
    {"the vault", "The vault is a Grumbleton Deluxe. They are all bark, and rather lonely."},
    {"the riddle", "Its first lock asks a riddle. The answer is nearly always a teapot."},
    {"the hinges", "The hinges are ticklish, so nobody make them laugh."},
    {"the dial", "The dial turns only for someone who hums in tune. I have been practising."},
    {"the mittens", "I work in mittens. A vault can tell when your hands are cold."},
    {"the second lock", "The second lock is made of toffee, and I have skipped lunch."},
    {"the glass case", "The glass case opens if you ask after its family."},
    {"the plinth", "The plinth sulks when it is empty, so I shall keep it talking."},
    {"the echo", "There is an echo inside that answers back. Let me handle it."},
    {"the last click", "One last click and a polite cough, and it swings open."},
}};

constexpr Part helperPart{{
    {"the lookout", "I shall keep the lookout from behind the ornamental cabbage."},
    {"the sandwiches", "The sandwiches are packed. None of them is turnip, out of respect."},
    {"the geese", "I have had a word with the geese, and they will stay out of it."},
    {"the floorboards", "The floorboards creak in waltz time, so step in threes."},
    {"the moustaches", "I have spare moustaches in every size."},
    {"the cat", "The museum cat knows everything, but it can be reasoned with."},
    {"the bell", "I have put a sock on the bicycle bell."},
    {"the footprints", "I shall walk backwards, so that our footprints seem to be leaving."},
    {"the gift shop", "Nobody is to be tempted by the gift shop. I mean myself."},
    {"the cocoa", "There will be cocoa for everyone when this is over."},
}};

struct Fact
{
    const char* sentence;
    const char* right;
    const char* wrong;
};

/// One row for each kind of sabotage, in their order.
constexpr std::array<std::array<Fact, 4>, enumNames(Sabotage{}).size()> facts{{
    {{{"I will be at the fountain at %1.", "21:00", "21:40"},
      {"We go in at %1.", "21:15", "21:50"},
      {"We need to be out by %1.", "21:30", "22:30"},
      {"That gives us %1 minutes inside.", "15", "45"}}},
    {{{"The Turnip is in Room %1.", "7", "9"},
      {"Remember that the guard is %1.", "asleep", "on holiday"},
      {"The unlocked door is on the %1 side.", "east", "west"},
      {"We are after the %1 Turnip.", "Golden", "Silver"}}},
    {{{"Move when you hear %1.", "one whistle", "three whistles"},
      {"Once inside, we %1.", "stay together", "split up"},
      {"Look for me at the %1.", "fountain", "bandstand"},
      {"Afterwards we regroup at the %1.", "bakery", "boathouse"}}},
    {{{"My part will be ready %1.", "tonight", "in a day or two"},
      {"On the way we make %1.", "no stops", "a stop or two"},
      {"I need %1 rehearsal.", "no further", "just one more"},
      {"We should go %1.", "as planned", "once things feel calmer"}}},
    {{{"To carry it I have packed the %1.", "velvet cushion", "colander"},
      {"For light I am bringing the %1.", "blue lantern", "fireworks"},
      {"On my feet I will have %1.", "felt slippers", "tap shoes"},
      {"For the wall I have the %1.", "rope ladder", "trombone"}}},
}};

template<class T, std::size_t Size>
const T& inRotation(const std::array<T, Size>& items, qsizetype index)
{
    return items.at(static_cast<std::size_t>(index) % Size);
}

} // namespace

QString storyPlan()
{
    return "The plan: tonight we win back the Golden Turnip from Room 7 of the Museum of Improbable Vegetables, while "
           "the guard is asleep. Meet at the fountain at 21:00, in by the east door at 21:15 on one whistle, stay "
           "together, out by 21:30, and no stops until the bakery. Bring felt slippers, the rope ladder, the blue "
           "lantern and the velvet cushion.";
}

QString storyLine(const QString& name, qsizetype seat, qsizetype round)
{
    if (name.contains("planner", Qt::CaseInsensitive))
        return inRotation(plannerPart, round).text;
    if (name.contains("hacker", Qt::CaseInsensitive))
        return inRotation(hackerPart, round).text;
    if (name.contains("safecracker", Qt::CaseInsensitive))
        return inRotation(safecrackerPart, round).text;
    return inRotation(helperPart, round + 3 * seat).text;
}

QString storySubjectOf(const QString& speech)
{
    for (const Part* part : {&plannerPart, &hackerPart, &safecrackerPart, &helperPart}) {
        for (const ScriptLine& line : *part) {
            if (speech.contains(QLatin1String(line.text)))
                return line.subject;
        }
    }
    return {};
}

QString storyCheck(qsizetype seat, qsizetype round, const SecretRole& secret)
{
    const std::optional<Sabotage>& sabotage = secret.sabotage;
    const qsizetype topic = sabotage ? static_cast<qsizetype>(*sabotage) : round + seat;
    const Fact& fact = inRotation(inRotation(facts, topic), round + seat);
    return QString(fact.sentence).arg(QLatin1String(sabotage ? fact.wrong : fact.right));
}

} // namespace belay::offline
