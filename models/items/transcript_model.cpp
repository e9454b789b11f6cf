#include "models/items/transcript_model.h"

#include "models/base/text.h"

namespace belay {
namespace {

/// Among several agents, a notice or a proposal too must say whose it is.
void markReplies(std::vector<TranscriptEntry>& entries, bool severalAgents)
{
    const TranscriptEntry* speaker = nullptr;
    for (TranscriptEntry& entry : entries) {
        const bool isAside = entry.kind == TranscriptEntry::Notice || entry.isLink();
        if (entry.kind == TranscriptEntry::User) {
            speaker = nullptr;
        } else if (!isAside || (severalAgents && (!speaker || speaker->author != entry.author))) {
            entry.opensReply = !speaker || speaker->author != entry.author || speaker->offline != entry.offline;
            speaker = &entry;
        }
    }
}

TranscriptEntry::Kind kindOfNotice(const Message& notice)
{
    if (!notice.dashboardId.isEmpty())
        return TranscriptEntry::Published;
    return notice.actionId.isEmpty() ? TranscriptEntry::Notice : TranscriptEntry::Proposal;
}

} // namespace

QString TranscriptEntry::byline() const
{
    if (!recipient.isEmpty())
        return TranscriptModel::tr("%1 to %2").arg(author, recipient);
    return parent.isEmpty() ? author : TranscriptModel::tr("%1, subagent of %2").arg(author, parent);
}

QString TranscriptEntry::tag() const
{
    if (kind != User)
        return offline ? TranscriptModel::tr("Offline model") : QString();
    if (message->origin == Origin::Outside)
        return TranscriptModel::tr("Data from outside");
    const bool isCommand = message->origin == Origin::Command;
    if (delivery == Queued)
        return isCommand ? TranscriptModel::tr("Command queued") : TranscriptModel::tr("Queued for the next turn");
    if (delivery == Undelivered)
        return isCommand ? TranscriptModel::tr("Command not delivered") : TranscriptModel::tr("Not delivered");
    return isCommand ? TranscriptModel::tr("Command delivered at turn %1").arg(place.turn) : QString();
}

TranscriptModel::TranscriptModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::NewestFirst, Paging::OnDemand, parent)
{
    m_redraw.setSingleShot(true);
    connect(&m_redraw, &QTimer::timeout, this, &TranscriptModel::rebuild);
    connect(&connection, &Connection::updated, this, [this](const Update& update) { add(update.messages); });
    connect(&connection, &Connection::streamed, this, [this](const std::vector<Delta>& deltas) {
        for (const Delta& delta : deltas)
            stream(delta);
    });
}

void TranscriptModel::setSession(const Session& session)
{
    const bool isAnother = session.id != m_session.id;
    m_session = session;
    m_memberPlaces.clear();
    for (std::size_t place = 0; place < session.members.size(); ++place)
        m_memberPlaces[session.members[place].name] = place;
    m_drafts.keepLiving(session);
    if (isAnother) {
        beginResetModel();
        m_rows.clear();
        m_messages.clear();
        m_drafts = {};
        m_only.clear();
        forgetPages();
        endResetModel();
        refresh();
    } else {
        rebuild();
    }
}

void TranscriptModel::showOnly(const QString& member)
{
    beginResetModel();
    m_only = member;
    m_rows.clear();
    endResetModel();
    rebuild();
    emit loadingChanged();
}

void TranscriptModel::refresh()
{
    if (!m_session.id.isEmpty())
        requestPage({});
}

void TranscriptModel::requestPage(Cursor after)
{
    constexpr int messagesPerPage = 50;
    read(ListMessages{m_session.id, Order::NewestFirst, after, messagesPerPage},
         [this](const Page<Message>& page) { add(page.items); });
}

void TranscriptModel::add(const std::vector<Message>& messages)
{
    bool changed = false;
    for (const Message& message : messages) {
        if (message.sessionId != m_session.id)
            continue;
        Message& kept = m_messages.try_emplace(message.seq, message).first->second;
        // A page that was read before a delivery can arrive after it.
        kept.turn = std::max(kept.turn, message.turn);
        kept.length = std::max<qint64>(kept.length, kept.text.size());
        kept.text = startOf(kept.text, shownCharacters);
        m_drafts.note(kept);
        changed = true;
    }
    if (changed)
        rebuild();
}

