#pragma once

/// What people and agents have said about a card, and done to it.

#include "models/base/ids.h"
#include "models/base/timestamp.h"

#include <array>

namespace belay {

struct Comment
{
    enum class Kind {
        Remark,   ///< For the team. It may quote hidden columns, so no agent sees it.
        Question, ///< For the agent that proposed the card.
        Answer,   ///< That agent's own words, which the engine has not checked.
        Approval, ///< The note of an approval, which the agent is told.
    };

    static constexpr qsizetype longest = 4'000;
    static constexpr qsizetype mostOnACard = 100;

    qint64 number = 0; ///< Rises across the workspace.
    Kind kind = Kind::Remark;
    QString by;
    Timestamp at;
    QString text;

    friend bool operator==(const Comment&, const Comment&) = default;

    static void fields(auto& self, auto field)
    {
        field("number", self.number);
        field("kind", self.kind);
        field("by", self.by);
        field("at", self.at);
        field("text", self.text);
    }
};

constexpr auto enumNames(Comment::Kind /*tag*/)
{
    return std::array{"remark", "question", "answer", "approval"};
}

/// One thing that a person changed in a card, which was then replaced.
struct CardEdit
{
    QString by;
    Timestamp at;
    ActionId card; ///< The one that was edited.
    QString what;  ///< Such as "changed amount from 5 to 6".

    friend bool operator==(const CardEdit&, const CardEdit&) = default;

    static void fields(auto& self, auto field)
    {
        field("by", self.by);
        field("at", self.at);
        field("card", self.card);
        field("what", self.what);
    }
};

} // namespace belay
