/// What a shell's user installs beside `belay`. Both follow from the verbs, so neither can fall behind them.

#include "app/programs/cli/help.h"
#include "app/programs/cli/invocation.h"

namespace belay {
namespace {

/// The words that are no option or option's value name the verb. Where nothing is offered, bash offers files.
constexpr auto completionTemplate = R"bash(_belay() {
    local current=${COMP_WORDS[COMP_CWORD]} verb='' word index words='' options=''
    for ((index = 1; index < COMP_CWORD; ++index)); do
        word=${COMP_WORDS[index]}
        case $word in
        -w | %1) ((++index < COMP_CWORD)) || return 0 ;;
        -*) ;;
        *) verb+="$word " ;;
        esac
    done
    case $verb in
%2    esac
    [[ $current == -* ]] && words=$options
    # shellcheck disable=SC2207 # The words hold no spaces, and zsh has no mapfile.
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _belay belay
)bash";

QString completionScript(const Verbs& verbs)
{
    QMap<QString, QStringList> nextWords;
    QStringList takingValues;
    QString cases;
    for (const Verb& verb : verbs) {
        nextWords[""] << verb.name.section(' ', 0, 0);
        if (verb.name.contains(' '))
            nextWords[verb.name.section(' ', 0, 0) + ' '] << verb.name.section(' ', 1);
        QStringList names;
        for (const std::vector<Option>& options : {verb.options, commonOptions(verb.attaches)}) {
            for (const Option& option : options) {
                names << "--" + option.name;
                if (!option.value.isEmpty())
                    takingValues << names.back();
            }
        }
        cases += QString("    '%1 '*) options='%2' ;;\n").arg(verb.name, names.join(' '));
    }
    for (auto [start, words] : nextWords.asKeyValueRange()) {
        words.removeDuplicates();
        cases += QString("    '%1') words='%2' options='--help' ;;\n").arg(start, words.join(' '));
    }
    takingValues.removeDuplicates();
    return QString(completionTemplate).arg(takingValues.join(" | "), cases);
}

void printFile(Invocation& invocation, const QString& text)
{
    if (!invocation.arguments().has("json"))
        invocation.console().printData(text.toUtf8());
    invocation.finish({{"text", text}});
}

} // namespace

Verbs shellVerbs()
{
    return {{.name = "completion",
             .summary = "Print a script that completes commands and options in bash",
             .run = [](Invocation& invocation) { printFile(invocation, completionScript(allVerbs())); },
             .attaches = false,
             .details = "Load it with: source <(belay completion). In zsh, run bashcompinit first."},
            {.name = "manual",
             .summary = "Print the manual page",
             .run = [](Invocation& invocation) { printFile(invocation, manualPage(allVerbs())); },
             .attaches = false,
             .details = "Read it with: belay manual | man -l -"}};
}

} // namespace belay