void TranscriptModel::stream(const Delta& delta)
{
    const Drafts::Draft* draft = delta.sessionId == m_session.id ? m_drafts.stream(delta) : nullptr;
    if (!draft || m_redraw.isActive())
        return;
    // The longer the draft and the more there are, the more it costs to lay out, so the less often that is done.
    constexpr qsizetype charactersPerMillisecond = 25;
    const qsizetype characters = std::min(draft->text.size(), shownCharacters);
    m_redraw.start(Milliseconds(characters / charactersPerMillisecond + std::ssize(m_session.members)));
}

const Member* TranscriptModel::memberNamed(const QString& name) const
{
    const auto place = m_memberPlaces.find(name);
    return place == m_memberPlaces.end() ? nullptr : &m_session.members.at(*place);
}

int TranscriptModel::depthOf(const QString& name) const
{
    int depth = 0;
    // A parent is listed before its children.
    for (const Member* member = memberNamed(name); member; ++depth) {
        const Member* parent = memberNamed(member->parent);
        if (!parent || parent >= member)
            break;
        member = parent;
    }
    return depth;
}

bool TranscriptModel::lists(const Message& message) const
{
    if (m_only.isEmpty() || message.agent == m_only)
        return true;
    if (message.role != MessageRole::User)
        return false;
    return message.shared ? m_session.agents.contains(m_only)
                          : message.origin == Origin::Agent && message.author == m_only;
}

TranscriptEntry TranscriptModel::entryOf(const Message& message, TranscriptEntry::Kind kind) const
{
    const Member* member = memberNamed(message.agent);
    return {.place = {message.turn, kind != TranscriptEntry::User, message.seq},
            .kind = kind,
            .author = message.author,
            .text = message.text,
            .length = message.length,
            .message = &message,
            .actionId = message.actionId,
            .offline = message.offline,
            .depth = depthOf(message.agent),
            .parent = member && kind != TranscriptEntry::User ? member->parent : QString()};
}

TranscriptEntry TranscriptModel::userEntry(const Message& message, int latestTurn) const
{
    if (message.origin == Origin::Result) {
        TranscriptEntry notice = entryOf(message, TranscriptEntry::Notice);
        notice.text = tr("The call to %1 has ended: %2").arg(message.tool, message.summary);
        notice.length = notice.text.size();
        notice.place = {isQueued(message) ? latestTurn : message.turn, isQueued(message), message.seq};
        return notice;
    }
    TranscriptEntry entry = entryOf(message, TranscriptEntry::User);
    if (message.shared)
        entry.recipient = tr("the crew");
    else if (message.origin != Origin::Operator || m_session.members.size() > 1)
        entry.recipient = message.agent;
    if (!isQueued(message))
        return entry;
    const Member* recipient = message.shared ? nullptr : memberNamed(message.agent);
    const bool missed = m_session.endedAt || (recipient && recipient->endedAt);
    entry.delivery = missed ? TranscriptEntry::Undelivered : TranscriptEntry::Queued;
    // One that waits stays in sight at the end, and one that was missed goes back to when it was sent.
    entry.place = {missed ? latestTurn : std::numeric_limits<int>::max(), true, message.seq};
    return entry;
}

