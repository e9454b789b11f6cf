#pragma once

#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QProcess>
#include <QTemporaryDir>

namespace belay::test {

/// `shop_service.py` as a process of its own, with 10 bolts and 250 other items.
class ShopService
{
public:
    static constexpr auto token = "the-shops-own-token";

    ShopService()
    {
        database.run("PRAGMA synchronous = OFF; PRAGMA busy_timeout = 60000;"
                     "CREATE TABLE stock (item TEXT PRIMARY KEY, quantity INTEGER, cost INTEGER);"
                     "CREATE TABLE receipts (key TEXT PRIMARY KEY, changes);"
                     "CREATE TABLE faults (call, fault); CREATE TABLE calls (call);"
                     "INSERT INTO stock VALUES ('bolts', 10, 770011);"
                     "WITH n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n LIMIT 250) "
                     "INSERT INTO stock SELECT 'part ' || i, i, 1 FROM n");
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.start("/usr/bin/python3", {sourcePath("tests/sources/service/shop_service.py"), m_path, token});
        if (!waitUntil([this] { return m_process.canReadLine(); }))
            abortTest("The shop service did not start.");
        m_url = "http://127.0.0.1:" + QString::fromLatin1(m_process.readLine().trimmed()) + "/api";
    }

    ~ShopService() { stop(); }
    Q_DISABLE_COPY_MOVE(ShopService)

    void stop()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    [[nodiscard]] const QString& url() const { return m_url; }
    Json bolts() { return database.value("SELECT quantity FROM stock WHERE item = 'bolts'"); }
    Json timesCalled(const QString& call)
    {
        return database.value("SELECT count(*) FROM calls WHERE call = '" + call + "'");
    }

    /// Spoils the next such call: "hang up", "half" or "silence" after doing the work, or "STATUS BODY" instead of it.
    void spoil(const QString& call, const QString& fault)
    {
        database.run(QString("INSERT INTO faults VALUES ('%1', '%2')").arg(call, fault));
    }

private:
    QTemporaryDir m_folder;
    QString m_path = m_folder.filePath("shop.db");
    QProcess m_process;
    QString m_url;

public:
    Database database{m_path};
};

} // namespace belay::test
