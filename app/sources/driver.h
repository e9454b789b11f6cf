#pragma once

#include "app/sources/source.h"

#include <QProcessEnvironment>

namespace belay {

/// One kind of source: all that there is to know of it before one is open. A URL may hold a password, so no error
/// quotes any part of one.
class Driver
{
public:
    struct Traits
    {
        QString title;            ///< As in "Only a service takes it."
        QString dialect;          ///< Its SQL, as a model is told of it. Empty if it takes none.
        QStringList keys;         ///< Those in belay.json that it takes, of the ones that not every source does.
        bool urlIsSecret = false; ///< Even its public form may hold a token.
    };

    explicit Driver(Traits traits) : m_traits(std::move(traits)) { }
    virtual ~Driver() = default;
    Q_DISABLE_COPY_MOVE(Driver)

    [[nodiscard]] const Traits& traits() const { return m_traits; }

    [[nodiscard]] virtual bool recognises(const QString& url) const = 0;

    /// Checks a URL as somebody wrote it, and gives it as SourceConfig::url has it. A relative path starts at `folder`.
    [[nodiscard]] virtual Result<QString> resolve(const QString& url, const QString& folder,
                                                  const QProcessEnvironment& environment) const = 0;

    /// Without its passwords.
    [[nodiscard]] virtual QString publicUrl(const QString& url) const { return url; }

    /// How a belay.json in `folder` should name it.
    [[nodiscard]] virtual QString writtenUrl(const QString& url, const QString& /*folder*/) const
    {
        return publicUrl(url);
    }

    /// By the option that can give each, and percent-encoded.
    [[nodiscard]] virtual std::map<QString, QString> passwordsIn(const QString& /*url*/) const { return {}; }

    /// Puts one of `passwordsIn` back into the public form.
    [[nodiscard]] virtual QString withPassword(const QString& url, const QString& /*option*/,
                                               const QString& /*password*/) const
    {
        return url;
    }

    /// Where to keep a password that is not in the URL, as a sentence.
    [[nodiscard]] virtual QString adviceOnPasswords() const { return {}; }

    /// What to call the source, or a workspace that is made for it. It may be empty.
    [[nodiscard]] virtual QString defaultName(const QString& url) const = 0;

    /// The file on this machine that holds the data, if there is one.
    [[nodiscard]] virtual QString localFile(const QString& /*url*/) const { return {}; }

    [[nodiscard]] virtual Result<std::shared_ptr<Source>> open(const SourceConfig& config,
                                                               const Limits& limits) const = 0;

private:
    Traits m_traits;
};

/// For a URL that none recognises, a driver that refuses it and says what would do.
const Driver& driverFor(const QString& url);

/// The kinds of source that take this key of belay.json, in words. Empty if it is not one of Traits::keys.
QString sourcesThatTake(const QString& key);

/// What a person gave as the place of their data: a URL, or the path of a file.
QString urlOfLocation(const QString& fileOrUrl);

} // namespace belay
