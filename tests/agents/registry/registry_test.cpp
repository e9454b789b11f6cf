#include "app/agents/registry/agent_builder.h"
#include "app/tools/catalog/tools.h"
#include "app/tools/workspace/workspace.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <thread>

using namespace belay;
using namespace belay::test;

class RegistryTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder;
    std::unique_ptr<Registry> registry;
    Config config;

    /// `variables` are as in "A=1 B=2".
    void open(const QByteArray& settings, const QString& variables = {})
    {
        QProcessEnvironment environment;
        for (const QString& variable : variables.split(' ', Qt::SkipEmptyParts))
            environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
        writeFile(configPath(folder->path()), settings);
        config = must(loadConfig(folder->path(), environment));
        registry = std::make_unique<Registry>(folder->path(), environment);
    }

    void put(const QString& file, const QByteArray& text)
    {
        QDir().mkpath(folder->filePath("agents"));
        writeFile(folder->filePath("agents/" + file), text);
    }

    std::shared_ptr<const AgentProfile> get(const QString& name) { return must(registry->get(config, name)); }

    QStringList listed()
    {
        QStringList names;
        for (const AgentInfo& agent : registry->list(config))
            names << agent.name + (agent.problem.isEmpty() ? "" : "!");
        return names;
    }

private slots:
    void init()
    {
        folder = std::make_unique<QTemporaryDir>();
        open("{}");
    }

    void aRegistrationComesBeforeAFileAndAFileBeforeTheDefault()
    {
        QCOMPARE(get({})->info.name, "ops");
        QCOMPARE(get("scout")->info.kind, AgentKind::Default);
        QCOMPARE(get("scout")->info.tools.size(), std::ssize(builtInTools()));
        put("scout.json", R"({"persona": "From the file"})");
        QCOMPARE(get("scout")->info.kind, AgentKind::File);
        VERIFY_OK(registry->add(AgentBuilder("scout").persona("From code")));
        QCOMPARE(get("scout")->info.kind, AgentKind::Registered);
        registry->reset();
        QCOMPARE(get("scout")->info.persona, "From code");

        VERIFY_OK(registry->erase("scout"));
        QCOMPARE(get("scout")->info.kind, AgentKind::Default);
        QVERIFY(!QFile::exists(folder->filePath("agents/scout.json")));
    }

    void anAgentIsBuiltOnceForAllThreads()
    {
        put("scout.json", "{}");
        std::array<std::shared_ptr<const AgentProfile>, 8> found;
        {
            std::vector<std::jthread> threads;
            threads.reserve(found.size());
            for (auto& profile : found)
                threads.emplace_back([this, &profile] { profile = get("scout"); });
        }
        QCOMPARE(std::ranges::count(found, get("scout")), std::ssize(found));
    }

    void anOverrideLastsForOneRun()
    {
        open(R"({"models": {"fast": "ollama/usual"}})");
        QCOMPARE(must(registry->get(config, "ops", "ollama/other"))->info.model, "ollama/other");
        const auto usual = get("ops");
        QCOMPARE(usual->info.model, "ollama/usual");
        QVERIFY(must(registry->get(config, "ops", {}, LlmMode::Mock))->info.offline);
        QCOMPARE(get("ops"), usual);
        config.fastModel = "ollama/newer";
        QCOMPARE(get("ops")->info.model, "ollama/newer");
    }

    void editsByHandAreNoticedAtOnce()
    {
        for (const char* rate : {"1", "2", "3"}) {
            put("limits.json", QByteArray(R"({"requests_per_minute": N})").replace('N', rate));
            put("scout.json", R"({"handler_path_or_dict": "limits.json"})");
            QCOMPARE(get("scout")->policy.requestsPerMinute, QByteArray(rate).toDouble());
        }
        QCOMPARE(listed(), QStringList({"ops", "scout"}));
        put("scout.json", R"({"handler_path_or_dict": "limitz.json"})");
        VERIFY_ERROR(registry->get(config, "scout"), ErrorCode::Configuration, "There is no file");
        QVERIFY(QFile::remove(folder->filePath("agents/scout.json")));
        QCOMPARE(get("scout")->info.kind, AgentKind::Default);
    }

    void theModelIsTheFirstThatIsSet_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<QString>("variables");
        QTest::addColumn<QString>("expected");
        const auto row = [](const QByteArray& file, const QByteArray& settings, const QString& variables,
                            const char* expected) {
            QTest::newRow(expected) << file << settings << variables << expected;
        };
        const QByteArray own = R"("fast_llm_model": "ollama/of", "complex_llm_model": "ollama/oc")";
        const QByteArray deep = R"("persona": "analyst")";
        const QByteArray models = R"({"models": {"fast": "ollama/f", "complex": "ollama/c"}})";
        const QString all = "FASTMODEL=ollama/ef COMPLEXMODEL=ollama/ec ANTHROPIC_API_KEY=k";
        row(own, models, all + " NIGHT_OWLMODEL=ollama/n LLM_MODE=mock", "mock: the mode");
        row(own, models, all + " NIGHT_OWLMODEL=ollama/n", "ollama/n: NIGHT_OWLMODEL");
        row(own, models, all, "ollama/of: its own fast_llm_model");
        row(own + ',' + deep, models, all, "ollama/oc: its own complex_llm_model, since its persona prefers");
        row("", models, all, "ollama/ef: FASTMODEL");
        row(deep, models, all, "ollama/ec: COMPLEXMODEL, since");
        row(R"("persona": "Terse")", models, "ANTHROPIC_API_KEY=k", "ollama/f: models.fast");
        row(R"("persona": {"prefers_complex_model": true})", models, "", "ollama/c: models.complex");
        row(deep, R"({"models": {"fast": "ollama/f"}})", "ANTHROPIC_API_KEY=k",
            "ollama/f: models.fast in belay.json, since no complex model is set");
        row(deep, "{}", "ANTHROPIC_API_KEY=k", "anthropic/claude-opus-4-8: ANTHROPIC_API_KEY");
        row("", "{}", "", "mock: no other model");
    }

    void theModelIsTheFirstThatIsSet()
    {
        QFETCH(QByteArray, file);
        QFETCH(QByteArray, settings);
        QFETCH(QString, variables);
        QFETCH(QString, expected);
        open(settings, variables);
        put("night owl.json", '{' + file + '}');
        const AgentInfo agent = get("night owl")->info;
        VERIFY_CONTAINS(agent.model + ": " + agent.modelReason, expected);
    }

    void anAgentWithoutAModelIsStillDescribed()
    {
        open("{}", "LLM_MODE=live");
        const AgentInfo agent = must(registry->preview(config, "scout", R"({"persona": "guide"})"));
        VERIFY_CONTAINS(agent.problem, "needs a real model");
        QCOMPARE(agent.persona, "guide");
    }

    void aFileIsSavedAsTypedAndEveryKeyIsRead()
    {
        const QString text = QChar(QChar::ByteOrderMark)
            + QString(R"(// Mine.
            {"name": "Zoë", "persona": "Auditor", "system_message": "Answer in %1 French.",
             "tools": ["run_sql", "remember", "describe_ontology", "run_sql"], "add_base_tools": false,
             "handler_path_or_dict": {"requests_per_minute": 0.5, "fallback_models": ["ollama/a", "openai/b"]}})")
                  .replace("\n", "\r\n");
        const AgentInfo preview = must(registry->preview(config, "Zoë", text));
        QVERIFY(!QFile::exists(folder->filePath("agents")));
        VERIFY_OK(registry->add(AgentBuilder("Zoë")));
        VERIFY_OK(registry->save("Zoë", text));
        QCOMPARE(readFile(folder->filePath("agents/Zoë.json")), text.toUtf8());

        const auto agent = get("Zoë");
        QCOMPARE(agent->info.tools, QStringList({"describe_ontology", "run_sql", "remember"}));
        QCOMPARE(agent->info.tools, preview.tools);
        QCOMPARE(agent->policy.requestsPerMinute, 0.5);
        QCOMPARE(agent->policy.fallbackModels, QStringList({"ollama/a", "openai/b"}));
        for (const char* part : {"You are Zoë", "sceptical auditor", "%1 French", "Use remember", "COMMAND_CENTER"})
            VERIFY_CONTAINS(agent->systemPrompt, part);
        QVERIFY(!get("ops")->systemPrompt.contains(proposeActionTool));
        config.sources.push_back({.name = "shop", .url = "sqlite:shop.db", .edits = true});
        for (const char* tool : {proposeActionTool, spawnAgentTool, callTowerTool}) {
            QVERIFY(!agent->systemPrompt.contains(tool));
            QVERIFY(get("ops")->systemPrompt.contains(tool));
        }
    }

    void aMistakeIsNamedWithItsPlace_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* text, const char* expected) {
            QTest::addRow("%s", text) << QByteArray(text) << expected;
        };
        row("null", "1:1: Expected an object");
        row(R"({"name": "other"})", R"(1:10: name: Expected "scout")");
        row(R"({"personna": ""})", R"(1:2: personna: Unknown key. Did you mean "persona"?)");
        row(R"({"persona": 3})", "1:13: persona: Expected a string, or an object");
        row(R"({"tools": "run_sql"})", "1:11: tools: Expected a list");
        row(R"({"tools": ["telepathy"]})", R"(1:12: tools[0]: Belay has no tool "telepathy")");
        row(R"({"tools": ["approve_action"]})", "1:12: tools[0]: No agent can have");
        row(R"({"tools": ["reject_action"]})", "1:12: tools[0]: No agent can have");
        row(R"({"tools": ["execute_action"]})", "1:12: tools[0]: No agent can have");
        row(R"({"fast_llm_model": "gpt-4o"})", "1:20: fast_llm_model: Expected PROVIDER/MODEL");
        row(R"({"handler_path_or_dict": {"requests_per_minute": 0}})",
            "1:50: handler_path_or_dict.requests_per_minute");
        row(R"({"handler_path_or_dict": {"fallback_models": ["mock"]}})",
            "1:47: handler_path_or_dict.fallback_models[0]");
        row(R"({"handler_path_or_dict": "."})", "1:26: handler_path_or_dict: There is no file");
    }

    void aMistakeIsNamedWithItsPlace()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, expected);
        VERIFY_ERROR(registry->preview(config, "scout", text), ErrorCode::Invalid, "scout.json:" + expected);
        put("scout.json", text);
        VERIFY_ERROR(registry->get(config, "scout"), ErrorCode::Configuration, "scout.json:" + expected);
        QCOMPARE(must(registry->describe(config, "scout")).text.toUtf8(), text);
        QCOMPARE(listed(), QStringList({"ops", "scout!"}));
    }

    void theBuilderGivesNoToolThatDecides()
    {
        VERIFY_OK(registry->add(AgentBuilder("sly").tools({"approve_action"})));
        VERIFY_ERROR(registry->get(config, "sly"), ErrorCode::Configuration, "only a person decides");
    }

    void aBrokenLinkIsNotTheDefaultAgent()
    {
        put("other.json", "{}");
        QVERIFY(QFile::link("gone", folder->filePath("agents/scout.json")));
        VERIFY_ERROR(registry->get(config, "scout"), ErrorCode::Configuration, "Cannot read it");
    }

    void aNameIsNeverAPath()
    {
        for (const QString& name :
             QStringList{"../belay", "a/b", "a\\b", ".", "..", " a", "a ", "a\n", "Belay", "owner", QString(65, 'a')}) {
            VERIFY_ERROR(registry->get(config, name), ErrorCode::Invalid, "name");
            VERIFY_ERROR(registry->describe(config, name), ErrorCode::Invalid, "name");
            VERIFY_ERROR(registry->preview(config, name, "{}"), ErrorCode::Invalid, "name");
            VERIFY_ERROR(registry->save(name, "[]"), ErrorCode::Invalid, "name");
            VERIFY_ERROR(registry->erase(name), ErrorCode::Invalid, "name");
            VERIFY_ERROR(registry->add(AgentBuilder(name)), ErrorCode::Invalid, "name");
        }
        QCOMPARE(readFile(configPath(folder->path())), "{}");
    }

    void theDemoShipsACrewThatChangesNothing()
    {
        QVERIFY(QFile::remove(configPath(folder->path())));
        VERIFY_OK(initDemoWorkspace(folder->path()));
        QCOMPARE(listed(), QStringList({"ops", "hacker", "planner", "safecracker"}));
        for (const char* name : {"hacker", "planner", "safecracker"})
            QVERIFY(!get(name)->info.tools.contains(proposeActionTool));
    }
};

BELAY_TEST(RegistryTest)
#include "registry_test.moc"
