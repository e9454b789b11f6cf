#pragma once

#include "app/programs/cli/invocation.h"
#include "app/programs/cli/text/answer.h"

namespace belay {

/// Prints one session's messages in order, each once.
class Transcript : public QObject
{
    Q_OBJECT

public:
    enum class Kind {
        History, ///< Everything is the command's result.
        Live,    ///< The answers are. Tool calls and notices are its trace, and the user knows what they said.
    };

    /// It starts after the message `after`.
    Transcript(Invocation& invocation, SessionId id, Kind kind, Cursor after, QObject* parent);

    /// Whether each step says whose it is, as it must among several agents.
    void nameAgents(bool names) { m_namesAgents = names; }
    /// Prints the stored messages that are new. Only one call may be under way.
    void catchUp(const Callback<Done>& done);
    /// Adds to the answer that is being written. `printDraft` shows it, once the messages before it are out.
    void addToDraft(const Delta& delta);
    void printDraft(bool offline);
    /// Ends a draft that will not be finished.
    void abandonDraft();

    /// The tools that were called and have not answered.
    [[nodiscard]] QStringList runningTools() const;

private:
    void printFrom(const std::shared_ptr<Page<Message>>& page, std::size_t index, const Callback<Done>& done);
    void printMessage(const Message& message, const QString& text);
    void printIncoming(const Message& message, const QString& text);
    void printNotice(const Message& notice, const QString& text);
    void printAnswer(const QString& author, bool offline, const QString& text);
    void printStep(const Line& line);
    Line toolLine(const Message& result);

    Invocation& m_invocation;
    Console& m_console;
    SessionId m_id;
    Kind m_kind;
    Cursor m_after;
    AnswerPrinter m_answer;
    bool m_namesAgents = false;
    std::map<std::pair<int, QString>, ToolCall> m_openCalls; ///< By turn and id.
    int m_answeredTurn = 0;
    Delta m_draft;
    QString m_printed; ///< How much of the answer under way is on the screen.
};

} // namespace belay
