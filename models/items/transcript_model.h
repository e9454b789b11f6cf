#pragma once

#include "models/items/paged_model.h"

#include <QTimer>

#include <map>

namespace belay {

/// One row of a conversation.
struct TranscriptEntry
{
    enum Kind { User, Assistant, Draft, Call, Proposal, Notice };
    /// A user's message comes before the turn that first sees it, whenever it was typed.
    struct Place
    {
        int turn = 0;
        bool afterUser = false;
        qint64 seq = 0;
        int call = -1;

        friend auto operator<=>(const Place&, const Place&) = default;
    };

    Place place;
    Kind kind = User;
    QString author;
    QString text;                     ///< As much as a row shows.
    qint64 length = 0;                ///< Of the whole text.
    const Message* message = nullptr; ///< Null for a draft.
    const ToolCall* call = nullptr;
    const Message* result = nullptr; ///< Null while the call runs.
    ActionId actionId;               ///< The card that belongs to it.
    bool opensReply = false;         ///< The first of an agent's rows in a run of them, which names the agent.
    bool offline = false;
    bool queued = false;

    [[nodiscard]] bool isCut() const { return text.size() < length; }
    friend bool operator==(const TranscriptEntry&, const TranscriptEntry&) = default;
};

/// One session's messages, tool calls and the text that its model is writing, oldest first. It starts with the
/// latest page; `loadMore` adds earlier ones at the top.
class TranscriptModel : public PagedModel
{
    Q_OBJECT

public:
    /// Laying out Markdown takes a few milliseconds per thousand characters.
    static constexpr qsizetype shownCharacters = 12'000;

    explicit TranscriptModel(Connection& connection, QObject* parent = nullptr);

    /// Call it again whenever the session changes. One with an empty id means none.
    void setSession(const Session& session);
    [[nodiscard]] const Session& session() const { return m_session; }

    [[nodiscard]] const TranscriptEntry& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }

    void refresh() override;
    [[nodiscard]] bool canFetchMore(const QModelIndex& parent) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Draft
    {
        int turn = 0;
        QString author;
        qint64 start = 0; ///< Past 0 when the stream was joined late.
        qint64 end = 0;
        QString text;
    };

    void requestPage(Cursor after) override;
    void add(const std::vector<Message>& messages);
    void stream(const Delta& delta);
    [[nodiscard]] std::vector<TranscriptEntry> storedEntries() const;
    [[nodiscard]] std::optional<TranscriptEntry> draftEntry(const std::vector<TranscriptEntry>& stored) const;
    void rebuild();
    void become(const std::vector<TranscriptEntry>& entries);

    Session m_session;
    std::map<qint64, Message> m_messages;
    int m_answeredTurn = 0;
    Draft m_draft;
    QTimer m_redraw;
    std::vector<TranscriptEntry> m_rows;
};

} // namespace belay
