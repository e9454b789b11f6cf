#include "app/server/cluster/servers_key.h"

#include "app/server/auth/tokens.h"
#include "models/base/files.h"
#include "models/base/private_file.h"

#include <QMessageAuthenticationCode>
#include <cjose/cjose.h>

#include <memory>

namespace belay {
namespace {

using SealingKey = std::unique_ptr<cjose_jwk_t, decltype(&cjose_jwk_release)>;
using SealedText = std::unique_ptr<cjose_jwe_t, decltype(&cjose_jwe_release)>;

SealingKey sealingKeyFrom(const QString& hex)
{
    const QByteArray bytes = QByteArray::fromHex(hex.toLatin1());
    return {cjose_jwk_create_oct_spec(reinterpret_cast<const uint8_t*>(bytes.constData()),
                                      static_cast<std::size_t>(bytes.size()), nullptr),
            cjose_jwk_release};
}

} // namespace

Result<ServersKey> ServersKey::of(const NodeOptions& options)
{
    const QString path = options.host.workspace + "/.belay/servers.key";
    ServersKey key;
    key.m_key = fileContent(path);
    if (options.server.ownerToken.isEmpty() && !key.m_key.isEmpty())
        return key;

    const Result<QString> token = ownerToken(options.host.workspace, options.host.environment);
    if (!token)
        return token.error();
    const QByteArray kept = std::exchange(key.m_key, token->toUtf8());
    key.m_key = key.sign("servers").toLatin1();
    if (options.isServer() && kept != key.m_key) {
        if (const Result<> written = writePrivateFile(path, key.m_key); !written)
            return written.error();
    }
    return key;
}

QByteArray ServersKey::seal(const QByteArray& edit, const QString& files) const
{
    const SealingKey key = sealingKeyFrom(sign("edit " + files.toLatin1()));
    const std::unique_ptr<cjose_header_t, decltype(&cjose_header_release)> header(cjose_header_new(nullptr),
                                                                                  cjose_header_release);
    cjose_header_set(header.get(), CJOSE_HDR_ALG, CJOSE_HDR_ALG_DIR, nullptr);
    cjose_header_set(header.get(), CJOSE_HDR_ENC, CJOSE_HDR_ENC_A256GCM, nullptr);
    const SealedText jwe(cjose_jwe_encrypt(key.get(), header.get(), reinterpret_cast<const uint8_t*>(edit.constData()),
                                           static_cast<std::size_t>(edit.size()), nullptr),
                         cjose_jwe_release);
    const std::unique_ptr<char, cjose_dealloc_fn_t> text(jwe ? cjose_jwe_export(jwe.get(), nullptr) : nullptr,
                                                         cjose_get_dealloc());
    return {text.get()};
}

Result<QByteArray> ServersKey::unseal(const QByteArray& sealed, const QString& files) const
{
    const SealingKey key = sealingKeyFrom(sign("edit " + files.toLatin1()));
    const SealedText jwe(cjose_jwe_import(sealed.constData(), static_cast<std::size_t>(sealed.size()), nullptr),
                         cjose_jwe_release);
    std::size_t size = 0;
    const std::unique_ptr<uint8_t, cjose_dealloc_fn_t> edit(
        jwe ? cjose_jwe_decrypt(jwe.get(), key.get(), &size, nullptr) : nullptr, cjose_get_dealloc());
    if (!edit)
        return Error{ErrorCode::Forbidden, "It was not made by a server with this one's OPERATOR_KEY."};
    return QByteArray(reinterpret_cast<const char*>(edit.get()), static_cast<qsizetype>(size));
}

QString ServersKey::sign(const QByteArray& text) const
{
    return QString::fromLatin1(QMessageAuthenticationCode::hash(text, m_key, QCryptographicHash::Sha256).toHex());
}

} // namespace belay
