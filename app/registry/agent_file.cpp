#include "app/registry/agent_file.h"

#include "app/offline/offline_model.h"
#include "app/workspace/config_file.h"
#include "models/domain/text.h"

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

QStringList readToolNames(const Setting& setting)
{
    QStringList names;
    for (const Setting& item : setting.items()) {
        names << item.requiredText("a tool's name");
        if (const Result<> allowed = checkAgentTool(names.back()); !allowed)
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

AgentFile readAgent(const Setting& root, const Config& config, const QString& name, const QDir& folder)
{
    if (!root)
        root.expected("an object");
    root.allowKeys({"name", "persona", "system_message", "fast_llm_model", "complex_llm_model", "tools",
                    "add_base_tools", "handler_path_or_dict"});
    if (root["name"].text(name).trimmed() != name)
        root["name"].refuse(QString("Expected \"%1\", as the file is named. Change one of the two.").arg(name));

    AgentFile file{AgentBuilder(name)};
    file.builder.fastModel(readModelReference(root["fast_llm_model"], config.providers))
        .complexModel(readModelReference(root["complex_llm_model"], config.providers))
        .persona(readPersona(root["persona"]))
        .systemMessage(root["system_message"].text({}).trimmed())
        .tools(readToolNames(root["tools"]))
        .baseTools(root["add_base_tools"].flag(true));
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
