#include "app/tools/workstation/shell_words.h"

#include <QRegularExpression>

#include <algorithm>
#include <optional>
#include <utility>

namespace belay {
namespace {

constexpr int deepestSubstitution = 32;

/// Reads one list of commands: the whole line, or what a substitution holds.
class ShellReader
{
public:
    ShellReader(QStringView& rest, std::vector<ShellCommand>& commands, int depth)
        : m_rest(rest), m_commands(commands), m_depth(depth)
    { }

    void readUntil(std::optional<QChar> closer)
    {
        for (int parentheses = 0; !m_rest.isEmpty();) {
            const QChar next = take();
            if (next == closer && parentheses <= 0)
                break;
            parentheses += next == '(' ? 1 : next == ')' ? -1 : 0;
            read(next);
        }
        endCommand();
    }

private:
    enum class Role { Word, File, Delimiter };
    /// A here-document that follows this line.
    struct Awaited
    {
        QString delimiter;
        std::size_t command = 0;
        bool isLiteral = false;
    };

    QChar take()
    {
        const QChar next = m_rest.front();
        m_rest = m_rest.sliced(1);
        return next;
    }

    bool skip(QChar wanted) { return m_rest.startsWith(wanted) && take() == wanted; }

    QStringView takeUntil(QChar end)
    {
        const qsizetype length = m_rest.indexOf(end);
        const QStringView taken = length < 0 ? m_rest : m_rest.first(length);
        m_rest = m_rest.sliced(taken.size());
        return taken;
    }

    void add(const QString& text) { (m_word ? *m_word : m_word.emplace()).append(text); }

    void read(QChar next)
    {
        if (readExpansion(next))
            return;
        if (next == '\'' || (next == '$' && skip('\''))) {
            add(takeUntil('\'').toString());
            skip('\'');
        } else if (next == '"') {
            readQuoted();
        } else if (next == '#' && !m_word) {
            takeUntil('\n');
        } else if (next == '<' || next == '>') {
            readRedirection(next);
        } else if (QStringView(u";&|()\n").contains(next)) {
            const bool isOr = next == '|' && skip('|');
            endCommand();
            m_command.hasInput = next == '|' && !isOr;
            if (next == '\n')
                readDocuments();
        } else if (next.isSpace()) {
            endWord();
        } else {
            m_expands = m_expands || QStringView(u"*?[{").contains(next);
            add(next);
        }
    }

    /// What counts inside double quotes too.
    bool readExpansion(QChar next)
    {
        if (next == '\\') {
            if (!skip('\n') && !m_rest.isEmpty())
                add(take());
            return true;
        }
        if (m_depth == deepestSubstitution || !(next == '`' || (next == '$' && skip('('))))
            return false;
        ShellReader(m_rest, m_commands, m_depth + 1).readUntil(next == '`' ? next : QChar(')'));
        add(QChar('$'));
        return true;
    }

    void readQuoted()
    {
        add(QString());
        while (!m_rest.isEmpty() && !skip('"')) {
            if (const QChar next = take(); !readExpansion(next))
                add(next);
        }
    }

    void readRedirection(QChar sign)
    {
        if (m_word && m_word->size() == 1 && m_word->front().isDigit())
            m_word.reset();
        endWord();
        m_command.hasInput = m_command.hasInput || sign == '<';
        const bool isDoubled = skip(sign);
        skip('&');
        if (sign == '>' || !isDoubled) {
            m_role = Role::File;
        } else if (!skip('<')) {
            skip('-');
            m_role = Role::Delimiter;
            m_quotesDelimiter = m_rest.trimmed().startsWith('\'') || m_rest.trimmed().startsWith('"');
        }
    }

    void readDocuments()
    {
        for (const Awaited& awaited : std::exchange(m_delimiters, {})) {
            QString document;
            while (!m_rest.isEmpty()) {
                const QStringView line = takeUntil('\n');
                skip('\n');
                if (line.trimmed() == awaited.delimiter)
                    break;
                document.append(line).append('\n');
            }
            m_commands.at(awaited.command).documents << document;
            QStringView body = awaited.isLiteral ? QStringView() : document;
            for (ShellReader inner(body, m_commands, m_depth); !body.isEmpty();)
                inner.readExpansion(inner.take());
        }
    }

