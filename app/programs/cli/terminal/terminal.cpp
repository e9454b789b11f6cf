#include "app/programs/cli/terminal/terminal.h"

#include "models/base/limits.h"

#include <QFile>
#include <QSocketNotifier>

#include <csignal>
#include <cwchar>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

namespace belay {
namespace {

// A signal handler can reach nothing but a global, and may do little more than write to it.
std::array<int, 2> signalPipe{-1, -1};

void noteSignal(int /*signal*/)
{
    const int saved = errno;
    [[maybe_unused]] const ssize_t written = write(signalPipe[1], "!", 1);
    errno = saved;
}

int descriptorOf(Stream stream)
{
    return std::array{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}.at(static_cast<std::size_t>(stream));
}

} // namespace

bool isTerminal(Stream stream)
{
    return isatty(descriptorOf(stream)) == 1;
}

std::optional<int> terminalWidth(Stream stream)
{
    winsize size{};
    if (ioctl(descriptorOf(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return std::nullopt;
    return size.ws_col;
}

std::optional<int> terminalHeight(Stream stream)
{
    winsize size{};
    if (ioctl(descriptorOf(stream), TIOCGWINSZ, &size) != 0 || size.ws_row == 0)
        return std::nullopt;
    return size.ws_row;
}

int displayWidth(const QString& text)
{
    int width = 0;
    for (const char32_t character : text.toUcs4()) {
        const int columns = wcwidth(static_cast<wchar_t>(character));
        width += columns < 0 ? 1 : columns;
    }
    return width;
}

std::optional<WriteFailure> writeAll(Stream stream, QByteArrayView bytes)
{
    while (!bytes.isEmpty()) {
        const ssize_t written = write(descriptorOf(stream), bytes.data(), bytes.size());
        if (written >= 0) {
            bytes = bytes.sliced(written);
        } else if (errno == EAGAIN) {
            pollfd ready{.fd = descriptorOf(stream), .events = POLLOUT};
            poll(&ready, 1, -1);
        } else if (errno != EINTR) {
            const int cause = errno;
            return WriteFailure{qt_error_string(cause), cause == EPIPE};
        }
    }
    return std::nullopt;
}

void keepOutputPrivate()
{
    struct stat file = {};
    if (fstat(STDOUT_FILENO, &file) == 0 && S_ISREG(file.st_mode) && file.st_size == 0)
        fchmod(STDOUT_FILENO, S_IRUSR | S_IWUSR);
}

Result<QByteArray> readAllInput(qsizetype limit)
{
    QFile input;
    QByteArray bytes;
    if (input.open(stdin, QIODevice::ReadOnly)) {
        for (QByteArray more; bytes.size() <= limit && !(more = input.read(64 * kibibyte)).isEmpty();)
            bytes += more;
    }
    if (input.error() != QFile::NoError)
        return Error{ErrorCode::Unavailable, "Cannot read standard input: " + input.errorString() + '.'};
    if (bytes.size() > limit)
        return Error{ErrorCode::LimitExceeded,
                     QString("The input is larger than the limit of %1 MiB.").arg(limit / mebibyte)};
    return bytes;
}

void discardTypeAhead()
{
    tcflush(STDIN_FILENO, TCIFLUSH);
}

QObject* awaitLine(QObject* parent, std::function<void(std::optional<QString>)> received)
{
    auto* notifier = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, parent);
    auto readable = [notifier, received = std::move(received), line = QByteArray()]() mutable {
        // One byte at a time, so that nothing past the line is taken.
        char byte = 0;
        const ssize_t size = read(STDIN_FILENO, &byte, 1);
        if (size < 0 && (errno == EINTR || errno == EAGAIN))
            return;
        if (size == 1 && byte != '\n') {
            line += byte;
            return;
        }
        notifier->setEnabled(false);
        notifier->deleteLater();
        received(size == 1 ? std::optional(QString::fromUtf8(line)) : std::nullopt);
    };
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, std::move(readable));
    return notifier;
}

void readInput(QObject* parent, std::function<void(const QByteArray&)> received)
{
    auto* notifier = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, parent);
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, [notifier, received = std::move(received)] {
        std::array<char, 65'536> bytes;
        const ssize_t size = read(STDIN_FILENO, bytes.data(), bytes.size());
        if (size < 0 && (errno == EINTR || errno == EAGAIN))
            return;
        notifier->setEnabled(size > 0);
        received(QByteArray(bytes.data(), std::max<ssize_t>(size, 0)));
    });
}

void catchSignals(QObject* context, std::function<void()> interrupted)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (pipe(signalPipe.data()) != 0)
        return;
    for (const int end : signalPipe)
        fcntl(end, F_SETFD, FD_CLOEXEC);

    auto* notifier = new QSocketNotifier(signalPipe[0], QSocketNotifier::Read, context);
    QObject::connect(notifier, &QSocketNotifier::activated, context, [notifier, interrupted = std::move(interrupted)] {
        notifier->setEnabled(false);
        interrupted();
    });
    struct sigaction action = {};
    action.sa_handler = noteSignal;
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // Under nohup a hang-up is ignored, and must stay so.
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &action, nullptr);
}

} // namespace belay