std::vector<TranscriptEntry> TranscriptModel::storedEntries() const
{
    std::vector<TranscriptEntry> entries;
    std::map<std::pair<int, QString>, std::size_t> calls;
    int latestTurn = 0;
    for (const auto& [seq, message] : m_messages) {
        latestTurn = std::max(latestTurn, message.turn);
        if (!lists(message))
            continue;
        const auto call = calls.find({message.turn, message.callId});
        switch (message.role) {
        case MessageRole::User:
            entries.push_back(userEntry(message, latestTurn));
            break;
        case MessageRole::Assistant:
            if (!message.text.isEmpty())
                entries.push_back(entryOf(message, TranscriptEntry::Assistant));
            for (const ToolCall& toolCall : message.toolCalls) {
                calls[{message.turn, toolCall.id}] = entries.size();
                TranscriptEntry& entry = entries.emplace_back(entryOf(message, TranscriptEntry::Call));
                entry.place.call = static_cast<int>(&toolCall - message.toolCalls.data());
                entry.text = toolCall.name;
                entry.length = 0;
                entry.call = &toolCall;
            }
            break;
        case MessageRole::Tool:
            // A result whose call is on an earlier page shows once that page is loaded.
            if (call != calls.end())
                entries[call->second].result = &message;
            break;
        case MessageRole::Notice:
            if (call != calls.end() && !message.actionId.isEmpty())
                entries[call->second].actionId = message.actionId;
            entries.push_back(entryOf(message, kindOfNotice(message)));
            break;
        }
    }
    return entries;
}

void TranscriptModel::addDrafts(std::vector<TranscriptEntry>& entries) const
{
    for (const Member& member : m_session.members) {
        const std::optional<Drafts::Draft> draft = m_drafts.of(m_session, member);
        if (!draft || (!m_only.isEmpty() && m_only != member.name))
            continue;
        const int place = static_cast<int>(&member - m_session.members.data());
        TranscriptEntry entry{.place = {draft->turn, true, std::numeric_limits<qint64>::max(), place},
                              .kind = TranscriptEntry::Draft,
                              .author = member.name,
                              .offline =
                                  member.parent.isEmpty() && member.model == m_session.model && m_session.offline,
                              .depth = depthOf(member.name),
                              .parent = member.parent};
        // Hundreds may write at once, and nobody can read them all.
        entry.isGlimpse = !member.parent.isEmpty() && m_only.isEmpty();
        if (entry.isGlimpse) {
            entry.text = (draft->end > draft->latest.size() ? "…" : "") + draft->latest;
        } else {
            entry.text = (draft->start > 0 ? "…" : "") + startOf(draft->text, shownCharacters);
            entry.length = draft->end - draft->start;
        }
        entries.push_back(entry);
    }
}

void TranscriptModel::rebuild()
{
    std::vector<TranscriptEntry> entries = storedEntries();
    if (isLoaded() || !m_messages.empty())
        addDrafts(entries);
    std::ranges::sort(entries, {}, &TranscriptEntry::place);
    markReplies(entries, m_session.members.size() > 1);
    become(entries);
}

void TranscriptModel::become(const std::vector<TranscriptEntry>& entries)
{
    for (int row = rowCount() - 1; row >= 0; --row) {
        if (std::ranges::binary_search(entries, at(row).place, {}, &TranscriptEntry::place))
            continue;
        beginRemoveRows({}, row, row);
        m_rows.erase(m_rows.begin() + row);
        endRemoveRows();
    }
    for (int row = 0; row < std::ssize(entries); ++row) {
        const auto entry = entries.begin() + row;
        const auto nextKnown = row == rowCount()
            ? entries.end()
            : std::ranges::lower_bound(entry, entries.end(), at(row).place, {}, &TranscriptEntry::place);
        if (nextKnown != entry) {
            beginInsertRows({}, row, row + static_cast<int>(nextKnown - entry) - 1);
            m_rows.insert(m_rows.begin() + row, entry, nextKnown);
            endInsertRows();
        } else if (at(row) != *entry) {
            m_rows[static_cast<std::size_t>(row)] = *entry;
            emit dataChanged(index(row, 0), index(row, 0));
        }
    }
}

bool TranscriptModel::canFetchMore(const QModelIndex& /*parent*/) const
{
    // A view would ask at its bottom, but the next page belongs at the top.
    return false;
}

QVariant TranscriptModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TranscriptEntry& entry = at(index.row());
    if (role == Qt::DisplayRole)
        return entry.text;
    if (role != Qt::AccessibleDescriptionRole)
        return {};
    return joinPresent({entry.byline(), entry.tag()}, ", ");
}

} // namespace belay
