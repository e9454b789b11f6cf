#include "app/agents/offline/crew_speech.h"

#include "app/agents/offline/crew_story.h"
#include "app/agents/offline/markdown.h"
#include "models/base/text.h"

namespace belay::offline {
namespace {

constexpr QLatin1String commandOpening("Command received: ");

/// Where the conversation stands for the member that is about to speak.
struct Scene
{
    qsizetype round = 0; ///< How often it has spoken.
    bool planIsKnown = false;
    const Message* order = nullptr; ///< Its latest command.
    qsizetype orderRound = 0;
    const Message* fromOperator = nullptr; ///< Since it last spoke, as is the next.
    const Message* fromMate = nullptr;
};

Scene sceneOf(const ModelRequest& request)
{
    const QString plan = storyPlan();
    Scene scene;
    for (const Message& message : request.messages) {
        scene.planIsKnown = scene.planIsKnown || message.text.contains(plan);
        if (message.role == MessageRole::Assistant && message.toolCalls.empty()) {
            ++scene.round;
            scene.fromOperator = scene.fromMate = nullptr;
        } else if (message.role == MessageRole::User && message.origin == Origin::Command) {
            scene.order = &message;
            scene.orderRound = scene.round;
        } else if (message.role == MessageRole::User && !message.author.isEmpty()) {
            (message.origin == Origin::Agent ? scene.fromMate : scene.fromOperator) = &message;
        }
    }
    return scene;
}

QString inQuotes(const QString& text, qsizetype length)
{
    return QString("“%1”").arg(escaped(shortened(startOf(text, 2 * length).simplified(), length)));
}

QString reactionTo(const Message& speech, qsizetype variant)
{
    static const QStringList forms{"Good to know about %2, %1.", "I will leave %2 to you, %1.", "Nice work on %2, %1.",
                                   "I had wondered about %2, %1."};
    const QString mate = escaped(speech.author);
    if (speech.text.startsWith(commandOpening))
        return QString("So %1 has new orders, and I will fit in with them.").arg(mate);
    const QString subject = storySubjectOf(speech.text);
    if (subject.isEmpty())
        return QString("I hear you, %1: %2.").arg(mate, inQuotes(speech.text, 60));
    return forms.at(variant % forms.size()).arg(mate, subject);
}

} // namespace

QString acknowledgement(const QString& command)
{
    return commandOpening + inQuotes(command, 300) + '.';
}

QString crewSpeech(const ModelRequest& request)
{
    const Speaker& speaker = request.speaker;
    const Scene scene = sceneOf(request);
    const qsizetype seat = std::max<qsizetype>(speaker.crew.indexOf(speaker.agent), 0);
    const bool hasNewOrder = scene.order && scene.orderRound == scene.round;

    QStringList sentences;
    if (hasNewOrder)
        sentences << acknowledgement(scene.order->text) << "I am dropping what I had in hand to do just that.";
    if (scene.fromOperator)
        sentences << QString("The operator says %1. Noted.").arg(inQuotes(scene.fromOperator->text, 120));
    if (scene.fromMate && !hasNewOrder)
        sentences << reactionTo(*scene.fromMate, scene.round + seat);
    if (!scene.planIsKnown)
        sentences << storyPlan();
    if (!hasNewOrder)
        sentences << storyLine(speaker.agent, seat, scene.round);
    if (scene.order && scene.orderRound + 1 == scene.round)
        sentences << QString("I am keeping to the order %1.").arg(inQuotes(scene.order->text, 120));
    sentences << storyCheck(seat, scene.round, speaker.secret);
    return sentences.join(' ');
}

} // namespace belay::offline
