#pragma once

/// What is found by searching the audit and the transcripts.

#include "models/records/message.h"
#include "models/records/row_change.h"

#include <optional>

namespace belay {

/// Narrows the audit. Whatever is left empty matches all, and names match whole, in any case.
struct AuditFilter
{
    QString actor;      ///< A person or an agent, wherever that stands in a subagent's path.
    QString actionName; ///< Such as "transfer_supply".
    QString source;
    QString table;
    QString row; ///< A key as `keyText` writes it, or one column of it, as "DEP-1" or "depot=DEP-1".
    std::optional<Timestamp> since;
    std::optional<Timestamp> until; ///< Exclusive.

    friend bool operator==(const AuditFilter&, const AuditFilter&) = default;

    static void fields(auto& self, auto field)
    {
        field("actor", self.actor);
        field("action_name", self.actionName);
        field("source", self.source);
        field("table", self.table);
        field("row", self.row);
        field("since", self.since);
        field("until", self.until);
    }
};

/// A row that an executed action changed, and who is answerable for that.
struct RowWrite
{
    qint64 number = 0; ///< Lists are paged by it.
    Timestamp time;
    ActionId actionId;
    QString actionName;
    QString source;
    SessionId sessionId;
    QString proposedBy;
    QString requestedBy;
    QStringList editedBy;
    QString approvedBy;
    RowChange change;

    static void fields(auto& self, auto field)
    {
        field("number", self.number);
        field("time", self.time);
        field("action_id", self.actionId);
        field("action", self.actionName);
        field("source", self.source);
        field("session_id", self.sessionId);
        field("proposed_by", self.proposedBy);
        field("requested_by", self.requestedBy);
        field("edited_by", self.editedBy);
        field("approved_by", self.approvedBy);
        field("change", self.change);
    }
};

constexpr const char* listName(const RowWrite* /*tag*/)
{
    return "writes";
}

/// A message that holds what was searched for.
struct SearchHit
{
    qint64 seq = 0;
    SessionId sessionId;
    QString title; ///< The session's.
    MessageRole role = MessageRole::User;
    QString author;
    Timestamp time;
    QString excerpt; ///< One line around the first word that was searched for.

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("session_id", self.sessionId);
        field("title", self.title);
        field("role", self.role);
        field("author", self.author);
        field("time", self.time);
        field("excerpt", self.excerpt);
    }
};

constexpr const char* listName(const SearchHit* /*tag*/)
{
    return "hits";
}

} // namespace belay
