#include "app/config/config_tool_servers.h"

#include "models/base/replacing.h"
#include "models/base/text.h"
#include "models/base/web_url.h"

#include <QDir>
#include <QRegularExpression>
#include <QUrlQuery>

namespace belay {
namespace {

using mcp::client::ServerSpec;

void refuseUnsupportedKeys(const Setting& entry)
{
    const QString useToken = R"(Put a token in "headers", as in "Authorization": "Bearer ${TOKEN}".)";
    const QString useRules = R"(Allow tools under "rules".)";
    const std::pair<const char*, QString> unsupported[] = {
        {"envFile", R"(Name the variables in "env", as in "KEY": "${KEY}".)"},
        {"oauth", useToken},
        {"auth", useToken},
        {"headersHelper", useToken},
        {"autoApprove", useRules},
        {"alwaysAllow", useRules},
        {"dev", "Remove it."},
        {"sandbox", R"(Start the server in a sandbox through "command".)"},
        {"sandboxEnabled", R"(Start the server in a sandbox through "command".)"}};
    for (const auto& [key, advice] : unsupported) {
        if (entry[key].hasContent() && entry[key].json() != Json(false))
            entry[key].refuseKey("Belay does not support it. " + advice);
    }
    QStringList known{"command", "args", "env", "cwd", "url", "headers", "type", "trusted", "timeout", "disabled"};
    // These only describe the entry, or tune how another program shows its tools.
    known << "description"
          << "gallery"
          << "version"
          << "alwaysLoad";
    for (const auto& keyAndAdvice : unsupported)
        known << keyAndAdvice.first;
    entry.allowKeys(known);
}

bool usesHttp(const Setting& entry)
{
    const QString type = entry["type"].text({});
    if (type == "sse" || type == "ws") {
        entry["type"].refuse(QString(R"(Belay does not support the "%1" transport. Use "http" with the server's )"
                                     "Streamable HTTP address, which often ends in /mcp.")
                                 .arg(type));
    }
    const bool http = type.isEmpty()
        ? entry["url"].isWritten()
        : entry["type"].indexAmong({"stdio", "http", "streamable-http", "streamableHttp"}) > 0;
    for (const QString& key : http ? QStringList{"command", "args", "env", "cwd"} : QStringList{"url", "headers"}) {
        if (entry[key].hasContent())
            entry[key].refuseKey(http ? "A server with a URL takes no such key." : "A stdio server takes no such key.");
    }
    return http;
}

QString plainServerName(const Setting& entry)
{
    QString name = toolServerName(entry.key());
    if (name.isEmpty() || name.size() > 64)
        entry.refuseKey("Expected a name of 1 to 64 Latin letters, digits, dots or hyphens.");
    return name;
}

/// Reads one entry, and notes on the way whatever may be a secret.
class ToolServerReader
{
public:
    ToolServerReader(const QString& workspace, const QProcessEnvironment& environment)
        : m_workspace(QDir(workspace).absolutePath()), m_environment(environment)
    { }

    ServerSpec read(const Setting& entry)
    {
        m_spec = {.name = plainServerName(entry), .trusted = entry["trusted"].flag(false)};
        if (const Setting timeout = entry["timeout"]) {
            if (timeout.json().is_number() && timeout.json() < 1000)
                timeout.refuse("This is in milliseconds, and at least 1000.");
            m_spec.timeout = Milliseconds(timeout.wholeNumber(1000, 86'400'000));
            m_spec.startTimeout = std::max(m_spec.startTimeout, m_spec.timeout);
        }
        if (usesHttp(entry))
            readAddress(entry);
        else
            readProcess(entry);
        m_spec.secrets.removeDuplicates();
        return m_spec;
    }

private:
    void readAddress(const Setting& entry)
    {
        const QString what = "a URL that starts with http:// or https://";
        m_spec.url = QUrl(expand(entry["url"], entry["url"].requiredText(what)), QUrl::StrictMode);
        if (!isWebUrl(m_spec.url))
            entry["url"].refuse(QString("Expected %1.").arg(what));
        if (!m_spec.url.userInfo().isEmpty())
            entry["url"].refuse(R"(Belay does not support a password in the URL. Use "headers".)");
        noteSecretsIn(m_spec.url);

        for (const Setting& header : entry["headers"].members()) {
            if (!mcp::isHeaderName(header.key()))
                header.refuseKey("This is not the name of a header.");
            const QString value = valueOf(header).trimmed();
            if (!isPrintableAscii(value))
                header.refuse("A header can hold only printable ASCII.");
            m_spec.headers[header.key().toLower().toLatin1()] = value.toLatin1();
            m_spec.secrets << value << value.section(' ', -1);
            noteCredential(header.key(), value.section(' ', -1));
        }
    }

