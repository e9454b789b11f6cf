#include "app/tools/workspace/settings.h"

#include "app/config/config_file.h"
#include "app/config/json_edit.h"
#include "app/config/kept_secrets.h"
#include "app/sources/driver.h"
#include "app/tools/catalog/catalog.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/cell.h"
#include "models/base/digest.h"
#include "models/protocol/tool_arguments.h"

#include <QRegularExpression>
#include <QUrl>

namespace belay {
namespace {

using arguments::need;

struct Section
{
    QString name;
    bool hasEntries = true; ///< Its keys are those of each of its named entries.
    QStringList plainKeys;
    QString address;        ///< The key that says where its secrets are sent.
    QStringList secretKeys; ///< They are never shown, and go when the address changes.
    QStringList localKeys;  ///< Only for somebody at the machine.
};

const std::vector<Section>& sections()
{
    static const std::vector<Section> all{
        {"sources",
         true,
         {"edits", "hide", "show", "ignore", "about", "notes", "labels"},
         "url",
         {"token", "read_url"}},
        {"actions", true, {"title", "description", "source", "params", "checks", "effects"}},
        {"providers", true, {"api", "context_tokens", "reasoning_effort"}, "base_url", {"api_key_env", "headers"}},
        {"models", false, {"fast", "complex"}},
        {"mcpServers", true, {"trusted"}, "url", {"headers"}, {"command", "args", "env", "disabled"}},
        {"retention", false, {"transcript_days", "row_days"}},
        {"webhooks", true, {}, {}, {"url"}},
        {"slack", false, {"channel", "buttons", "rows"}, {}, {"bot_token", "app_token"}}};
    return all;
}

Json contentsOf(const QByteArray& text)
{
    return need(readSettings<Json>("belay.json", text, [](const Setting& root) { return root.json(); }));
}

QString addressWithoutSecrets(const Section& section, const QString& address)
{
    if (section.name == "sources" && !isService(address))
        return driverFor(address).publicUrl(address);
    return address.contains('@') || address.contains('?')
        ? QUrl(address).toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery)
        : address;
}

Json visibleEntry(const Section& section, const Json& entry, bool isLocal)
{
    Json visible = Json::object();
    for (const auto& item : entry.items()) {
        const QString key = QString::fromStdString(item.key());
        if (section.plainKeys.contains(key) || (isLocal && section.localKeys.contains(key) && key != "env"))
            visible[item.key()] = item.value();
        else if (key == section.address)
            visible[item.key()] = addressWithoutSecrets(section, stringIn(item.value()));
    }
    return visible;
}

[[noreturn]] void refuseFromAfar(const QString& what)
{
    throw Error{ErrorCode::Forbidden, what + " That can only be set on the server's own machine."};
}

void checkAddressFromAfar(const Section& section, const SettingEdit& edit)
{
    // libpq would take an "@" in the option's value for the end of the user's name, and what follows for the address.
    static const QRegularExpression plainOptions(R"(\A(sslmode=[a-z-]+)?\z)");
    const QString address = urlOfLocation(stringIn(edit.value));
    if (section.name != "sources" || isService(address))
        return;
    const QUrl url(address, QUrl::StrictMode);
    if (url.host().isEmpty() || url.hasFragment() || !plainOptions.match(url.query()).hasMatch()
        || !driverFor(address).localFile(address).isEmpty())
        refuseFromAfar("This names a file, a socket or an option other than sslmode.");
    if (edit.secret.isEmpty() || url.userName().isEmpty())
        refuseFromAfar("Without a user and a password, this would sign in with the server's own.");
}

class SettingsEditor
{
public:
    SettingsEditor(const QString& workspace, bool isLocal)
        : m_text(need(readConfigFile(configPath(workspace)))), m_secrets(keptSecrets(workspace)), m_isLocal(isLocal)
    {
        // Those of the file as it is now stay, since a failed commit puts it back.
        for (const QString& variable : namesOfSecrets()) {
            if (!m_text.contains(variable.toLatin1()))
                m_secrets.erase(variable.toStdString());
        }
    }

