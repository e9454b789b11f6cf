#include "app/programs/cli/arguments.h"

#include "models/base/name_lookup.h"

#include <QCommandLineParser>

namespace belay {
namespace {

Error wrongUsage(const QString& message)
{
    return {ErrorCode::Invalid, message};
}

QCommandLineOption toParserOption(const Option& option)
{
    QStringList names{option.name};
    if (option.name == "workspace" || option.name == "help")
        names << option.name.left(1);
    return QCommandLineOption(names, {}, option.value);
}

/// Fills in the options and operands even when one of them is wrong.
Result<> readOptions(const QStringList& words, const std::vector<Option>& options, Arguments& arguments)
{
    QCommandLineParser parser;
    QStringList names;
    for (const Option& option : options) {
        parser.addOption(toParserOption(option));
        names << "--" + option.name;
    }
    Result<> outcome = Done{};
    if (!parser.parse(words))
        outcome = wrongUsage(parser.errorText());
    if (const QString unknown = parser.unknownOptionNames().value(0); unknown.size() > 1)
        outcome = wrongUsage(QString("Unknown option --%1. %2").arg(unknown, suggestion(unknown, names)));
    else if (!unknown.isEmpty())
        outcome = wrongUsage(QString("Unknown option -%1. Put -- before text that starts with a dash.").arg(unknown));

    arguments.operands = parser.positionalArguments();
    arguments.options.clear();
    for (const Option& option : options) {
        if (!parser.isSet(option.name))
            continue;
        const QStringList values = option.value.isEmpty() ? QStringList() : parser.values(option.name);
        arguments.options[option.name] = values;
        if (outcome && values.size() > 1 && !option.repeats)
            outcome = wrongUsage(QString("--%1 is given more than once.").arg(option.name));
        // An unset shell variable must not send a command to another workspace, or skip a check.
        if (outcome && values.contains(QString()) && option.value != "TEXT")
            outcome = wrongUsage(QString("--%1 is empty. Expected %2.").arg(option.name, option.value));
    }
    return outcome;
}

Result<> findVerb(const Verbs& verbs, Arguments& arguments)
{
    const QString group = arguments.operands.value(0);
    const QString member = arguments.operands.value(1);
    QStringList groups;
    QStringList members;
    for (const Verb& verb : verbs) {
        if (verb.name == group || verb.name == group + ' ' + member) {
            arguments.verb = &verb;
            arguments.topic = verb.name;
            return Done{};
        }
        groups << verb.name.section(' ', 0, 0);
        if (groups.back() == group)
            members << verb.name.section(' ', 1);
    }
    groups.removeDuplicates();
    if (members.isEmpty())
        return wrongUsage(QString("Unknown command \"%1\". %2").arg(group, suggestion(group, groups)));
    arguments.topic = group;
    if (arguments.has("help"))
        return Done{};
    if (member.isEmpty())
        return wrongUsage(QString("\"belay %1\" needs one of: %2.").arg(group, members.join(", ")));
    return wrongUsage(QString("Unknown command \"%1 %2\". %3").arg(group, member, suggestion(member, members)));
}

Result<> checkOperands(const Verb& verb, QStringList& operands)
{
    const qsizetype expected = verb.operands.size();
    if (operands.size() > expected && !verb.operands.value(expected - 1).contains("..."))
        return wrongUsage(QString("Unexpected argument \"%1\".").arg(operands[expected]));
    if (operands.size() > expected)
        operands = operands.first(expected - 1) << operands.sliced(expected - 1).join(' ');
    for (qsizetype index = 0; index < expected; ++index) {
        if (!verb.operands[index].startsWith('[') && operands.value(index).trimmed().isEmpty())
            return wrongUsage(QString("%1 is missing.").arg(QString(verb.operands[index]).remove("...")));
    }
    return Done{};
}

Result<> readArguments(QStringList words, const Verbs& verbs, Arguments& arguments)
{
    if (words.value(1) == "help")
        words[1] = "--help";
    // Which options exist depends on the verb, so the first pass knows only those that may come before it.
    std::vector<Option> options = commonOptions(true);
    options.push_back({"version"});
    Result<> general = readOptions(words, options, arguments);
    if (arguments.has("version"))
        return Done{};
    if (arguments.operands.isEmpty())
        return general;
    if (Result<> found = findVerb(verbs, arguments); !found || !arguments.verb)
        return found;

    options = commonOptions(arguments.verb->attaches);
    options.insert(options.end(), arguments.verb->options.begin(), arguments.verb->options.end());
    Result<> own = readOptions(words, options, arguments);
    if (arguments.has("help"))
        return Done{};
    if (!own)
        return own;
    if (arguments.has("attach") && arguments.has("workspace"))
        return wrongUsage("Give either -w or --attach, not both.");
    arguments.operands = arguments.operands.mid(arguments.verb->name.count(' ') + 1);
    return checkOperands(*arguments.verb, arguments.operands);
}

} // namespace

QStringList Arguments::list(const QString& option) const
{
    QStringList items;
    for (const QString& item : value(option).split(',')) {
        if (!item.trimmed().isEmpty())
            items << item.trimmed();
    }
    return items;
}

Arguments parseArguments(const QStringList& words, const Verbs& verbs)
{
    Arguments arguments;
    if (const Result<> read = readArguments(words, verbs, arguments); !read)
        arguments.mistake = read.error();
    return arguments;
}

std::vector<Option> commonOptions(bool attaches)
{
    std::vector<Option> options{{"workspace", "DIR", "The workspace's folder"}};
    if (attaches)
        options.push_back({"attach", "LINK", "Use a server, as in http://127.0.0.1:8008/TOKEN/"});
    options.push_back({"json", {}, "Print one JSON value, and never ask"});
    options.push_back({"help", {}, "Show the help"});
    return options;
}

} // namespace belay
