#include "app/programs/cli/terminal/console.h"

#include "models/base/replacing.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

bool understandsEscapes(Stream stream, const QProcessEnvironment& environment)
{
    return isTerminal(stream) && environment.value("TERM") != "dumb";
}

bool takesColour(Stream stream, const QProcessEnvironment& environment)
{
    return understandsEscapes(stream, environment) && environment.value("NO_COLOR").isEmpty();
}

QByteArray withInvisibleEscaped(const QByteArray& bytes)
{
    static const QRegularExpression unusual(R"([^\n -~])");
    const auto escape = [](const QRegularExpressionMatch& match) {
        if (revealInvisible(match.captured()) == match.captured())
            return match.captured();
        QString escaped;
        for (const QChar unit : match.capturedView())
            escaped += QString::asprintf("\\u%04x", static_cast<unsigned>(unit.unicode()));
        return escaped;
    };
    return withMatchesReplaced(QString::fromUtf8(bytes).replace("\r\n", "\n"), unusual, escape).toUtf8();
}

} // namespace

Console::Console(bool json, const QProcessEnvironment& environment)
    : m_json(json),
      m_live(!json && isTerminal(Stream::Output)),
      m_canRedraw(!json && understandsEscapes(Stream::Output, environment)),
      m_colourOutput(takesColour(Stream::Output, environment)),
      m_colourErrors(takesColour(Stream::Errors, environment)),
      m_showsProgress(understandsEscapes(Stream::Errors, environment))
{
    m_quietTime.start();
    m_progressTimer.setInterval(250);
    connect(&m_progressTimer, &QTimer::timeout, this, &Console::drawProgress);
}

Console::~Console()
{
    eraseProgress();
    endLine();
}

int Console::width() const
{
    return m_live ? terminalWidth(Stream::Output).value_or(0) : 0;
}

void Console::print(const Line& line)
{
    printLines({line});
}

void Console::printLines(const Lines& lines)
{
    if (m_json || lines.empty())
        return;
    endLine();
    QByteArray bytes;
    for (const Line& line : lines)
        bytes += line.bytes(m_colourOutput) + '\n';
    writeOutput(bytes);
    m_afterBlank = lines.back().isEmpty();
}

void Console::printPart(const Line& part)
{
    if (m_json || part.isEmpty())
        return;
    writeOutput(part.bytes(m_colourOutput));
    m_midLine = true;
    m_afterBlank = false;
}

void Console::endLine()
{
    if (std::exchange(m_midLine, false))
        writeOutput("\n");
}

void Console::separate()
{
    if (!m_afterBlank)
        print({});
}

void Console::redraw(Lines lines)
{
    // The last row is the cursor's, since writing there would scroll.
    const int room = std::max(terminalHeight(Stream::Output).value_or(24) - 1, 1);
    if (const auto excess = std::ssize(lines) - room; excess > 0) {
        lines.resize(room);
        lines.back() = Line(u'…' + counted(excess + 1, "more line"), Style::Muted);
    }
    const int columns = terminalWidth(Stream::Output).value_or(80) - 1;
    QByteArray bytes = "\x1b[H";
    for (const Line& line : lines)
        bytes += line.clipped(columns).bytes(m_colourOutput) + "\x1b[K\n";
    writeOutput(bytes + "\x1b[J");
}

void Console::trace(const Line& line)
{
    if (m_json)
        return;
    const int columns = terminalWidth(Stream::Errors).value_or(0);
    writeErrors(columns > 0 ? line.clipped(columns) : line);
}

void Console::note(const QString& text, Style style)
{
    for (const Line& line : paragraph(text, style))
        writeErrors(line);
}

void Console::printData(const QByteArray& bytes)
{
    writeOutput(isTerminal(Stream::Output) ? withInvisibleEscaped(bytes) : bytes);
}

void Console::setProgress(const QString& text)
{
    m_progress = text;
    if (text.isEmpty() || !m_showsProgress) {
        m_progressTimer.stop();
        eraseProgress();
    } else if (!m_progressTimer.isActive()) {
        m_quietTime.restart();
        m_progressTimer.start();
    }
}

void Console::ask(const Line& prompt, QObject* context, std::function<void(std::optional<QString>)> reply)
{
    cancelQuestion();
    setProgress({});
    printPart(prompt);
    m_question = awaitLine(context, [this, reply = std::move(reply)](const std::optional<QString>& answer) {
        m_question.clear();
        // The terminal has echoed the line break that ended the answer.
        m_midLine = !answer;
        endLine();
        reply(answer);
    });
}

void Console::cancelQuestion()
{
    delete m_question;
    endLine();
}

void Console::writeOutput(const QByteArray& bytes)
{
    eraseProgress();
    m_quietTime.restart();
    if (m_outputFailure)
        return;
    m_outputFailure = writeAll(Stream::Output, bytes);
    if (m_outputFailure)
        emit outputFailed();
}

void Console::writeErrors(const Line& line)
{
    endLine();
    eraseProgress();
    m_quietTime.restart();
    writeAll(Stream::Errors, line.bytes(m_colourErrors) + '\n');
    if (m_live)
        m_afterBlank = false;
}

void Console::drawProgress()
{
    constexpr qint64 shownAfter = 400;
    const qint64 elapsed = m_quietTime.elapsed();
    if (m_midLine || elapsed < shownAfter)
        return;
    const QString seconds = elapsed < 2000 ? QString() : QString(" %1 s").arg(elapsed / 1000);
    const Line line(m_progress + u'…' + seconds, Style::Muted);
    const int columns = terminalWidth(Stream::Errors).value_or(80) - 1;
    writeAll(Stream::Errors, '\r' + line.clipped(columns).bytes(m_colourErrors) + "\x1b[K");
    m_progressDrawn = true;
}

void Console::eraseProgress()
{
    if (std::exchange(m_progressDrawn, false))
        writeAll(Stream::Errors, "\r\x1b[K");
}

} // namespace belay
