#include "app/tools/workstation/self_protection.h"

#include "app/tools/workstation/shell_words.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QDir>
#include <QFileInfo>
#include <QHash>
#include <QRegularExpression>

#include <glob.h>

namespace belay {
namespace {

constexpr int deepestQuotedLine = 4;
constexpr qsizetype longestNamedPath = 4'096;

bool fits(const QString& text, const QString& pattern)
{
    thread_local QHash<QString, QRegularExpression> compiled;
    if (!compiled.contains(pattern))
        compiled.insert(pattern, QRegularExpression(QRegularExpression::anchoredPattern(pattern)));
    return compiled[pattern].match(text).hasMatch();
}

bool anyFits(const QStringList& words, const QString& pattern)
{
    return std::ranges::any_of(words, [&pattern](const QString& word) { return fits(word, pattern); });
}

bool namesOwnFolder(const QString& text)
{
    static const QRegularExpression name(R"((?<![\w.-])\.belay(?![\w.-]))", QRegularExpression::CaseInsensitiveOption);
    return name.match(text).hasMatch();
}

QString absoluteFrom(const QString& folder, QString path)
{
    static const QRegularExpression home(R"(\A(?:~|\$HOME|\$\{HOME\})(?=/|\z))");
    static const QRegularExpression here(R"(\A(?:\$PWD|\$\{PWD\})(?=/|\z))");
    if (const auto match = home.match(path); match.hasMatch())
        return QDir::homePath() + path.sliced(match.capturedLength());
    path.replace(here, ".");
    return path.startsWith('/') ? path : folder + '/' + path;
}

/// Empty if it does not exist.
QString realFrom(const QString& folder, const QString& path)
{
    return path.size() > longestNamedPath ? QString() : QFileInfo(absoluteFrom(folder, path)).canonicalFilePath();
}

bool isUnder(const QString& path, const QString& folder)
{
    return !folder.isEmpty() && (path + '/').startsWith(folder == "/" ? folder : folder + '/');
}

QStringList expansionsOf(const QString& folder, const QString& word, const ShellCommand& command)
{
    QStringList paths{word};
    if (!command.wildcards.contains(word) || word.size() > longestNamedPath || word.count('{') > 4)
        return paths;
    static const QRegularExpression special(R"(([*?\[{\\]))");
    glob_t found{};
    const QString pattern = absoluteFrom(QString(folder).replace(special, R"(\\1)"), word);
    if (glob(QFile::encodeName(pattern).constData(), GLOB_BRACE | GLOB_NOSORT, nullptr, &found) == 0) {
        for (std::size_t i = 0; i < found.gl_pathc; ++i)
            paths << QFile::decodeName(found.gl_pathv[i]);
    }
    globfree(&found);
    return paths;
}

/// The command of `belay` among these words that only a person may give; empty if there is none.
QString ownersCommandIn(const ShellCommand& command)
{
    static const std::vector<std::pair<QString, QString>> reserved{{"actions", "approve|reject|edit|resolve|erase"},
                                                                   {"automations", "resume"},
                                                                   {"slack", "link"},
                                                                   {"rules", "add|revoke"},
                                                                   {"tokens", "add|revoke"},
                                                                   {"sessions", "resume|budget|answer"},
                                                                   {"store", "move"},
                                                                   {"demo", "--approve"},
                                                                   {"tower", "--link"},
                                                                   {"mcp", "--operator-tools"}};
    // A program in another language gives them as a list.
    static const QRegularExpression punctuation(R"([\[\],])");
    QStringList words;
    for (const QString& word : command.words)
        words << word.split(punctuation, Qt::SkipEmptyParts);
    for (qsizetype at = 0; at < words.size(); ++at) {
        const bool isBelay = words[at].section('/', -1) == "belay";
        if (!isBelay && !(at == command.programAt() && words[at].contains('$')))
            continue;
        QStringList rest = words.mid(at + 1, 64);
        if (rest.contains("--help"))
            continue;
        while (rest.value(0).startsWith('-'))
            rest = rest.mid(fits(rest.first(), "-w|--workspace|--attach") ? 2 : 1);
        QString verb = rest.value(0);
        // `serve` and `login` print a token, and the other two read or replace the store.
        if (isBelay && at == command.programAt() && fits(verb, R"(serve|login|backup|restore|\$.*)"))
            return verb;
        for (const auto& [group, verbs] : reserved) {
            if (verb != group)
                continue;
            const qsizetype found = rest.value(1).startsWith('$') ? 1 : rest.indexOf(QRegularExpression(verbs));
            if (found > 0)
                return group + ' ' + rest[found];
        }
    }
    return {};
}

/// A command's arguments by what they are for. Text that it only prints, stores or looks for is in neither list.
struct SortedArguments
{
    QStringList operands;
    QStringList names; ///< As `checkSearch` takes them.
};

SortedArguments sortArguments(const ShellCommand& command, bool mayRunText)
{
    const QString program = command.program();
    const QStringList arguments = command.arguments();
    SortedArguments sorted;
    if (fits(program, "echo|printf") && !mayRunText && !command.isSubstituted)
        return sorted;
    const bool searches = fits(program, "[efu]?grep|rg|ag");
    const bool negates = anyFits(arguments, "-not|!|-prune");
    bool awaitsPattern = searches && !anyFits(arguments, "-[ef]|--(?:regexp|file|files)(?:=.*)?");
    for (qsizetype at = 0; at < arguments.size(); ++at) {
        const QString& word = arguments[at];
        const QString option = word.section('=', 0, 0);
        const auto value = [&] { return option == word ? arguments.value(++at) : word.section('=', 1); };
        if (fits(option, "--exclude(?:-dir)?|--ignore")
            || (program == "find" && negates && fits(word, "-i?(?:name|path)")))
            sorted.names << '!' + value();
        else if (fits(option, "--include|--i?glob") || (searches && word == "-g")
                 || (program == "find" && fits(word, "-i?name")))
            sorted.names << value();
        else if ((searches && fits(option, "-[eABCm]|--regexp"))
                 || (fits(program, "git|gh") && fits(option, "-a?m|--(?:message|title|body|grep)")))
            value();
        else if (word.startsWith('-') || !std::exchange(awaitsPattern, false))
            sorted.operands << word;
    }
    return sorted;
}

/// The folders of which it reads every file.
QStringList foldersReadBy(const ShellCommand& command, QStringList operands, bool mayRunText)
{
    const QString program = command.program();
    const bool recurses = anyFits(operands, "-[a-zA-Z]*[rR][a-zA-Z]*|--(?:dereference-)?recursive");
    const bool copies = fits(program, "cp|rsync|scp") && (recurses || anyFits(operands, "-[a-z]*a[a-z]*|--archive"));
    const bool searches = (fits(program, "[efu]?grep") && recurses)
        || (fits(program, "rg|ag") && anyFits(operands, R"(--hidden|-\.|-uu+)") && !operands.contains("--files"))
        || (program == "find" && (mayRunText || anyFits(operands, "-exec(?:dir)?")));
    const bool packs = (fits(program, "zip|diff") && recurses)
        || (program == "tar" && fits(operands.value(0), "-?[a-zA-Z]*c[a-zA-Z]*|--create"));
    if (program == "find")
        operands = operands.mid(0, operands.indexOf(QRegularExpression("-.*")));
    operands.removeIf([](const QString& word) { return word.startsWith('-'); });
    if (copies && !operands.isEmpty())
        operands.removeLast();
    if (searches && operands.isEmpty())
        operands << ".";
    return copies || searches || packs ? operands : QStringList();
}

Result<> checkLine(SelfProtection place, const QString& line, int depth);

Result<> checkSimpleCommand(const SelfProtection& place, const ShellCommand& command, bool mayRunText, int depth)
{
    const bool onlyPrints = fits(command.program(), "echo|printf") && !mayRunText;
    if (const QString verb = onlyPrints ? QString() : ownersCommandIn(command); !verb.isEmpty()) {
        return Error{
            ErrorCode::Forbidden,
            QString("\"belay %1\" is for people, so no agent may run it. Ask your user to.").arg(shortened(verb, 80))};
    }
    const auto [operands, names] = sortArguments(command, mayRunText);
    QStringList named = command.words.mid(0, command.programAt() + 1) + operands + command.files;
    if (mayRunText || !fits(command.program(), "cat|tee|git|gh"))
        named << command.documents;
    for (const QString& word : named) {
        // It may be a line for another shell, or a program.
        const bool isLine =
            depth < deepestQuotedLine && (word.contains(' ') || word.contains('\n') || word.contains('('));
        for (const QString& path : expansionsOf(place.folder, word, command)) {
            Result<> allowed = isLine ? checkLine(place, path, depth + 1) : Done{};
            if (allowed && (!isLine || !realFrom(place.folder, path).isEmpty()))
                allowed = place.checkPath(path);
            if (!allowed)
                return allowed;
        }
    }
    for (const QString& word : foldersReadBy(command, operands, mayRunText)) {
        for (const QString& path : expansionsOf(place.folder, word, command)) {
            if (Result<> allowed = place.checkSearch(path, names); !allowed)
                return allowed;
        }
    }
    return Done{};
}

Result<> checkLine(SelfProtection place, const QString& line, int depth)
{
    const std::vector<ShellCommand> commands = readShellLine(line);
    // Then what one command prints may be another's command, or its file.
    const bool mayRunText = std::ranges::any_of(commands, [](const ShellCommand& command) {
        return command.words.contains("xargs") || command.program() == "eval"
            || (command.hasInput && command.documents.isEmpty() && fits(command.program(), R"((?:ba|da|z|k)?sh|read)"));
    });
    for (const ShellCommand& command : commands) {
        if (Result<> allowed = checkSimpleCommand(place, command, mayRunText, depth); !allowed)
            return allowed;
        if (fits(command.program(), "cd|pushd"))
            place.folder = absoluteFrom(place.folder, command.arguments().value(0, "~"));
    }
    return Done{};
}

} // namespace

Result<> SelfProtection::checkPath(const QString& path) const
{
    const QString real = realFrom(folder, path);
    const QString own = workspace.isEmpty() ? QString() : realFrom(workspace, ".belay");
    if (!namesOwnFolder(path) && !namesOwnFolder(real) && !isUnder(real, own))
        return Done{};
    return Error{ErrorCode::Forbidden,
                 QString("%1 leads into .belay, which holds Belay's tokens and store. No agent may read or change it.")
                     .arg(inQuotes(shortened(path.simplified(), 200)))};
}

Result<> SelfProtection::checkSearch(const QString& path, const QStringList& names) const
{
    if (Result<> allowed = checkPath(path); !allowed)
        return allowed;
    const QString real = realFrom(folder, path);
    QString own = workspace.isEmpty() ? QString() : realFrom(workspace, ".belay");
    if (!isUnder(own, real))
        own = real.isEmpty() ? real : realFrom(real, ".belay");
    if (own.isEmpty())
        return Done{};

    QStringList wanted;
    for (const QString& name : names) {
        if (name.startsWith('!') && (namesOwnFolder(name) || name == "!.*"))
            return Done{};
        if (name.startsWith('!'))
            continue;
        static const QRegularExpression choice(R"(\A([^{]*)\{([^{}]*)\}(.*)\z)");
        const QString last = name.section('/', -1);
        const QRegularExpressionMatch match = choice.match(last);
        for (const QString& each : match.hasMatch() ? match.captured(2).split(',') : QStringList{last})
            wanted << match.captured(1) + each + match.captured(3);
    }
    if (!wanted.isEmpty() && QDir(own).entryList(wanted, QDir::Files | QDir::Hidden).isEmpty())
        return Done{};
    return Error{ErrorCode::Forbidden,
                 QString("Reading all of %1 would read .belay, which holds Belay's tokens and store. Name a narrower "
                         "path, or leave it out, as with --exclude-dir=.belay or the glob \"!.belay\".")
                     .arg(inQuotes(path))};
}

Result<> SelfProtection::checkCommand(const QString& line) const
{
    const Result<> here = checkPath(folder);
    return here ? checkLine(*this, line, 0) : here;
}

} // namespace belay