    EditedSettings run(SettingEdits edits)
    {
        std::stable_partition(edits.begin(), edits.end(),
                              [](const SettingEdit& edit) { return isAddress(sectionOf(edit), edit); });
        if (std::ranges::any_of(edits, [](const SettingEdit& edit) {
                return edit.path.value(0) == "sources" && isAddress(sectionOf(edit), edit);
            }))
            nameTheOnlySource(edits);
        for (const SettingEdit& edit : edits)
            make(sectionOf(edit), edit);
        return {m_text, m_secrets};
    }

private:
    [[nodiscard]] QStringList namesOfSecrets() const
    {
        QStringList names;
        for (const auto& secret : m_secrets.items())
            names << QString::fromStdString(secret.key());
        return names;
    }

    /// Beside a second source, an action or a watch that names none would make the file invalid.
    void nameTheOnlySource(const SettingEdits& edits)
    {
        const Json file = contentsOf(m_text);
        const Json& sources = member(file, "sources");
        if (sources.size() != 1 || !sources.is_object() || sources.contains(edits.front().path.value(1).toStdString()))
            return;
        const auto name = [&](const QStringList& path, const Json& entry) {
            if (entry.is_object() && !entry.contains("source"))
                m_text = need(withKeySet(m_text, path + QStringList{"source"}, sources.begin().key()));
        };
        for (const auto& action : member(file, "actions").items())
            name({"actions", QString::fromStdString(action.key())}, action.value());
        for (const auto& automation : member(file, "automations").items())
            name({"automations", QString::fromStdString(automation.key()), "watch"},
                 member(automation.value(), "watch"));
    }

    static const Section& sectionOf(const SettingEdit& edit)
    {
        const auto found = std::ranges::find(sections(), edit.path.value(0), &Section::name);
        if (found == sections().end())
            throw Error{ErrorCode::Invalid, "No form sets this. Edit belay.json instead."};
        return *found;
    }

    static qsizetype depthOf(const Section& section) { return section.hasEntries ? 2 : 1; }

    static bool isAddress(const Section& section, const SettingEdit& edit)
    {
        return !section.address.isEmpty() && edit.path.mid(depthOf(section)) == QStringList{section.address};
    }

    void check(const Section& section, const SettingEdit& edit) const
    {
        const QString key = edit.path.value(depthOf(section));
        const bool isLocalKey = section.localKeys.contains(key);
        const bool isSecretKey = section.secretKeys.contains(key);
        if (!isLocalKey && !isSecretKey && !section.plainKeys.contains(key) && !isAddress(section, edit))
            throw Error{ErrorCode::Invalid,
                        QString("No form sets %1. Edit belay.json instead.").arg(edit.path.join('.'))};
        if (m_isLocal)
            return;
        if (isLocalKey)
            refuseFromAfar("This would start a program.");
        const bool isExpanded = section.name != "actions";
        if ((isExpanded && toText(edit.value).contains("${")) || key == "read_url"
            || (key == "api_key_env" && (edit.secret.isEmpty() || !edit.value.is_null())))
            refuseFromAfar("This names one of the server's variables or roles.");
        if (!isAddress(section, edit))
            return;
        checkAddressFromAfar(section, edit);
        const Json file = contentsOf(m_text);
        if (toText(member(cellAt(cellAt(file, section.name), edit.path.at(1)), "settings")).contains("${"))
            refuseFromAfar("Its \"settings\" would send one of the server's variables to the new address.");
    }

    void make(const Section& section, const SettingEdit& edit)
    {
        const bool removes = edit.value.is_null() && edit.secret.isEmpty();
        if (!removes || edit.path.size() != depthOf(section))
            check(section, edit);
        if (isAddress(section, edit)) {
            const QStringList entry = edit.path.first(depthOf(section));
            for (const QString& key : section.secretKeys)
                m_text = need(withKeyRemoved(m_text, entry + QStringList{key}));
            // A built-in provider would otherwise send its usual key to the new address.
            if (section.name == "providers" && !removes)
                m_text = need(withKeySet(m_text, entry + QStringList{"api_key_env"}, ""));
            if (section.name == "sources")
                isolateIfNamedFromAfar(section, entry, urlOfLocation(stringIn(edit.value)));
        }
        m_text =
            need(removes ? withKeyRemoved(m_text, edit.path) : withKeySet(m_text, edit.path, valueOf(section, edit)));
    }

