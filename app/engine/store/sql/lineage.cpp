#include "app/engine/store/sql/lineage.h"

#include "app/engine/rules/records.h"
#include "app/engine/store/row_context.h"
#include "app/engine/store/sql/sql_audit.h"
#include "app/platform/logging/log.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/files.h"
#include "models/base/private_file.h"

#include <QFile>

#include <unistd.h>

namespace belay::store {
namespace {

constexpr qsizetype tagLength = 5;

/// A later token may have the same name, and even the same secret.
QByteArray lineFor(const AccessToken& token)
{
    return digestOf((token.digest + toIsoText(token.createdAt)).toLatin1()).toLatin1() + '\n';
}

std::vector<AccessToken> tokensIn(Database& database)
{
    std::vector<AccessToken> tokens;
    for (Statement row = database.prepare("SELECT record FROM tokens"); row.next();)
        tokens.push_back(row.record<AccessToken>(0));
    return tokens;
}

/// The events of `other` from where its chain and the store's part, oldest first.
std::vector<Event> eventsMissingFrom(Database& database, Database& other)
{
    std::vector<Event> events;
    Statement row = other.stream(std::string("SELECT ") + eventColumns
                                 + " FROM events WHERE action <> '' OR type = 'token_revoked' ORDER BY seq DESC");
    while (row.next()) {
        Statement shared = database.prepare("SELECT 1 FROM events WHERE seq = ? AND hash = ?");
        shared.bindAll(row.integer(0), row.text(9));
        if (shared.next())
            break;
        events.push_back(eventIn(row));
    }
    std::ranges::reverse(events);
    return events;
}

std::optional<LaterOutcome> laterOutcomeOf(Database& database, Database& other, const Event& event)
{
    Statement stored = other.prepare("SELECT record FROM actions WHERE id = ?");
    stored.bind(event.actionId.text);
    if (!stored.next())
        return std::nullopt;
    const auto record = stored.record<ActionRecord>(0);
    Statement known = database.prepare("SELECT 1 FROM actions WHERE id = ?");
    known.bind(event.actionId.text);
    if (!known.next() && (record.harmless || traitsOf(record.action.kind).runsAtItsAgent))
        return std::nullopt;

    LaterOutcome laterOutcome{record.action, event.time};
    Statement rows = other.prepare("SELECT " + rowParts(other.hasTable("row_contexts"))
                                   + " FROM changes WHERE action = ? AND change_set = 'written' ORDER BY position");
    rows.bind(event.actionId.text);
    RowChanges written;
    while (!record.action.rowsRemovedAt && rows.next())
        written.push_back(joinedRow(rows.bytes(0)));
    if (!written.empty())
        laterOutcome.written = std::move(written);
    return laterOutcome;
}

std::vector<Rule> rulesIn(Database& database)
{
    std::vector<Rule> rules;
    // The table also holds lists of the rules' uses.
    for (Statement row = database.prepare("SELECT record FROM rules WHERE record LIKE '{%'"); row.next();)
        rules.push_back(row.record<Rule>(0));
    return rules;
}

void compareRules(Database& database, const std::vector<Rule>& latest, StoreChecked& known)
{
    for (const Rule& rule : latest) {
        if (rule.decision != Verdict::Allow)
            known.laterRules[rule.name] = rule;
    }
    for (const Rule& rule : rulesIn(database)) {
        const auto later = std::ranges::find(latest, rule.name, &Rule::name);
        if (later == latest.end() || encode(*later) != encode(rule))
            known.revokedRules << rule.name;
        else
            known.laterRules.erase(rule.name);
    }
}

void learnFrom(Database& database, Database& replaced, StoreChecked& known)
{
    const std::vector<Event> events = eventsMissingFrom(database, replaced);
    const std::vector<AccessToken> tokens = tokensIn(database);
    std::map<ActionId, qint64> lastEventOf;
    for (const Event& event : events) {
        const QString name = stringIn(member(event.details, "name"));
        const auto token = std::ranges::find(tokens, name, &AccessToken::name);
        if (event.type == EventType::TokenRevoked && token != tokens.end() && token->createdAt <= event.time)
            known.revokedTokens << name;
        else if (!event.actionId.isEmpty() && event.type != EventType::ActionUndone
                 && event.type != EventType::RowsRemoved && event.type != EventType::ActionErased)
            lastEventOf[event.actionId] = event.seq;
    }
    for (const Event& event : events) {
        if (lastEventOf[event.actionId] != event.seq)
            continue;
        if (std::optional<LaterOutcome> laterOutcome = laterOutcomeOf(database, replaced, event))
            known.laterOutcomes.push_back(*std::move(laterOutcome));
    }
}

StoreChecked knownIn(Database& database, const QString& folder, const Provenance& provenance)
{
    StoreChecked known{.atStart = true, .isBackup = provenance.isBackup};
    const QByteArray revoked = fileContent(folder + "/revoked");
    for (const AccessToken& token : tokensIn(database)) {
        if (revoked.contains(lineFor(token)))
            known.revokedTokens << token.name;
    }
    std::optional<std::vector<Rule>> latestRules = provenance.notedRules;
    for (const std::unique_ptr<Database>& replaced : provenance.replaced) {
        // Damage is the usual reason for a restore. Whatever can still be read counts.
        const Result<> learnt = replaced->attempt([&] {
            if (!provenance.notedRules)
                latestRules = rulesIn(*replaced);
            learnFrom(database, *replaced, known);
            return Done{};
        });
        logIfFailed(lcStore(), "A replaced store was not read in full:", learnt);
    }
    if (latestRules)
        compareRules(database, *latestRules, known);
    known.revokedTokens.removeDuplicates();
    return known;
}

} // namespace

Lineage traceLineage(Database& database, const QString& folder, const Provenance& provenance)
{
    Lineage lineage{.isNew = provenance.isNew, .known = knownIn(database, folder, provenance)};
    QString since;
    bool isNoted = false;
    {
        Statement row = database.prepare("SELECT identity, tag, unchecked_since, coalesce((SELECT time FROM events "
                                         "ORDER BY seq DESC LIMIT 1), '') FROM lineage");
        if (!row.next())
            throw damaged("its identity is missing");
        lineage.tags << digestOf((row.text(0) + provenance.place).toUtf8()).left(tagLength);
        if (!row.text(1).isEmpty() && row.text(1) != lineage.tags.front())
            lineage.tags << row.text(1);
        isNoted = !row.text(2).isEmpty();
        since = row.text(isNoted ? 2 : 3);
    }
    lineage.since = std::min(fromIsoText(since).value_or(Timestamp()), currentTime());
    lineage.mayBeCopy =
        !(provenance.isSealed || provenance.isNew) || isNoted || lineage.known.isBackup || lineage.tags.size() > 1;
    return lineage;
}

void noteUnchecked(Database& database, const Lineage& lineage)
{
    database.run("UPDATE lineage SET unchecked_since = ? WHERE unchecked_since = ''", toIsoText(lineage.since));
}

void noteChecked(Database& database, const Lineage& lineage, const StoreChecked& checked)
{
    if (checked.unchecked.isEmpty())
        database.run("UPDATE lineage SET tag = ?1, unchecked_since = '' WHERE tag <> ?1 OR unchecked_since <> ''",
                     lineage.tags.front());
}

void noteRules(Database& database, const QString& folder)
{
    const QByteArray rules = toBytes(encode(rulesIn(database)));
    if (rules != fileContent(folder + "/rules"))
        logIfFailed(lcStore(), "A restore may lose the latest rules:", writePrivateFile(folder + "/rules", rules));
}

std::optional<std::vector<Rule>> notedRules(const QString& folder)
{
    const Result<Json> noted = parseJson(fileContent(folder + "/rules"));
    const Result<std::vector<Rule>> rules = noted ? decode<std::vector<Rule>>(*noted) : noted.error();
    return rules ? std::optional(*rules) : std::nullopt;
}

void noteRevoked(const QString& folder, const AccessToken& token)
{
    QFile file(folder + "/revoked");
    if (!file.open(QIODevice::Append) || file.write(lineFor(token)) <= 0 || !file.flush() || fsync(file.handle()) != 0)
        qCWarning(lcStore) << "A restore may bring back the revoked token" << token.name << "-" << file.errorString();
}

} // namespace belay::store
