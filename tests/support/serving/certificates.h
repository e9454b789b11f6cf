#pragma once

#include <QTemporaryDir>

namespace belay::test {

/// A private authority, made with the openssl command.
class Authority
{
public:
    struct Issued
    {
        QString certificate;
        QString key;
    };

    Authority();

    [[nodiscard]] QString certificate() const { return m_folder.filePath("authority.pem"); }
    /// `names` as openssl takes them, such as "DNS:localhost,IP:127.0.0.1".
    Issued issue(const QString& names, bool useRsa = false);

private:
    QTemporaryDir m_folder;
    int m_issued = 0;
};

} // namespace belay::test
