#include "app/config/config_sources.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr auto tokenWanted = "a token of visible ASCII characters, without spaces";

bool fitsAHeader(const QString& token)
{
    return isPrintableAscii(token) && !token.contains(' ');
}

QStringList readColumnNames(const Setting& list)
{
    QStringList columns;
    for (const Setting& entry : list.items()) {
        const QString column = entry.requiredText(R"("Table.Column")");
        if (!column.contains('.') || column.startsWith('.') || column.endsWith('.'))
            entry.refuse(R"(Expected "Table.Column".)");
        columns << column;
    }
    return columns;
}

QStringList readFunctionNames(const Setting& list)
{
    static const QRegularExpression decorated(R"([\s(),*"])");
    QStringList names;
    for (const Setting& entry : list.items()) {
        names << entry.requiredText("the name of a function");
        if (names.back().contains(decorated))
            entry.refuse(R"(Expected the name of one function, such as "notify_shipping", without its arguments.)");
    }
    return names;
}

std::map<QString, QString> readTransactionSettings(const Setting& settings, const QProcessEnvironment& environment)
{
    static const QRegularExpression name(R"(\A[A-Za-z_]\w*(\.[A-Za-z_]\w*)*\z)");
    std::map<QString, QString> values;
    for (const Setting& setting : settings.members()) {
        if (!name.match(setting.key()).hasMatch())
            setting.refuseKey(R"(Expected the name of a setting, such as "app.tenant".)");
        values[setting.key()] = expandedText(setting, R"(a string, such as "7")", environment);
        if (values[setting.key()].contains(QChar::Null))
            setting.refuse("A setting cannot hold a NUL character.");
    }
    return values;
}

std::map<QString, QStringList> readLabels(const Setting& labels)
{
    std::map<QString, QStringList> columns;
    for (const Setting& table : labels.members()) {
        QStringList& names = columns[table.key()];
        for (const Setting& column : table.items())
            names << column.requiredText("the name of a column");
    }
    return columns;
}

} // namespace

SourceConfig readSource(const Setting& setting, const QProcessEnvironment& environment, const ConfigChecks& checks)
{
    if (setting.key().trimmed().isEmpty())
        setting.refuseKey("A source needs a name.");
    setting.allowKeys({"url", "read_url", "token", "edits", "hide", "show", "ignore", "settings", "preview_may_call",
                       "receipts", "labels", "about", "notes", "isolated"});
    const auto urlIn = [&](const char* key) { return expandedText(setting[key], "a source's URL", environment); };
    const auto resolved = [&](const char* key) {
        const Result<QString> url = checks.resolveUrl(urlIn("url"), urlIn(key));
        if (!url)
            setting[key].refuse(url.error().message);
        return *url;
    };

    SourceConfig source{.name = setting.key(),
                        .url = resolved("url"),
                        .edits = setting["edits"].flag(false),
                        .receipts = setting["receipts"].flag(true),
                        .isolated = setting["isolated"].flag(false)};
    for (const Setting& given : setting.members()) {
        if (const Result<> allowed = checks.allowKey(source.url, given.key()); given && !allowed)
            given.refuseKey(allowed.error().message);
    }
    if (source.edits && checks.isService(source.url))
        setting["edits"].refuse("A service takes no SQL. Only the actions that it offers can change it.");
    if (setting["read_url"])
        source.readUrl = resolved("read_url");
    if (const Setting token = setting["token"]) {
        source.token = expandedText(token, tokenWanted, environment).trimmed();
        if (!fitsAHeader(source.token))
            token.refuse(QString("Expected %1.").arg(tokenWanted));
    }
    source.hide = readColumnNames(setting["hide"]);
    source.show = readColumnNames(setting["show"]);
    for (const Setting& entry : setting["show"].items()) {
        if (source.hide.contains(entry.text({}), Qt::CaseInsensitive))
            entry.refuse(R"(This column is under "hide" too. Take it out of one of them.)");
    }
    source.ignore = readColumnNames(setting["ignore"]);
    source.previewMayCall = readFunctionNames(setting["preview_may_call"]);
    source.settings = readTransactionSettings(setting["settings"], environment);
    source.labels = readLabels(setting["labels"]);
    source.about = setting["about"].text({});
    for (const Setting& note : setting["notes"].members())
        source.notes[note.key()] = note.requiredText("what a model should know of this table or column");
    return source;
}

Result<std::optional<SourceConfig>> serviceFromEnvironment(const QProcessEnvironment& environment,
                                                           const ConfigChecks& checks)
{
    if (environment.value("ONTOLOGY_BACKEND").trimmed().toLower() != "http")
        return std::optional<SourceConfig>();
    SourceConfig source{.name = "ontology", .url = environment.value("ONTOLOGY_API_URL").trimmed()};
    source.token = environment.value("ONTOLOGY_API_TOKEN").trimmed();
    if (!checks.isService(source.url) || !checks.resolveUrl(source.url, source.url)) {
        return Error{ErrorCode::Configuration,
                     "With ONTOLOGY_BACKEND=http, ONTOLOGY_API_URL must be a URL that starts with http:// or https://, "
                     "with no user name or password."};
    }
    if (!fitsAHeader(source.token))
        return Error{ErrorCode::Configuration, QString("ONTOLOGY_API_TOKEN must be %1.").arg(tokenWanted)};
    return std::optional(source);
}

} // namespace belay
