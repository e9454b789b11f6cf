#include "app/agents/registry/agent_file.h"

#include "app/agents/offline/offline_model.h"
#include "app/config/config_file.h"
#include "models/base/text.h"

#include <QDir>
#include <QFileInfo>

namespace belay {
namespace {

Persona readPersona(const Setting& setting)
{
    if (!setting || setting.json().is_string())
        return personaOf(setting.text({}).trimmed());
    if (!setting.json().is_object())
        setting.expected(R"(a string, or an object with "description" and "prefers_complex_model")");
    setting.allowKeys({"description", "prefers_complex_model"});
    Persona persona = personaOf(setting["description"].text({}).trimmed());
    persona.prefersComplex = setting["prefers_complex_model"].flag(persona.prefersComplex);
    return persona;
}

QStringList readToolNames(const Setting& setting, const Config& config)
{
    QStringList names;
    for (const Setting& item : setting.items()) {
        names << item.requiredText("a tool's name");
        if (const Result<> allowed = checkAgentTool(names.back(), config); !allowed)
            item.refuse(allowed.error().message);
    }
    return names;
}

CallPolicy readPolicy(const Setting& setting, const Config& config)
{
    setting.allowKeys({"requests_per_minute", "fallback_models"});
    CallPolicy policy;
    if (const Setting rate = setting["requests_per_minute"])
        policy.requestsPerMinute = rate.number(0.01, 1'000'000);
    for (const Setting& item : setting["fallback_models"].items()) {
        if (item.requiredText("PROVIDER/MODEL").section('/', 0, 0) == offlineModel)
            item.refuse("The offline model cannot stand in for a real one. Expected PROVIDER/MODEL.");
        policy.fallbackModels << readModelReference(item, config.providers);
    }
    return policy;
}

void readHandlerFile(const Setting& setting, const Config& config, const QDir& folder, AgentFile& file)
{
    file.handlerPath = QDir::cleanPath(folder.absoluteFilePath(setting.requiredText("a path or an object")));
    if (!QFileInfo(file.handlerPath).isFile()) {
        setting.refuse(QString("There is no file %1. The path is relative to the agent's file.")
                           .arg(revealInvisible(shortened(file.handlerPath, 300))));
    }
    const Result<QByteArray> text = readConfigFile(file.handlerPath);
    if (!text)
        setting.refuse(text.error().message);
    const Result<CallPolicy> policy = readSettings<CallPolicy>(
        file.handlerPath, *text, [&config](const Setting& root) { return readPolicy(root, config); });
    if (!policy)
        setting.refuse(policy.error().message);
    file.handlerText = *text;
    file.builder.policy(*policy);
}

LanguageServer readLanguageServer(const Setting& setting)
{
    if (!setting)
        return {"clangd", {"--background-index=false"}, {"c", "cc", "cpp", "cxx", "h", "hpp"}};
    setting.allowKeys({"command", "args", "extensions"});
    LanguageServer server{setting["command"].requiredText("a program's name or path")};
    for (const Setting& item : setting["args"].items())
        server.arguments << item.requiredText("an argument");
    for (const Setting& item : setting["extensions"].items())
        server.extensions << item.requiredText("an extension, such as \"py\"").section('.', -1).toLower();
    if (server.extensions.isEmpty())
        setting["extensions"].expected(R"(a list of the files' extensions, such as ["py"])");
    return server;
}

WorkstationSettings readWorkstation(const Setting& root)
{
    WorkstationSettings settings;
    if (const Setting folder = root["folder"])
        settings.folder = folder.requiredText("a folder's path");
    if (const Setting lines = root["vfs_max_window_lines"])
        settings.windowLines = lines.wholeNumber(1, 10'000);
    if (const Setting seconds = root["shell_seconds"])
        settings.shellTime = std::chrono::seconds(seconds.wholeNumber(1, 3'600));
    for (const Setting& name : root["show_files"].items()) {
        settings.shownFiles << name.requiredText("a file's name");
        if (settings.shownFiles.back().contains('/'))
            name.expected(R"(a name or a wildcard without a folder, such as ".env.test")");
    }

    const Setting image = root["docker_image"];
    const QString imageName = image ? image.requiredText("an image's name") : "debian:stable-slim";
    if (imageName.startsWith('-'))
        image.expected("an image's name");
    // Whoever names an image expects a container, and must not get this machine's shell instead.
    if (image && !root["enable_docker"])
        image.refuse("An image is used only with \"enable_docker\": true. Add that, or remove this key.");
    if (root["enable_docker"].flag(false))
        settings.containerImage = imageName;
    if (LanguageServer server = readLanguageServer(root["language_server"]); root["enable_lsp"].flag(false))
        settings.languageServer = std::move(server);
    return settings;
}

AgentFile readAgent(const Setting& root, const Config& config, const QString& name, const QDir& folder)
{
    if (!root)
        root.expected("an object");
    root.allowKeys({"name", "persona", "system_message", "fast_llm_model", "complex_llm_model", "tools",
                    "add_base_tools", "handler_path_or_dict", "folder", "vfs_max_window_lines", "with_dangerous_shell",
                    "shell_seconds", "enable_docker", "docker_image", "enable_lsp", "language_server", "show_files"});
    if (root["name"].text(name).trimmed() != name)
        root["name"].refuse(QString("Expected \"%1\", as the file is named. Change one of the two.").arg(name));

    AgentFile file{AgentBuilder(name)};
    file.builder.fastModel(readModelReference(root["fast_llm_model"], config.providers))
        .complexModel(readModelReference(root["complex_llm_model"], config.providers))
        .persona(readPersona(root["persona"]))
        .systemMessage(root["system_message"].text({}).trimmed())
        .tools(readToolNames(root["tools"], config))
        .baseTools(root["add_base_tools"].flag(true))
        .dangerousShell(root["with_dangerous_shell"].flag(false))
        .workstation(readWorkstation(root));
    if (const Setting handler = root["handler_path_or_dict"]; handler.json().is_string())
        readHandlerFile(handler, config, folder, file);
    else
        file.builder.policy(readPolicy(handler, config));
    return file;
}

} // namespace

Result<AgentFile> readAgentFile(const Config& config, const QString& name, const QString& path, const QByteArray& text)
{
    return readSettings<AgentFile>(
        path, text, [&](const Setting& root) { return readAgent(root, config, name, QFileInfo(path).absoluteDir()); });
}

} // namespace belay
