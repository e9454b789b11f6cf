#pragma once

/// The command line's calls to the operating system.

#include "models/base/result.h"

#include <QObject>

#include <functional>
#include <optional>

namespace belay {

enum class Stream { Input, Output, Errors };

bool isTerminal(Stream stream);
/// In columns. Nothing if the stream is no terminal.
std::optional<int> terminalWidth(Stream stream);
std::optional<int> terminalHeight(Stream stream);
/// How many columns a terminal gives the text: two for a wide character, none for a combining one.
int displayWidth(const QString& text);

struct WriteFailure
{
    QString cause;
    bool readerLeft = false; ///< A pipe was closed, as `head` does when it has enough.
};

std::optional<WriteFailure> writeAll(Stream stream, QByteArrayView bytes);

/// If standard output has been sent to a new or emptied file, leaves that readable by its owner alone.
void keepOutputPrivate();

/// Blocks until the end of standard input.
Result<QByteArray> readAllInput(qsizetype limit);

/// Forgets what was typed but not yet read.
void discardTypeAhead();
/// Calls `received` once, with the next line from the terminal or with nothing at the end of input. Deleting the
/// returned object, a child of `parent`, cancels that.
QObject* awaitLine(QObject* parent, std::function<void(std::optional<QString>)> received);

/// Calls `received` with each piece of standard input as it comes, and last with an empty one.
void readInput(QObject* parent, std::function<void(const QByteArray&)> received);

/// Calls `interrupted` from the event loop after Ctrl+C or a request to end; a second one ends the process. From
/// now on a closed pipe or a file size limit is a write error, not a signal.
void catchSignals(QObject* context, std::function<void()> interrupted);

} // namespace belay
