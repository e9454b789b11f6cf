#include "app/workspace/config_service.h"

#include <QUrl>

namespace belay {
namespace {

constexpr auto serviceUrlWanted = "a URL that starts with http:// or https://, with no user name or password";
constexpr auto tokenWanted = "a token of visible ASCII characters, without spaces";

bool isUsableServiceUrl(const QString& text)
{
    const QUrl url(text, QUrl::StrictMode);
    return isService(text) && url.isValid() && !url.host().isEmpty() && url.userInfo().isEmpty();
}

bool fitsAHeader(const QString& token)
{
    return std::ranges::all_of(token, [](QChar letter) { return letter > ' ' && letter <= '~'; });
}

} // namespace

Result<> checkServiceUrl(const QString& url)
{
    if (isUsableServiceUrl(url))
        return Done{};
    return Error{ErrorCode::Configuration, QString("Expected %1.").arg(serviceUrlWanted)};
}

void readService(const Setting& setting, SourceConfig& source, const QProcessEnvironment& environment)
{
    if (source.edits)
        setting["edits"].refuse("A service takes no SQL. Only the actions that it offers can change it.");
    if (const Result<> usable = checkServiceUrl(source.url); !usable)
        setting["url"].refuse(usable.error().message);
    if (const Setting token = setting["token"]) {
        source.token = token.expandedText(tokenWanted, environment).trimmed();
        if (!fitsAHeader(source.token))
            token.refuse(QString("Expected %1.").arg(tokenWanted));
    }
}

Result<std::optional<SourceConfig>> serviceFromEnvironment(const QProcessEnvironment& environment)
{
    if (environment.value("ONTOLOGY_BACKEND").trimmed().toLower() != "http")
        return std::optional<SourceConfig>();
    SourceConfig source{.name = "ontology", .url = environment.value("ONTOLOGY_API_URL").trimmed()};
    source.token = environment.value("ONTOLOGY_API_TOKEN").trimmed();
    if (!isUsableServiceUrl(source.url)) {
        return Error{ErrorCode::Configuration,
                     QString("With ONTOLOGY_BACKEND=http, ONTOLOGY_API_URL must be %1.").arg(serviceUrlWanted)};
    }
    if (!fitsAHeader(source.token))
        return Error{ErrorCode::Configuration, QString("ONTOLOGY_API_TOKEN must be %1.").arg(tokenWanted)};
    return std::optional(source);
}

} // namespace belay
