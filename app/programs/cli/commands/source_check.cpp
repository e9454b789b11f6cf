#include "app/programs/cli/commands/source_check.h"

#include "app/sources/source.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/text.h"

namespace belay {
namespace {

Result<Ontology> describeSource(const SourceConfig& config, const Limits& limits)
{
    const Result<std::shared_ptr<Source>> source = openSource(config, limits);
    return source ? (*source)->describe() : source.error();
}

QString contentsText(const Ontology& ontology)
{
    const auto views =
        std::count_if(ontology.types.begin(), ontology.types.end(), [](const ObjectType& type) { return type.isView; });
    return QString("%1, %2, %3")
        .arg(counted(std::ssize(ontology.types) - views, "table"), counted(views, "view"),
             counted(std::ssize(ontology.links), "link"));
}

void reportOtherHiddenColumns(CheckReport& report, const SourceConfig& source, Source& opened)
{
    Result<QStringList> hidden = opened.hiddenColumns();
    if (!hidden)
        return report.fail("hide", source.name, hidden.error().message, ExitStatus::Failed);
    hidden->removeIf([&source](const QString& column) { return source.hide.contains(column, Qt::CaseInsensitive); });
    if (!hidden->isEmpty())
        report.pass("hide", source.name, noteOnHidden(*hidden));
}

void reportAdvice(CheckReport& report, const Config& config, const SourceConfig& source, Source& opened)
{
    const bool hasActions = std::ranges::count(config.actions, source.name, &ActionDefinition::source) > 0;
    const Result<QStringList> advice = opened.advice(hasActions);
    if (!advice)
        return report.fail("advice", source.name, advice.error().message, ExitStatus::Failed);
    for (const QString& remark : *advice)
        report.advise(source.name, remark);
}

bool checkHideEntries(CheckReport& report, const Config& config, const SourceConfig& source, const Ontology& whole)
{
    QStringList columns;
    for (const ObjectType& type : whole.types) {
        for (const Field& field : type.columns)
            columns << type.name + '.' + field.name;
    }
    bool allHidden = true;
    for (const QString& entry : source.hide) {
        SourceConfig alone = source;
        alone.hide = QStringList{entry};
        const Result<Ontology> rest = describeSource(alone, config.limits);
        if (rest) {
            report.pass("hide", entry, "hidden from models");
            continue;
        }
        allHidden = false;
        const bool exists = columns.contains(entry, Qt::CaseInsensitive);
        report.fail("hide", entry,
                    exists || rest.error().code != ErrorCode::Configuration
                        ? rest.error().message
                        : QString("%1 has no such column. %2").arg(source.name, suggestion(entry, columns)),
                    ExitStatus::WrongUsage);
    }
    return allHidden;
}

void checkSource(CheckReport& report, const Config& config, const SourceConfig& source, CheckedSources& checked)
{
    SourceConfig unhidden = source;
    unhidden.hide.clear();
    const Result<Ontology> whole = describeSource(unhidden, config.limits);
    if (!whole)
        return report.fail("source", source.name, whole.error().message, ExitStatus::Failed);
    report.pass("source", source.name, contentsText(*whole) + (source.edits ? "; agents may propose edits" : ""));
    for (const ObjectType& type : whole->types)
        checked.tables << type.name;
    if (!checkHideEntries(report, config, source, *whole))
        return;
    checked.usable << source.name;
    const std::shared_ptr<Source> opened = *openSource(source, config.limits);
    reportOtherHiddenColumns(report, source, *opened);
    reportAdvice(report, config, source, *opened);
}

} // namespace

CheckedSources checkSources(CheckReport& report, const Config& config)
{
    CheckedSources checked;
    if (config.sources.empty())
        report.pass("source", "none", "Agents have no data until belay.json has \"sources\".");
    for (const SourceConfig& source : config.sources)
        checkSource(report, config, source, checked);
    return checked;
}

} // namespace belay
