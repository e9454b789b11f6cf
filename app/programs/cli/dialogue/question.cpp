#include "app/programs/cli/dialogue/question.h"

namespace belay {
namespace {

/// A number picks that option, unless the options are numbers themselves.
bool picksByNumber(const Question& question)
{
    return std::ranges::none_of(question.options, [](const QString& option) {
        bool isNumber = false;
        option.toDouble(&isNumber);
        return isNumber;
    });
}

void printQuestion(Console& console, const Question& question, bool numbered)
{
    console.separate();
    console.print(Line(question.agent, Style::Strong) + Line(" asks", Style::Attention));
    console.printLines(paragraph(question.text, Style::Plain, "  ", console.width()));
    for (qsizetype index = 0; index < question.options.size(); ++index)
        console.print(Line(numbered ? QString("  [%1] ").arg(index + 1) : "  - ", Style::Accent)
                      + question.options[index]);
}

void printHowToAnswer(Invocation& invocation, const SessionId& id, const Question& question)
{
    const QString words =
        QString("sessions answer %1 --question %2").arg(shellWord(id.text), QString::number(question.number));
    invocation.console().print(Line("To answer: " + invocation.commandLine(words) + " TEXT", Style::Muted));
}

void readAnswer(Invocation& invocation, const SessionId& id, const Question& question, QObject* context,
                const std::function<void()>& done)
{
    const auto take = [=, &invocation](const std::optional<QString>& typed) {
        if (!typed) {
            printHowToAnswer(invocation, id, question);
            return done();
        }
        const QString text = typed->trimmed();
        if (text.isEmpty())
            return readAnswer(invocation, id, question, context, done);
        const QString answer =
            picksByNumber(question) ? question.options.value(qsizetype{text.toInt()} - 1, text) : text;
        invocation.connection().send(AnswerQuestion{id, question.number, answer}, context,
                                     [&invocation, done](const Result<Session>& answered) {
                                         if (!answered && answered.error().code != ErrorCode::Conflict)
                                             return invocation.fail(answered.error());
                                         if (!answered)
                                             invocation.console().note(answered.error().message, Style::Attention);
                                         done();
                                     });
    };
    invocation.console().ask(Line("Your answer, or Ctrl+D to leave it for later: ", Style::Strong), context, take);
}

} // namespace

void presentQuestion(Invocation& invocation, const SessionId& id, const Question& question, bool asks, QObject* context,
                     const std::function<void()>& done)
{
    if (asks)
        discardTypeAhead();
    printQuestion(invocation.console(), question, asks && picksByNumber(question));
    if (asks)
        return readAnswer(invocation, id, question, context, done);
    printHowToAnswer(invocation, id, question);
    done();
}

} // namespace belay
