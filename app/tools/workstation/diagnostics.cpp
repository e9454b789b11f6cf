#include "app/tools/workstation/diagnostics.h"

#include "app/platform/process/child_process.h"
#include "models/base/json.h"
#include "models/base/limits.h"
#include "models/base/text.h"

#include <QDir>
#include <QEventLoop>
#include <QRegularExpression>
#include <QSet>
#include <QTimer>
#include <QUrl>

namespace belay {
namespace {

constexpr qsizetype mostDiagnostics = 20;
/// Many servers report in stages, the first of them empty, and the protocol does not mark the last.
constexpr Milliseconds quietAfterNothing(4'000);
constexpr Milliseconds quietAfterProblems(1'000);

QString uriOf(const QString& path)
{
    return QUrl::fromLocalFile(path).toString(QUrl::FullyEncoded);
}

/// The protocol's name for a file's language, which for most is the extension itself.
QString languageOf(const QString& path)
{
    static const QHash<QString, QString> names{{"cc", "cpp"},         {"cs", "csharp"},    {"cxx", "cpp"},
                                               {"h", "cpp"},          {"hpp", "cpp"},      {"js", "javascript"},
                                               {"py", "python"},      {"rb", "ruby"},      {"rs", "rust"},
                                               {"sh", "shellscript"}, {"ts", "typescript"}};
    const QString extension = QFileInfo(path).suffix().toLower();
    return names.value(extension, extension);
}

/// Errors first, so that warnings cannot crowd them out.
QStringList wordsFor(const Json& diagnostics)
{
    QStringList errors;
    QStringList warnings;
    for (const Json& diagnostic : diagnostics) {
        const Json& severity = member(diagnostic, "severity");
        const Json& line = member(member(member(diagnostic, "range"), "start"), "line");
        const bool isError = severity.is_null() || severity == 1;
        if (isError || severity == 2) {
            (isError ? errors : warnings)
                << QString("Line %1: %2: %3")
                       .arg(QString::number(line.is_number_unsigned() ? line.get<quint64>() + 1 : 1),
                            isError ? "error" : "warning",
                            shortened(stringIn(member(diagnostic, "message")).section('\n', 0, 0), 300));
        }
    }
    QStringList all = errors + warnings;
    if (all.size() <= mostDiagnostics)
        return all;
    return all.first(mostDiagnostics) << "And " + counted(all.size() - mostDiagnostics, "more problem");
}

/// One conversation with a language server, from its start to its last word on one file.
class Diagnosis
{
public:
    Diagnosis(QString name, QString path, const QByteArray& text)
        : m_name(std::move(name)), m_path(std::move(path)), m_text(QString::fromUtf8(text))
    {
        QObject::connect(&m_server, &ChildProcess::output, &m_loop, [this](const QByteArray& bytes) { read(bytes); });
        QObject::connect(&m_server, &ChildProcess::finished, &m_loop,
                         [this](const ProcessExit& exit) { fail(ErrorCode::Unavailable, exit.text()); });
        m_quiet.setSingleShot(true);
        QObject::connect(&m_quiet, &QTimer::timeout, &m_loop, [this] { finish(*m_latest); });
    }

    Result<QStringList> run(const ProcessSpec& spec, Milliseconds limit, const std::stop_token& cancellation)
    {
        if (const Result<> started = m_server.start(spec); !started)
            return started.error();
        const Json capabilities = {
            {"textDocument", {{"publishDiagnostics", Json::object()}, {"diagnostic", Json::object()}}},
            {"window", {{"workDoneProgress", true}}}};
        send({{"id", 1},
              {"method", "initialize"},
              {"params", {{"processId", nullptr}, {"rootUri", uriOf(spec.folder)}, {"capabilities", capabilities}}}});
        QTimer::singleShot(limit, &m_loop, [this] { fail(ErrorCode::Timeout, "did not answer in time"); });
        const std::stop_callback onCancel(cancellation, [this] {
            QMetaObject::invokeMethod(
                &m_loop, [this] { fail(ErrorCode::Conflict, "was stopped"); }, Qt::QueuedConnection);
        });
        m_loop.exec();
        return *m_result;
    }

private:
    void send(Json message)
    {
        message["jsonrpc"] = "2.0";
        const QByteArray body = toBytes(message);
        m_server.write("Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body);
    }

    void read(const QByteArray& bytes)
    {
        static const QRegularExpression lengthHeader(R"(content-length: *(\d{1,7})\b)",
                                                     QRegularExpression::CaseInsensitiveOption);
        m_unread += bytes;
        while (!m_result) {
            const qsizetype headerEnd = m_unread.left(kibibyte).indexOf("\r\n\r\n");
            if (headerEnd < 0 && m_unread.size() < kibibyte)
                return;
            const auto header =
                lengthHeader.match(QString::fromLatin1(m_unread.first(std::max<qsizetype>(headerEnd, 0))));
            const qsizetype length = header.captured(1).toLongLong();
            if (m_unread.size() < headerEnd + 4 + length)
                return;
            const Result<Json> message = parseJson(QByteArrayView(m_unread).sliced(headerEnd + 4, length));
            if (!message)
                return fail(ErrorCode::Invalid, "does not speak the Language Server Protocol on its standard output");
            m_unread.remove(0, headerEnd + 4 + length);
            handle(*message);
        }
    }

    void handle(const Json& message)
    {
        const Json& method = member(message, "method");
        const Json& params = member(message, "params");
        const Json& id = member(message, "id");
        if (method == "textDocument/publishDiagnostics") {
            if (QUrl(stringIn(member(params, "uri"))).toLocalFile() == m_path)
                take(member(params, "diagnostics"));
        } else if (method == "$/progress") {
            followWork(toText(member(params, "token")), member(member(params, "value"), "kind"));
        } else if (method == "window/workDoneProgress/create") {
            send({{"id", id}, {"result", nullptr}});
        } else if (!method.is_null() && !id.is_null()) {
            send({{"id", id}, {"error", {{"code", -32601}, {"message", "Not supported"}}}});
        } else if (id == 2) {
            // A server that is still loading refuses, and reports unasked later.
            if (const Json& items = member(member(message, "result"), "items"); items.is_array())
                take(items);
        } else if (const Json& error = member(message, "error"); !error.is_null()) {
            fail(ErrorCode::Unavailable, "refused: " + shortened(stringIn(member(error, "message")), 300));
        } else if (id == 1) {
            send({{"method", "initialized"}, {"params", Json::object()}});
            const Json document = {
                {"uri", uriOf(m_path)}, {"languageId", languageOf(m_path)}, {"version", 1}, {"text", m_text}};
            send({{"method", "textDocument/didOpen"}, {"params", {{"textDocument", document}}}});
            const Json& result = member(message, "result");
            m_reportsOnce = member(member(result, "serverInfo"), "name") == "clangd";
            if (!member(member(result, "capabilities"), "diagnosticProvider").is_null()) {
                send({{"id", 2},
                      {"method", "textDocument/diagnostic"},
                      {"params", {{"textDocument", {{"uri", uriOf(m_path)}}}}}});
            }
        }
    }

    void take(const Json& diagnostics)
    {
        // The text never changes, so a later report cannot have mended what an earlier one found.
        if (QStringList words = wordsFor(diagnostics); !m_latest || !words.isEmpty())
            m_latest = std::move(words);
        m_reportsOnce ? finish(*m_latest) : awaitQuiet();
    }

    void followWork(const QString& token, const Json& kind)
    {
        if (kind == "begin")
            m_work.insert(token);
        else if (kind == "end")
            m_work.remove(token);
        awaitQuiet();
    }

    void awaitQuiet()
    {
        m_quiet.stop();
        if (m_latest && m_work.isEmpty())
            m_quiet.start(m_latest->isEmpty() ? quietAfterNothing : quietAfterProblems);
    }

    /// Problems that were found stand. A report of none does not, since the server had not finished.
    void fail(ErrorCode code, const QString& what)
    {
        m_latest && !m_latest->isEmpty() ? finish(*m_latest) : finish(Error{code, m_name + ' ' + what + '.'});
    }

    void finish(Result<QStringList> result)
    {
        if (!m_result)
            m_result = std::move(result);
        m_loop.quit();
    }

    QString m_name;
    QString m_path;
    QString m_text;
    QByteArray m_unread;
    std::optional<Result<QStringList>> m_result;
    std::optional<QStringList> m_latest;
    QSet<QString> m_work; ///< What the server says that it is busy with.
    bool m_reportsOnce = false;
    QTimer m_quiet;
    QEventLoop m_loop;
    ChildProcess m_server;
};

} // namespace

Result<QStringList> diagnose(const LanguageServer& server, const Folder& folder, const QString& path,
                             const QByteArray& text, const QProcessEnvironment& environment, Milliseconds limit,
                             const std::stop_token& cancellation)
{
    return Diagnosis(server.command, QDir(folder.root()).filePath(path), text)
        .run({server.command, server.arguments, folder.root(), minimalEnvironment(environment)}, limit, cancellation);
}

} // namespace belay