    void readProcess(const Setting& entry)
    {
        ProcessSpec& process = m_spec.process;
        process.folder = QDir::cleanPath(QDir(m_workspace).filePath(pathFrom(valueOf(entry["cwd"]))));
        const Setting command = entry["command"];
        process.program = pathFrom(expand(command, command.requiredText(R"(a program to start, or else a "url")")));
        // Cursor takes a whole command line here.
        if (!entry["args"].hasContent() && process.program.contains(' ')
            && !QDir(process.folder).exists(process.program)) {
            process.arguments = QProcess::splitCommand(process.program);
            process.program = process.arguments.value(0);
            process.arguments = process.arguments.mid(1);
        }
        for (const Setting& argument : entry["args"].items())
            process.arguments << valueOf(argument);
        noteSecretsIn(process.arguments);

        process.environment = minimalEnvironment(m_environment);
        for (const Setting& variable : entry["env"].members()) {
            if (variable.key().isEmpty() || variable.key().contains('='))
                variable.refuseKey("This is not the name of a variable.");
            if (!variable) {
                process.environment.remove(variable.key());
                continue;
            }
            process.environment.insert(variable.key(), valueOf(variable));
            noteVariable(variable.key(), process.environment.value(variable.key()));
        }
    }

    [[nodiscard]] QString pathFrom(QString text) const
    {
        return text.startsWith("~/") ? text.replace(0, 1, home()) : text;
    }

    [[nodiscard]] QString home() const { return m_environment.value("HOME", QDir::homePath()); }

    QString valueOf(const Setting& setting)
    {
        const Json& value = setting.json();
        return value.is_number() || value.is_boolean() ? toText(value) : expand(setting, setting.text({}));
    }

    QString expand(const Setting& setting, const QString& written)
    {
        static const QRegularExpression reference(R"(\$\$\{|\$\{([^}]*)\}?)");
        return withMatchesReplaced(written, reference, [&](const QRegularExpressionMatch& match) {
            if (match.captured() == "$${")
                return QString("${");
            return resolve(setting, match.captured().endsWith('}') ? match.captured(1) : "");
        });
    }

    QString resolve(const Setting& setting, const QString& reference)
    {
        const std::map<QString, QString> places{{"workspaceFolder", m_workspace},
                                                {"workspaceFolderBasename", QDir(m_workspace).dirName()},
                                                {"userHome", home()},
                                                {"pathSeparator", "/"},
                                                {"/", "/"}};
        if (const auto place = places.find(reference); place != places.end())
            return place->second;
        if (reference.startsWith("input:"))
            setting.refuse("Belay does not support ${input:…}. Use an environment variable, as in ${NAME}.");

        static const QRegularExpression variable(R"(\A(?:env:)?([A-Za-z_]\w*)(?::-(.*))?\z)");
        const QRegularExpressionMatch match = variable.match(reference);
        if (!match.hasMatch())
            setting.refuse(
                "Expected a variable as in ${NAME} or ${NAME:-default}. Write $${ for the characters themselves.");
        QString value = m_environment.value(match.captured(1));
        if (!value.isEmpty()) {
            noteVariable(match.captured(1), value);
            return value;
        }
        if (!match.hasCaptured(2))
            setting.refuse(QString("The environment variable %1 is not set.").arg(match.captured(1)));
        return match.captured(2);
    }

    void noteVariable(const QString& name, const QString& value)
    {
        if (minimalEnvironment(m_environment).contains(name))
            return;
        m_spec.secrets << value;
        noteCredential(name, value);
        noteSecretsIn(QUrl(value));
    }

    /// A short one, such as "postgres", may also be a word in the server's data, and a path only leads to one.
    void noteCredential(const QString& name, const QString& value)
    {
        static const QRegularExpression named("authorization|cookie|(?:key|token|secret|password|_pat)$",
                                              QRegularExpression::CaseInsensitiveOption);
        if (value.size() >= 12 && !value.startsWith('/') && named.match(name).hasMatch())
            m_spec.credentials << value;
    }

    void noteSecretsIn(const QUrl& url)
    {
        m_spec.secrets << url.password();
        noteCredential("password", url.password());
        for (const auto& item : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
            m_spec.secrets << item.second;
            noteCredential(item.first, item.second);
        }
    }

    void noteSecretsIn(const QStringList& arguments)
    {
        static const QRegularExpression named(R"((?:key|token|secret|password|bearer)[= ](\S+))",
                                              QRegularExpression::CaseInsensitiveOption);
        const QString line = arguments.join(' ');
        for (const QRegularExpressionMatch& match : named.globalMatch(line)) {
            m_spec.secrets << match.captured(1);
            noteCredential("key", match.captured(1));
        }
        for (const QString& argument : arguments)
            noteSecretsIn(QUrl(argument));
    }

    QString m_workspace;
    const QProcessEnvironment& m_environment;
    ServerSpec m_spec;
};

} // namespace

QString toolServerName(const QString& key)
{
    static const QRegularExpression others("[^A-Za-z0-9.-]+");
    return key.split(others, Qt::SkipEmptyParts).join('_');
}

std::vector<ServerSpec> readToolServers(const Setting& root, const QString& workspace,
                                        const QProcessEnvironment& environment)
{
    constexpr std::size_t maxServers = 100;
    std::vector<ServerSpec> servers;
    for (const char* key : {"mcpServers", "servers"}) {
        for (const Setting& entry : root[key].members()) {
            if (entry["disabled"].flag(false))
                continue;
            if (servers.size() == maxServers)
                entry.refuseKey(QString("A workspace can have at most %1 tool servers.").arg(maxServers));
            refuseUnsupportedKeys(entry);
            ServerSpec server = ToolServerReader(workspace, environment).read(entry);
            if (std::ranges::find(servers, server.name, &ServerSpec::name) != servers.end())
                entry.refuseKey(QString("Another server already has the name %1.").arg(server.name));
            servers.push_back(std::move(server));
        }
    }
    return servers;
}

} // namespace belay
