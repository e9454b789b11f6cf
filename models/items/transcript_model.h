#pragma once

#include "models/items/drafts.h"
#include "models/items/listed_model.h"

#include <QHash>
#include <QTimer>

#include <map>

namespace belay {

/// One row of a conversation.
struct TranscriptEntry
{
    enum Kind { User, Assistant, Draft, Call, Proposal, Published, Notice };
    enum Delivery { Delivered, Queued, Undelivered };
    /// A user's message comes before the turn that first sees it, whenever it was typed.
    struct Place
    {
        int turn = 0;
        bool afterUser = false;
        qint64 seq = 0;
        int call = -1; ///< Or, for a draft, which member writes it.

        // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 trips over the 0 in the generated comparison.
        friend auto operator<=>(const Place&, const Place&) = default;
    };

    Place place;
    Kind kind = User;
    QString author;
    QString recipient; ///< Of a user's message, where that is not plain. Like the author, it is the engine's word.
    QString text;      ///< As much as a row shows.
    qint64 length = 0; ///< Of the whole text.
    const Message* message = nullptr; ///< Null for a draft.
    const ToolCall* call = nullptr;
    const Message* result = nullptr; ///< Null while the call runs.
    ActionId actionId;               ///< The card that belongs to it.
    bool opensReply = false;         ///< The first of an agent's rows in a run of them, which names the agent.
    bool offline = false;
    Delivery delivery = Delivered;
    int depth = 0;          ///< How many subagents down it happened.
    QString parent;         ///< Who started the subagent that wrote it.
    bool isGlimpse = false; ///< A subagent's draft, of which `text` is only the last few words.

    [[nodiscard]] bool isCut() const { return text.size() < length; }
    /// It stands for a card or a dashboard, which a click opens.
    [[nodiscard]] bool isLink() const { return kind == Proposal || kind == Published; }
    /// Who it is from and to.
    [[nodiscard]] QString byline() const;
    /// What the engine says about it, such as "Command queued". Often empty.
    [[nodiscard]] QString tag() const;
    friend bool operator==(const TranscriptEntry&, const TranscriptEntry&) = default;
};

/// One session's messages, tool calls and the text that its models are writing, oldest first. It starts with the
/// latest page; `loadMore` adds earlier ones at the top.
class TranscriptModel : public ListedModel<std::vector<TranscriptEntry>>
{
    Q_OBJECT

public:
    /// Laying out Markdown takes a few milliseconds per thousand characters.
    static constexpr qsizetype shownCharacters = Drafts::keptCharacters;

    explicit TranscriptModel(Connection& connection, QObject* parent = nullptr);

    /// Call it again whenever the session changes. One with an empty id means none.
    void setSession(const Session& session);
    [[nodiscard]] const Session& session() const { return m_session; }
    /// Lists only what that member wrote or was sent. An empty name, or another session, lists all again.
    void showOnly(const QString& member);

    void refresh() override;
    [[nodiscard]] bool canFetchMore(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void requestPage(Cursor after) override;
    void add(const std::vector<Message>& messages);
    void stream(const Delta& delta);
    [[nodiscard]] const Member* memberNamed(const QString& name) const;
    [[nodiscard]] int depthOf(const QString& name) const;
    [[nodiscard]] bool lists(const Message& message) const;
    [[nodiscard]] TranscriptEntry entryOf(const Message& message, TranscriptEntry::Kind kind) const;
    [[nodiscard]] TranscriptEntry userEntry(const Message& message, int latestTurn) const;
    [[nodiscard]] std::vector<TranscriptEntry> storedEntries() const;
    void addDrafts(std::vector<TranscriptEntry>& entries) const;
    void rebuild();
    void become(const std::vector<TranscriptEntry>& entries);

    Session m_session;
    std::map<qint64, Message> m_messages;
    QHash<QString, std::size_t> m_memberPlaces;
    QString m_only;
    Drafts m_drafts;
    QTimer m_redraw;
};

} // namespace belay
