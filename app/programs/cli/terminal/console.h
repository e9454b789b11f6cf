#pragma once

#include "app/programs/cli/terminal/line.h"
#include "app/programs/cli/terminal/terminal.h"
#include "models/base/json.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QProcessEnvironment>
#include <QTimer>

namespace belay {

/// All that a command prints or reads. Results go to standard output; notes, progress and errors to standard error.
class Console : public QObject
{
    Q_OBJECT

public:
    /// With `json`, readable results and the trace are dropped, so that only `printData` reaches standard output.
    Console(bool json, const QProcessEnvironment& environment);
    ~Console() override;

    /// Whether readable results go to a terminal.
    [[nodiscard]] bool isLive() const { return m_live; }
    /// Whether a person is there to answer.
    [[nodiscard]] bool isInteractive() const { return m_live && isTerminal(Stream::Input); }
    /// The terminal's columns; 0 if the output goes elsewhere, and should be neither wrapped nor cut.
    [[nodiscard]] int width() const;

    void print(const Line& line);
    void printLines(const Lines& lines);
    /// Adds to the current line without ending it.
    void printPart(const Line& part);
    void endLine();
    /// One empty line between blocks: none at the top, and never two.
    void separate();
    [[nodiscard]] bool canRedraw() const { return m_canRedraw; }
    /// Replaces the whole screen with as much of this as fits.
    void redraw(Lines lines);
    /// What an agent is doing.
    void trace(const Line& line);
    void note(const QString& text, Style style = Style::Plain);
    /// JSON or CSV. At a terminal, characters that could drive it are written as JSON's escapes.
    void printData(const QByteArray& bytes);

    /// Shown at a terminal once the output has been quiet for a moment. An empty text ends it.
    void setProgress(const QString& text);

    /// The reply is nothing at the end of input, and is dropped if `context` is gone or another question follows.
    void ask(const Line& prompt, QObject* context, std::function<void(std::optional<QString>)> reply);
    void cancelQuestion();

    [[nodiscard]] const std::optional<WriteFailure>& outputFailure() const { return m_outputFailure; }

signals:
    /// Emitted once. What is printed afterwards is dropped.
    void outputFailed();

private:
    void writeOutput(const QByteArray& bytes);
    void writeErrors(const Line& line);
    void drawProgress();
    void eraseProgress();

    bool m_json;
    bool m_live;
    bool m_canRedraw;
    bool m_colourOutput;
    bool m_colourErrors;
    bool m_showsProgress;
    bool m_midLine = false;
    bool m_afterBlank = true;
    std::optional<WriteFailure> m_outputFailure;
    QPointer<QObject> m_question;

    QString m_progress;
    bool m_progressDrawn = false;
    QTimer m_progressTimer;
    QElapsedTimer m_quietTime;
};

} // namespace belay