    /// A new password for the same address leaves it as whoever named that address had it.
    void isolateIfNamedFromAfar(const Section& section, const QStringList& entry, const QString& address)
    {
        const Json file = contentsOf(m_text);
        const QString before = stringIn(member(cellAt(cellAt(file, section.name), entry.back()), "url"));
        if (addressWithoutSecrets(section, before) == address)
            return;
        const QStringList key = entry + QStringList{"isolated"};
        m_text = need(m_isLocal || isService(address) ? withKeyRemoved(m_text, key) : withKeySet(m_text, key, true));
    }

    Json valueOf(const Section& section, const SettingEdit& edit)
    {
        const QString text = stringIn(edit.value);
        const bool isDatabase = section.name == "sources" && isAddress(section, edit);
        const QString url = isDatabase && !text.startsWith("${") ? urlOfLocation(text) : text;
        if (isDatabase && !driverFor(url).passwordsIn(url).empty())
            throw Error{ErrorCode::Invalid, "The address holds a password. Give that in its own field."};
        if (edit.secret.isEmpty())
            return isDatabase ? Json(url) : edit.value;
        if (section.plainKeys.contains(edit.path.value(depthOf(section))) || text.endsWith('$'))
            throw Error{ErrorCode::Invalid, edit.path.join('.') + " takes no secret."};
        const QString variable = keptSecretPrefix + digestOf(newSecret().toLatin1()).left(16).toUpper();
        m_secrets[variable.toStdString()] = isDatabase ? QString(QUrl::toPercentEncoding(edit.secret)) : edit.secret;
        if (edit.path.back() == "api_key_env")
            return variable;
        const QString reference = "${" + variable + '}';
        return isDatabase ? driverFor(url).withPassword(url, "password", reference) : text + reference;
    }

    QByteArray m_text;
    Json m_secrets;
    bool m_isLocal;
};

} // namespace

Result<Json> visibleSettings(const QString& workspace, const Actor& actor)
{
    return arguments::caught([&] {
        const Json file = contentsOf(need(readConfigFile(configPath(workspace))));
        Json visible = Json::object();
        for (const Section& section : sections()) {
            const Json& given = cellAt(file, section.name);
            if (!given.is_object())
                continue;
            Json& shown = visible[section.name.toStdString()];
            shown = section.hasEntries ? Json::object() : visibleEntry(section, given, isAtTheMachine(actor));
            for (auto entry = given.begin(); section.hasEntries && entry != given.end(); ++entry)
                shown[entry.key()] = visibleEntry(section, entry.value(), isAtTheMachine(actor));
        }
        return visible;
    });
}

Result<EditedSettings> withEdits(const QString& workspace, const QProcessEnvironment& environment,
                                 const SettingEdits& edits, const Actor& actor)
{
    return arguments::caught([&] {
        EditedSettings edited = SettingsEditor(workspace, isAtTheMachine(actor)).run(edits);
        Result<Config> config = loadConfig(workspace, withSecrets(environment, edited.secrets), edited.text);
        // The place is in a text that nobody will see.
        if (!config)
            throw Error{ErrorCode::Invalid, config.error().message.section("belay.json:", -1).section(": ", 1)};
        need(Catalog::open(config->sources, config->actions, config->limits));
        edited.config = *std::move(config);
        return edited;
    });
}

Result<> saveSettings(const QString& workspace, const EditedSettings& edited)
{
    const Result<> kept = writeKeptSecrets(workspace, edited.secrets);
    return kept ? writeSettings(workspace, edited.text) : kept;
}

} // namespace belay
