#include "models/items/transcript_model.h"

#include "models/domain/text.h"

namespace belay {
namespace {

TranscriptEntry entryOf(const Message& message, TranscriptEntry::Kind kind)
{
    return {.place = {isQueued(message) ? std::numeric_limits<int>::max() : message.turn, kind != TranscriptEntry::User,
                      message.seq},
            .kind = kind,
            .author = message.author,
            .text = message.text,
            .length = message.length,
            .message = &message,
            .actionId = message.actionId,
            .offline = message.offline};
}

void markReplies(std::vector<TranscriptEntry>& entries)
{
    const TranscriptEntry* speaker = nullptr;
    for (TranscriptEntry& entry : entries) {
        if (entry.kind == TranscriptEntry::User) {
            speaker = nullptr;
        } else if (entry.kind != TranscriptEntry::Notice && entry.kind != TranscriptEntry::Proposal) {
            entry.opensReply = !speaker || speaker->author != entry.author || speaker->offline != entry.offline;
            speaker = &entry;
        }
    }
}

} // namespace

TranscriptModel::TranscriptModel(Connection& connection, QObject* parent)
    : PagedModel(connection, Order::NewestFirst, Paging::OnDemand, parent)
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
    // A pause lets the model finish what it is writing.
    if (!session.working && session.status != SessionStatus::Paused)
        m_draft = {};
    if (isAnother) {
        beginResetModel();
        m_rows.clear();
        m_messages.clear();
        m_draft = {};
        m_answeredTurn = 0;
        forgetPages();
        endResetModel();
        refresh();
    } else {
        rebuild();
    }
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
    const std::size_t known = m_messages.size();
    bool delivered = false;
    for (const Message& message : messages) {
        if (message.sessionId != m_session.id)
            continue;
        Message& kept = m_messages.try_emplace(message.seq, message).first->second;
        if (isQueued(kept) && !isQueued(message)) {
            kept.turn = message.turn;
            delivered = true;
        }
        kept.length = std::max<qint64>(kept.length, kept.text.size());
        kept.text = startOf(kept.text, shownCharacters);
        if (message.role == MessageRole::Assistant)
            m_answeredTurn = std::max(m_answeredTurn, message.turn);
    }
    if (m_messages.size() != known || delivered)
        rebuild();
}

void TranscriptModel::stream(const Delta& delta)
{
    if (delta.sessionId != m_session.id || delta.turn <= m_answeredTurn)
        return;
    if (delta.turn != m_draft.turn || delta.offset != m_draft.end)
        m_draft = {.turn = delta.turn, .author = delta.author, .start = delta.offset};
    if (m_draft.text.size() < shownCharacters)
        m_draft.text += delta.text;
    m_draft.end = delta.offset + delta.text.size();

    // The longer the draft, the more it costs to lay out, so the less often that is done.
    constexpr qsizetype charactersPerMillisecond = 25;
    if (!m_redraw.isActive())
        m_redraw.start(Milliseconds(std::min(m_draft.text.size(), shownCharacters) / charactersPerMillisecond));
}

std::vector<TranscriptEntry> TranscriptModel::storedEntries() const
{
    std::vector<TranscriptEntry> entries;
    std::map<std::pair<int, QString>, std::size_t> calls;
    for (const auto& [seq, message] : m_messages) {
        const auto call = calls.find({message.turn, message.callId});
        switch (message.role) {
        case MessageRole::User:
            entries.push_back(entryOf(message, TranscriptEntry::User));
            entries.back().queued = isQueued(message);
            break;
        case MessageRole::Assistant:
            if (!message.text.isEmpty())
                entries.push_back(entryOf(message, TranscriptEntry::Assistant));
            for (const ToolCall& toolCall : message.toolCalls) {
                calls[{message.turn, toolCall.id}] = entries.size();
                entries.push_back(
                    {.place = {message.turn, true, seq, static_cast<int>(&toolCall - message.toolCalls.data())},
                     .kind = TranscriptEntry::Call,
                     .author = message.author,
                     .text = toolCall.name,
                     .message = &message,
                     .call = &toolCall,
                     .offline = message.offline});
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
            entries.push_back(
                entryOf(message, message.actionId.isEmpty() ? TranscriptEntry::Notice : TranscriptEntry::Proposal));
            break;
        }
    }
    return entries;
}

std::optional<TranscriptEntry> TranscriptModel::draftEntry(const std::vector<TranscriptEntry>& stored) const
{
    const bool isWriting =
        m_session.working || (m_session.status == SessionStatus::Paused && m_draft.turn == m_session.currentTurn);
    if (!isWriting || m_session.currentTurn <= m_answeredTurn || stored.empty())
        return {};
    TranscriptEntry entry{.place = {m_session.currentTurn, true, std::numeric_limits<qint64>::max()},
                          .kind = TranscriptEntry::Draft,
                          .author = m_session.agents.value(0),
                          .offline = m_session.offline};
    if (m_draft.turn == m_session.currentTurn) {
        entry.author = m_draft.author;
        entry.text = (m_draft.start > 0 ? "…" : "") + startOf(m_draft.text, shownCharacters);
        entry.length = m_draft.end - m_draft.start;
    }
    return entry;
}

void TranscriptModel::rebuild()
{
    std::vector<TranscriptEntry> entries = storedEntries();
    if (const std::optional<TranscriptEntry> draft = draftEntry(entries))
        entries.push_back(*draft);
    std::ranges::sort(entries, {}, &TranscriptEntry::place);
    markReplies(entries);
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

int TranscriptModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant TranscriptModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TranscriptEntry& entry = at(index.row());
    if (role == Qt::DisplayRole)
        return entry.text;
    if (role == Qt::AccessibleDescriptionRole)
        return entry.offline ? tr("%1, offline model").arg(entry.author) : entry.author;
    return {};
}

} // namespace belay
