#include "views/setup/model_dialog.h"

#include "models/base/text.h"
#include "views/common/layout.h"
#include "views/common/menus.h"
#include "views/setup/keychain.h"

namespace belay {
namespace {

struct Service
{
    const char* provider;
    const char* title;
    const char* baseUrl;
    const char* keyVariable;
    const char* model;
    const char* addressExample = nullptr; ///< Set if the user says where it is.
};

// A well-known key only ever goes to its own service, so those have no field for an address.
constexpr std::array services{
    Service{"anthropic", "Anthropic", "", "ANTHROPIC_API_KEY", "claude-opus-4-8"},
    Service{"openai", "OpenAI", "", "OPENAI_API_KEY", ""},
    Service{"gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", ""},
    Service{"openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", ""},
    Service{"ollama", "Ollama", "", "", "", "http://127.0.0.1:11434/v1"},
    Service{"custom", QT_TRANSLATE_NOOP("belay::ModelDialog", "llama.cpp, vLLM or another OpenAI-compatible server"),
            "", "CUSTOM_API_KEY", "", "http://127.0.0.1:8080/v1"},
};

QWidget* captioned(const QString& caption, QLineEdit* field, const QString& name)
{
    field->setObjectName(name);
    field->setAccessibleName(caption);
    field->setTextMargins(space::xs, 0, space::xs, 0);
    return boxed(column({new Label(caption, Type::SmallStrong, Tone::Muted), field}, space::s, {0, space::xs, 0, 0}));
}

} // namespace

ModelDialog::ModelDialog(Places places, QWidget* parent)
    : Dialog("modelDialog", tr("Connect a model"), parent), m_places(std::move(places))
{
    addText(tr("It must be able to call tools. Your questions, and the rows that agents read, are sent to it."));
    std::vector<Choice::Option> options;
    options.reserve(services.size());
    for (const Service& service : services)
        options.push_back({service.provider, tr(service.title)});
    m_service->offer(options, {});
    m_service->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    addField(tr("Service"), m_service);
    m_addressField = captioned(tr("Address"), m_address, "modelAddress");
    m_keyField = captioned(tr("Key"), m_key, "modelKey");
    m_keyField->layout()->addWidget(m_keyAdvice);
    m_key->setEchoMode(QLineEdit::Password);
    m_model->setPlaceholderText(tr("The service's name for it"));
    auto* list = new QAction(tr("Choose from the service's models"), this);
    list->setObjectName("listModels");
    auto* listButton = new Button(list, Button::Link);
    connect(list, &QAction::triggered, this, [this, listButton] { offerModels(listButton); });
    QWidget* modelField = captioned(tr("Model"), m_model, "modelName");
    modelField->layout()->addWidget(listButton);
    for (QWidget* field : {m_addressField, m_keyField, modelField})
        body()->addWidget(field);
    body()->addWidget(m_verdict);
    body()->addStretch();
    auto* tryIt = new QAction(tr("Test connection"), this);
    tryIt->setObjectName("testModel");
    addSideButton(tryIt);

    connect(tryIt, &QAction::triggered, this, &ModelDialog::test);
    connect(addConfirmation(tr("Use this model")), &QAction::triggered, this, &ModelDialog::use);
    connect(m_service, &Choice::chosen, this, &ModelDialog::showService);
    for (const QLineEdit* field : {m_address, m_model, m_key})
        connect(field, &QLineEdit::textEdited, this, &ModelDialog::abandonTest);
    probeKeychain(this, [this](const Result<>& keychain) {
        m_hasKeychain = keychain.ok();
        showKeyAdvice();
    });
    showService();
}

void ModelDialog::showService()
{
    const Service& service = services.at(static_cast<std::size_t>(m_service->currentIndex()));
    abandonTest();
    m_key->clear();
    m_address->clear();
    m_model->setText(service.model);
    m_address->setPlaceholderText(service.addressExample);
    m_addressField->setVisible(service.addressExample != nullptr);
    m_keyField->setVisible(*service.keyVariable != '\0');
    showKeyAdvice();
}

void ModelDialog::showKeyAdvice()
{
    const Service& service = services.at(static_cast<std::size_t>(m_service->currentIndex()));
    if (service.addressExample)
        m_key->setPlaceholderText(tr("Only if the server asks for one"));
    else if (m_places.hasKey(service.keyVariable))
        m_key->setPlaceholderText(tr("Leave empty to use the key that Belay already has"));
    else
        m_key->setPlaceholderText(tr("Paste it here"));
    const QString advice = m_hasKeychain
        ? tr("It is kept in the system keychain, never in a file. The belay command reads it from %1 instead.")
        : tr("No system keychain can be used, so a pasted key lasts until Belay closes. To keep it, set %1 before you "
             "start Belay.");
    m_keyAdvice->display(advice.arg(service.keyVariable));
}

Result<ModelSetup> ModelDialog::typedSetup(bool needsModel) const
{
    const Service& service = services.at(static_cast<std::size_t>(m_service->currentIndex()));
    ModelSetup setup{service.provider, service.addressExample ? m_address->text().trimmed() : service.baseUrl,
                     service.keyVariable, m_key->text().trimmed(), m_model->text().trimmed()};
    if (setup.provider == "custom" && setup.baseUrl.isEmpty())
        return Error{ErrorCode::Invalid, tr("Give the server's address, such as %1.").arg(service.addressExample)};
    if (needsModel && setup.model.isEmpty())
        return Error{ErrorCode::Invalid, tr("Name the model, as the service calls it.")};
    // A key that was given for an earlier address must not go to this one.
    if (service.addressExample && setup.key.isEmpty())
        setup.keyVariable.clear();
    if (setup.key.isEmpty() && !setup.keyVariable.isEmpty() && !m_places.hasKey(setup.keyVariable))
        return Error{ErrorCode::Invalid, tr("Paste a key, or set %1 and start Belay again.").arg(setup.keyVariable)};
    return setup;
}

void ModelDialog::test()
{
    abandonTest();
    const Result<ModelSetup> setup = typedSetup();
    if (!setup)
        return m_verdict->displayError(setup.error().message);
    m_verdict->display({"clock", {}, Tone::Accent}, tr("Waiting for %1…").arg(setup->model));
    m_test = new QObject(this);
    m_places.testModel(*setup, m_test, [this, model = setup->model](const Result<ModelVerdict>& verdict) {
        if (!verdict)
            return m_verdict->displayError(verdict.error().message);
        m_verdict->display(statusOf(verdict->warning.isEmpty() ? Severity::Success : Severity::Attention),
                           (tr("%1 answers at %2").arg(model, verdict->address) + '\n' + verdict->warning).trimmed());
    });
}

void ModelDialog::offerModels(Button* below)
{
    abandonTest();
    const Result<ModelSetup> setup = typedSetup(false);
    if (!setup)
        return m_verdict->displayError(setup.error().message);
    m_verdict->display({"clock", {}, Tone::Accent}, tr("Asking for its models…"));
    m_test = new QObject(this);
    m_places.listModels(*setup, m_test, [this, below](const Result<QStringList>& names) {
        m_verdict->displayError(!names                 ? names.error().message
                                    : names->isEmpty() ? tr("It has no models yet.")
                                                       : QString());
        if (!names || names->isEmpty())
            return;
        QMenu* menu = menuBelow(below);
        for (const QString& name : *names)
            connect(addPlainEntry(menu, revealInvisible(name)), &QAction::triggered, this,
                    [this, name] { m_model->setText(name); });
    });
}

void ModelDialog::abandonTest()
{
    delete m_test;
    m_verdict->clear();
}

void ModelDialog::use()
{
    abandonTest();
    const Result<ModelSetup> setup = typedSetup();
    if (const Result<> used = setup ? m_places.useModel(*setup) : setup.error(); !used)
        return m_verdict->displayError(used.error().message);
    accept();
}

} // namespace belay
