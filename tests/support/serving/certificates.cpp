#include "tests/support/serving/certificates.h"

#include "tests/support/testing.h"

#include <QProcess>

namespace belay::test {
namespace {

void makeCertificate(const Authority::Issued& files, bool useRsa, const QStringList& more)
{
    const QStringList key = useRsa ? QStringList{"rsa:2048"} : QStringList{"ec", "-pkeyopt", "ec_paramgen_curve:P-256"};
    QProcess openssl;
    openssl.start(
        "openssl",
        QStringList{"req", "-x509", "-noenc", "-days", "2", "-out", files.certificate, "-keyout", files.key, "-newkey"}
            + key + more);
    if (!openssl.waitForFinished(60'000) || openssl.exitCode() != 0)
        abortTest("openssl failed: " + QString::fromUtf8(openssl.readAllStandardError()));
}

} // namespace

Authority::Authority()
{
    makeCertificate({certificate(), m_folder.filePath("authority.key")}, false, {"-subj", "/CN=Test authority"});
}

Authority::Issued Authority::issue(const QString& names, bool useRsa)
{
    const QString stem = m_folder.filePath(QString::number(++m_issued));
    Issued files{stem + ".pem", stem + ".key"};
    makeCertificate(files, useRsa,
                    {"-subj", "/CN=Test server", "-CA", certificate(), "-CAkey", m_folder.filePath("authority.key"),
                     "-addext", "subjectAltName=" + names, "-addext", "basicConstraints=CA:FALSE"});
    return files;
}

} // namespace belay::test