    void endWord()
    {
        if (!m_word)
            return;
        const Role role = std::exchange(m_role, Role::Word);
        (role == Role::Word ? m_command.words : role == Role::File ? m_command.files : m_ownDelimiters) << *m_word;
        if (std::exchange(m_expands, false))
            m_command.wildcards << *m_word;
        m_word.reset();
    }

    void endCommand()
    {
        endWord();
        m_role = Role::Word;
        if (m_command.words.isEmpty() && m_command.files.isEmpty() && m_ownDelimiters.isEmpty())
            return;
        for (const QString& delimiter : std::exchange(m_ownDelimiters, {}))
            m_delimiters.push_back({delimiter, m_commands.size(), m_quotesDelimiter});
        m_command.isSubstituted = m_depth > 0;
        m_commands.push_back(std::exchange(m_command, {}));
    }

    QStringView& m_rest;
    std::vector<ShellCommand>& m_commands;
    int m_depth;
    ShellCommand m_command;
    std::optional<QString> m_word;
    bool m_expands = false;
    Role m_role = Role::Word;
    QStringList m_ownDelimiters;
    bool m_quotesDelimiter = false;
    std::vector<Awaited> m_delimiters;
};

bool takesTyping(const ShellCommand& command)
{
    static const QRegularExpression always(R"(\A(?:n?vim?|ed|nano|emacs|tmux|screen|gdb|lldb|telnet|nc|s?ftp|su)\z)");
    static const QRegularExpression interpreter(
        R"(\A(?:(?:ba|da|z|k|c|tc|fi)?sh|i?python[\d.]*|node|deno|irb|ruby|perl|php|lua|R|ghci|pwsh)\z)");
    static const QRegularExpression client(R"(\A(?:psql|mysql|mariadb|mongosh|redis-cli)\z)");
    static const QRegularExpression batchOption(R"(\A(?:-[cefl]|--(?:command|eval|execute|file|list|version|help)\b))");
    static const QRegularExpression terminalOption(R"(\A-(?:it|ti)\z)");
    const QString program = command.program();
    const QStringList arguments = command.arguments();
    const auto operands = std::ranges::count_if(arguments, [](const QString& word) { return !word.startsWith('-'); });
    if (command.hasInput || arguments.contains("--version") || arguments.contains("--help"))
        return false;
    if (program.isEmpty())
        return command.words.contains("sudo");
    if (interpreter.match(program).hasMatch())
        return operands == 0 || arguments.first() == "-i";
    if (client.match(program).hasMatch())
        return arguments.filter(batchOption).isEmpty();
    if (program == "ssh" || program == "sqlite3")
        return operands <= 1;
    return always.match(program).hasMatch()
        || (QStringList{"docker", "podman", "kubectl"}.contains(program) && arguments.indexOf(terminalOption) >= 0);
}

} // namespace

qsizetype ShellCommand::programAt() const
{
    static const QRegularExpression leading(
        R"(\A(?:\w+=.*|-.*|[\d.]+[smhd]?|[{!]|if|then|elif|else|while|until|do)"
        R"(|(?:.*/)?(?:sudo|doas|env|exec|command|builtin|nohup|nice|setsid|stdbuf|time|timeout|xargs))\z)",
        QRegularExpression::DotMatchesEverythingOption);
    return std::ranges::find_if(words, [](const QString& word) { return !leading.match(word).hasMatch(); })
        - words.begin();
}

std::vector<ShellCommand> readShellLine(const QString& line)
{
    std::vector<ShellCommand> commands;
    QStringView rest = line;
    ShellReader(rest, commands, 0).readUntil({});
    return commands;
}

bool awaitsTyping(const QString& line)
{
    return std::ranges::any_of(readShellLine(line), takesTyping);
}

} // namespace belay
