#include "app/agents/offline/teamwork.h"

#include "app/agents/offline/markdown.h"
#include "app/agents/offline/words.h"
#include "models/base/limits.h"

namespace belay::offline {
namespace {

Answer remember(Turn& turn, const QString& text)
{
    const Result<QString> kept = turn.callForText("remember", {{"text", text}});
    return kept ? Answer("I will remember this: " + escaped(text) + '.') : kept;
}

Answer postMilestone(Turn& turn, const QString& text)
{
    const Result<QString> posted = turn.callForText("call_tower", {{"message", text}, {"why", "milestone"}});
    return posted ? Answer("I posted the milestone: " + escaped(text) + '.') : posted;
}

Answer askOperator(Turn& turn, const Words& subject)
{
    const QString text = QString("Please tell me %1.").arg(subject.rest());
    Json question = {{"text", text}};
    if (subject.startsWith("whether|if") && !text.contains(" or ", Qt::CaseInsensitive))
        question["options"] = Json::array({"Yes", "No"});
    const Result<Json> reply = turn.call("call_tower", {{"message", text}, {"why", "blocked"}, {"question", question}});
    if (!reply)
        return reply.error();
    return "You answered: " + escaped(stringIn(member(*reply, "answer")));
}

Answer delegate(Turn& turn, const QString& agent, int count, const QString& task)
{
    if (count < 1 || count >= maxAgentsPerSession)
        return cannot(QString("I can start from 1 to %1 agents at once.").arg(maxAgentsPerSession - 1));
    QStringList answers;
    for (int i = 0; i < count; ++i) {
        Result<QString> answer = turn.callForText("spawn_agent", {{"agent", agent}, {"task", task}}, i);
        if (!answer && count == 1)
            return answer;
        answers << (answer ? *answer : escaped(answer.error().message));
    }
    if (count == 1)
        return QString("I asked %1, who answered:\n\n%2").arg(escaped(agent), answers.front());

    QStringList distinct = answers;
    distinct.removeDuplicates();
    QStringList parts;
    for (const QString& answer : distinct)
        parts << QString("From %1 of %2:\n\n%3")
                     .arg(QString::number(answers.count(answer)), QString::number(count), answer);
    return parts.join("\n\n");
}

std::optional<int> headcountIn(const QString& text)
{
    static const QStringList words{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"};
    const QString word = text.toLower();
    if (word == "a" || word == "an")
        return 1;
    if (words.contains(word))
        return static_cast<int>(words.indexOf(word)) + 1;
    bool isNumber = false;
    const int number = word.toInt(&isNumber);
    return isNumber ? std::optional(number) : std::nullopt;
}

/// Reads "reader to TASK" or "3 readers TASK".
std::optional<Answer> answerDelegation(Turn& turn, Words words)
{
    const std::optional<int> count = headcountIn(Words(words).take().text);
    if (count)
        words.take();
    else
        words.accept("the");
    QString agent = words.take().text;
    if (count > 1 && agent.endsWith('s'))
        agent.chop(1);
    if ((!words.accept("to") && !count) || words.atEnd())
        return std::nullopt;
    return delegate(turn, agent, count.value_or(1), words.rest());
}

} // namespace

std::optional<Answer> answerTeamwork(Turn& turn)
{
    constexpr qsizetype longestErrand = 4'000;
    if (turn.prompt().size() > longestErrand)
        return std::nullopt;
    Words words(turn.prompt());
    const auto opens = [&words](const char* phrases) {
        Words ahead = words;
        if (!ahead.accept(phrases) || ahead.atEnd())
            return false;
        words = ahead;
        return true;
    };
    if (opens("remember that|remember:|remember"))
        return remember(turn, words.rest());
    if (opens("report that"))
        return postMilestone(turn, words.rest());
    if (opens("ask me"))
        return askOperator(turn, words);
    return opens("ask|have") ? answerDelegation(turn, words) : std::nullopt;
}

QStringList teamworkPatterns(const Turn& turn)
{
    QStringList patterns;
    if (turn.offers("spawn_agent"))
        patterns += {"ask AGENT to REQUEST", "have 3 readers REQUEST"};
    if (turn.offers("call_tower"))
        patterns += {"ask me whether QUESTION", "report that MILESTONE"};
    if (turn.offers("remember"))
        patterns << "remember that FACT";
    return patterns;
}

} // namespace belay::offline
