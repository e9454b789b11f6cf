#include "tests/support/serving/browser.h"

#include "tests/support/files.h"

#include <QDir>
#include <QRegularExpression>

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace belay::test {
namespace {

QString elementAt(const QString& selector)
{
    return QString("document.querySelector(%1)").arg(toText(selector));
}

} // namespace

Browser::Browser()
{
    QStringList arguments{"--headless",
                          "--disable-gpu",
                          "--disable-quic",
                          "--no-first-run",
                          "--disable-background-networking",
                          "--disable-component-update",
                          "--disable-sync",
                          "--no-proxy-server",
                          "--password-store=basic",
                          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                          "--remote-debugging-port=0",
                          "--user-data-dir=" + m_profile.path()};
    if (geteuid() == 0)
        arguments << "--no-sandbox";
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    // Its helpers get a group and a folder of their own, so that all can be ended and removed with it.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("TMPDIR", m_profile.path());
    m_process.setProcessEnvironment(environment);
    m_process.setChildProcessModifier([] {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
    m_process.start("chromium", arguments);
    QString said;
    QRegularExpressionMatch found;
    const auto listens = [&] {
        said += QString::fromUtf8(m_process.readAll());
        found = QRegularExpression("ws://127.0.0.1:(\\d+)(/devtools/\\S+)\n").match(said);
        return found.hasMatch() || m_process.state() == QProcess::NotRunning;
    };
    if (!waitUntil(listens) || !found.hasMatch())
        abortTest("Chromium did not start: " + said);

    m_socket = std::make_unique<SocketClient>(found.captured(1).toInt(), found.captured(2));
    if (!waitUntil([this] { return m_socket->socket().state() == QAbstractSocket::ConnectedState; }))
        abortTest("Chromium takes no connection.");
    const Json tab = member(call("Target.createTarget", {{"url", "about:blank"}}), "targetId");
    m_session = stringIn(member(call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}), "sessionId"));
    call("Page.enable");
    call("Log.enable");
    call("Emulation.setDeviceMetricsOverride",
         {{"width", 390}, {"height", 844}, {"deviceScaleFactor", 1}, {"mobile", true}});
}

Browser::~Browser()
{
    if (const auto leader = static_cast<pid_t>(m_process.processId()); leader > 0)
        kill(-leader, SIGKILL);
    m_process.waitForFinished();
}

void Browser::open(const QString& address)
{
    // The reply comes after any load of the page before.
    evaluate("document.readyState");
    m_hasLoaded = false;
    call("Page.navigate", {{"url", address}});
    awaitLoad();
}

void Browser::follow(const QString& selector)
{
    const Json centre = evaluate(QString("{ const target = %1; target.scrollIntoView({block: 'center'});"
                                         "const box = target.getBoundingClientRect();"
                                         "({x: box.x + box.width / 2, y: box.y + box.height / 2}) }")
                                     .arg(elementAt(selector)));
    m_hasLoaded = false;
    for (const char* type : {"mousePressed", "mouseReleased"}) {
        Json event = centre;
        event.update({{"type", type}, {"button", "left"}, {"clickCount", 1}});
        call("Input.dispatchMouseEvent", event);
    }
    awaitLoad();
}

void Browser::fill(const QString& selector, const QString& text)
{
    evaluate(elementAt(selector) + ".select()");
    evaluate(elementAt(selector) + ".focus()");
    call("Input.insertText", {{"text", text}});
}

QString Browser::text(const QString& selector)
{
    return stringIn(evaluate(elementAt(selector) + "?.innerText"));
}

QString Browser::address()
{
    return stringIn(evaluate("location.href"));
}

Json Browser::evaluate(const QString& script)
{
    const Json reply = call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}});
    if (reply.contains("exceptionDetails"))
        abortTest(QString("%1 failed at %2, which shows: %3").arg(script, address(), text()));
    return member(member(reply, "result"), "value");
}

void Browser::useDarkTheme(bool isDark)
{
    const Json scheme{{"name", "prefers-color-scheme"}, {"value", isDark ? "dark" : "light"}};
    call("Emulation.setEmulatedMedia", {{"features", Json::array({scheme})}});
}

void Browser::photograph(const QString& name)
{
    const QString folder = qEnvironmentVariable("BELAY_TEST_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    for (const bool isDark : {true, false}) {
        useDarkTheme(isDark);
        const Json clip{{"x", 0},
                        {"y", 0},
                        {"width", 390},
                        {"height", evaluate("document.documentElement.scrollHeight")},
                        {"scale", 1}};
        const Json shot = call("Page.captureScreenshot", {{"captureBeyondViewport", true}, {"clip", clip}});
        writeFile(QDir(folder).filePath(name + (isDark ? "-dark.png" : "-light.png")),
                  QByteArray::fromBase64(stringIn(member(shot, "data")).toLatin1()));
    }
}

Json Browser::call(const char* method, const Json& parameters)
{
    Json request{{"id", ++m_calls}, {"method", method}, {"params", parameters}};
    if (!m_session.isEmpty())
        request["sessionId"] = m_session;
    m_socket->socket().sendTextMessage(toText(request));
    Json reply;
    while (member(reply, "id") != m_calls)
        reply = nextMessage();
    if (reply.contains("error"))
        abortTest(QString("Chromium refused %1: %2").arg(method, toText(reply)));
    return member(reply, "result");
}

Json Browser::nextMessage()
{
    Json message = m_socket->next();
    if (message.is_null())
        abortTest("Chromium has stopped answering.");
    m_hasLoaded = m_hasLoaded || member(message, "method") == "Page.loadEventFired";
    if (const Json& entry = member(member(message, "params"), "entry"); member(entry, "source") == "security")
        m_complaints << stringIn(member(entry, "text"));
    return message;
}

void Browser::awaitLoad()
{
    while (!m_hasLoaded)
        nextMessage();
}

} // namespace belay::test
