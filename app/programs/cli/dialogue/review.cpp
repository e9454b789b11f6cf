#include "app/programs/cli/dialogue/review.h"

#include "app/programs/cli/dialogue/asking.h"
#include "app/programs/cli/text/card.h"
#include "app/programs/cli/text/card_review.h"
#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/review_wording.h"
#include "models/records/shell_command.h"

namespace belay {
namespace {

/// A string is typed as it is, and anything else as JSON.
Json typedValue(const QString& typed, const Json& current)
{
    const Result<Json> parsed = parseJson(typed.toUtf8());
    return parsed && (!current.is_string() || parsed->is_string()) ? *parsed : Json(typed);
}

} // namespace

void approveAndWait(Invocation& invocation, const ApproveAction& approval, QObject* context,
                    const Callback<Action>& done)
{
    const ActionId id = approval.id;
    invocation.console().setProgress("Running " + id.text);
    invocation.connection().send(approval, context, [&invocation, id, context, done](const Result<Action>& approved) {
        if (!approved)
            return done(approved);
        invocation.failOnEngineProblem();
        awaitOutcome(invocation.connection(), id, context, done);
    });
}

Review::Review(Invocation& invocation, Action action, QObject* parent)
    : QObject(parent), m_invocation(invocation), m_action(std::move(action))
{
    connect(&invocation.connection(), &Connection::updated, this, &Review::noteUpdate);
    printCard(invocation, m_action, Detail::Brief, [this](bool isPartial) {
        m_isPartial = isPartial;
        askForDecision();
    });
}

bool Review::offers(CardChoice choice) const
{
    return putsForward(m_action, choice) && clientMay(m_action, choice);
}

void Review::askForDecision()
{
    if (m_action.status != ActionStatus::Proposed)
        return conclude(m_action);
    if (!offers(CardChoice::Approve))
        return decide("leave");
    const auto choice = [](const char* key, const char* rest) { return "[" + Line(key, Style::Strong) + "]" + rest; };
    Line prompt = choice("a", "pprove, ");
    if (ReviewWording::needsCare(m_action)) {
        // By now the top of the card may have left the screen.
        m_invocation.console().printLines(renderConcerns(m_action, m_invocation.console().width()));
        prompt = Line(ReviewWording::approval(m_action), Style::Danger) + R"(: type "approve" in full. Or )";
    }
    prompt += choice("r", "eject, ");
    if (offers(CardChoice::Edit))
        prompt += choice("e", "dit, ");
    if (offers(CardChoice::AllowSession)) {
        m_invocation.console().print(Line(QString(R"(Type "session" to allow %1 for the rest of this session%2.)")
                                              .arg(runsCommand(m_action) ? QString("this command") : m_action.action,
                                                   offers(CardChoice::AllowAlways) ? R"(, or "always")" : ""),
                                          Style::Muted));
    }
    if (offers(CardChoice::IgnoreCard)) {
        m_invocation.console().printLines(
            paragraph(QString(R"(Type "ignore" to approve it whatever others do to %1%2.)")
                          .arg(revealInvisible(m_action.changedByOthers.join(", ")),
                               offers(CardChoice::IgnoreAlways) ? R"(, or "ignore always" for every card)" : ""),
                      Style::Muted, {}, m_invocation.console().width()));
    }
    m_invocation.console().printLines(
        paragraph(QString(R"(Type %1"comment" to leave a remark, or "note" to approve with a note.)")
                      .arg(offers(CardChoice::Ask) ? R"("ask" to ask the agent, )" : ""),
                  Style::Muted, {}, m_invocation.console().width()));
    if (m_isPartial)
        prompt += choice("v", "iew all of it, ");
    // Keys pressed before the card was on the screen are no decision about it.
    discardTypeAhead();
    m_isAsking = true;
    m_invocation.console().ask(prompt + "or " + choice("l", "eave it for later? "), this,
                               [this](const std::optional<QString>& answer) {
                                   m_isAsking = false;
                                   decide(answer.value_or("leave").trimmed().toLower());
                               });
}

void Review::decide(const QString& answer)
{
    const auto means = [&answer](const QString& word) { return answer == word || answer == word.left(1); };
    if (answer == "approve" || (answer == "a" && !ReviewWording::needsCare(m_action))) {
        approve({m_action.id});
    } else if (const auto allowance = enumNamed<Allowance>(answer); allowance && offers(CardChoice::AllowSession)) {
        approve({m_action.id, allowance});
    } else if ((answer == "ignore" || answer == "ignore always") && offers(CardChoice::IgnoreCard)) {
        approve({.id = m_action.id, .ignore = answer == "ignore" ? Ignoring::Card : Ignoring::Always});
    } else if (means("reject")) {
        askForReason();
    } else if (means("edit") && offers(CardChoice::Edit)) {
        QStringList names;
        for (const auto& [name, value] : m_action.params.items())
            names << exactText(name);
        m_invocation.console().print(Line("Type a new value, or press Enter to keep one.", Style::Muted));
        askForParameters(names, Json::object());
    } else if (answer == "ask" && offers(CardChoice::Ask)) {
        askForText("Your question: ", [this](const QString& question) { askAgent(question); });
    } else if (answer == "comment") {
        askForText("Your remark, for the team: ", [this](const QString& text) {
            m_invocation.connection().send(
                CommentOnAction{m_action.id, text}, this,
                [this](const Result<Action>& card) { card ? askForDecision() : conclude(card); });
        });
    } else if (answer == "note") {
        askForText("Approve with the note: ",
                   [this](const QString& note) { approve({.id = m_action.id, .note = note}); });
    } else if (means("view")) {
        printCard(m_invocation, m_action, Detail::Full, [this](bool /*isPartial*/) { askForDecision(); });
    } else if (means("leave")) {
        printHowToDecide(m_invocation, m_action, m_isPartial);
        emit finished(m_action);
    } else {
        askForDecision();
    }
}

void Review::approve(const ApproveAction& approval)
{
    approveAndWait(m_invocation, approval, this, [this](const Result<Action>& outcome) { conclude(outcome); });
}

void Review::askForReason()
{
    m_invocation.console().ask(
        "Reason, for the agent (optional): ", this, [this](const std::optional<QString>& reason) {
            if (!reason)
                return askForDecision();
            m_invocation.connection().send(RejectAction{m_action.id, reason->trimmed()}, this,
                                           [this](const Result<Action>& rejected) { conclude(rejected); });
        });
}

void Review::askForText(const char* prompt, const std::function<void(const QString&)>& next)
{
    m_invocation.console().ask(prompt, this, [this, next](const std::optional<QString>& text) {
        text && !text->trimmed().isEmpty() ? next(*text) : askForDecision();
    });
}

void Review::askAgent(const QString& question)
{
    askAboutCard(m_invocation, m_action.id, question, this, [this](const Result<Action>& card) {
        if (!card)
            return conclude(card);
        if (card->id == m_action.id && card->status == ActionStatus::Proposed)
            return askForDecision();
        emit finished(m_action);
    });
}

void Review::askForParameters(QStringList names, Json edited)
{
    if (names.isEmpty() && edited.empty())
        return askForDecision();
    if (names.isEmpty()) {
        m_invocation.console().setProgress("Previewing the change");
        return m_invocation.connection().send(EditAction{m_action.id, edited}, this,
                                              [this](const Result<Action>& made) {
                                                  if (!made)
                                                      return conclude(made);
                                                  m_action.status = ActionStatus::Withdrawn;
                                                  m_action.replacedBy = made->id;
                                                  emit finished(m_action);
                                              });
    }
    const std::string name = names.takeFirst().toStdString();
    const Json& current = member(m_action.params, name.c_str());
    const QString shown = shortened(current.is_string() ? stringIn(current) : toText(current), 60);
    const Line prompt = QString("  %1 [%2]: ").arg(exactText(name), shown);
    m_invocation.console().ask(prompt, this, [=, this](const std::optional<QString>& typed) mutable {
        if (!typed)
            return askForDecision();
        if (!typed->trimmed().isEmpty())
            edited[name] = typedValue(typed->trimmed(), current);
        askForParameters(names, edited);
    });
}

void Review::conclude(const Result<Action>& decided)
{
    if (!decided) {
        m_invocation.console().printLines(paragraph(decided.error().message, Style::Danger));
        return askForDecision();
    }
    printOutcome(m_invocation, *decided);
    emit finished(*decided);
}

void Review::noteUpdate(const Update& update)
{
    for (const Action& action : update.actions) {
        if (action.id == m_action.id)
            m_action = action;
    }
    if (m_isAsking && m_action.status != ActionStatus::Proposed) {
        m_isAsking = false;
        m_invocation.console().cancelQuestion();
        if (!m_action.decidedBy().isEmpty())
            m_invocation.console().print(m_action.decidedBy() + " has decided it meanwhile.");
        conclude(m_action);
    }
}

} // namespace belay
