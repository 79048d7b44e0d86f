#pragma once

#include "core/base/result.h"

#include <QMap>
#include <QSet>
#include <QStringList>
#include <QUrl>

#include <memory>
#include <variant>

namespace toolsluice::platform {
struct Launch;
}

namespace toolsluice::sandbox {
struct Confinement;
}

namespace toolsluice::mcp {

class SecretSource;
class TokenSource;

/// Where a source's stored secrets and OAuth tokens come from; either may be null. They are no part of which
/// server it is, and so are not compared.
struct Credentials {
    std::shared_ptr<SecretSource> secrets;
    std::shared_ptr<TokenSource> tokens;

    bool operator==(const Credentials& /*other*/) const { return true; }
};

/// A server that runs as our child and speaks on its standard streams.
struct CommandSource {
    QString program;
    QStringList arguments;
    /// Added to our own environment.
    QMap<QString, QString> environment;
    /// Empty for our own working folder.
    QString folder;
    Credentials credentials;
    /// Set only on the copy that is started, by engine::confined(). Null for no sandbox. With an error it is
    /// not known, and the server does not start.
    Result<std::shared_ptr<const sandbox::Confinement>> confinement;

    bool operator==(const CommandSource&) const = default;
};

/// A server that is reached over HTTP.
struct UrlSource {
    /// What is tried first. The other follows if the server refuses it.
    enum class Transport { Streamable, OldSse };

    QUrl url;
    /// Values by header name.
    QMap<QString, QString> headers;
    /// By header name, the environment variable that holds its value, after a scheme if it needs one.
    QMap<QString, QString> headersFromEnvironment;
    Transport transport = Transport::Streamable;
    /// Those of `headersFromEnvironment` that are left out while their variable is unset or empty.
    QSet<QString> optionalHeaders;
    Credentials credentials;

    bool hasAuthorizationHeader() const {
        return (headers.keys() + headersFromEnvironment.keys())
            .contains("Authorization", Qt::CaseInsensitive);
    }

    bool operator==(const UrlSource&) const = default;
};

using ServerSource = std::variant<CommandSource, UrlSource>;

/// One line for lists and messages. Leaves out the environment and headers, and masks the arguments and the
/// parts of a URL that may be credentials.
QString displayText(const ServerSource& source);

/// Its environment is only the source's own.
platform::Launch launchOf(const CommandSource& source);

/// `toolsluice demo-server`, by the path of the `toolsluice` beside the running program.
CommandSource demoSource();

/// Whether the command would mean another file in another folder: its program is a relative path, or an
/// argument is one that starts with a dot or exists in the command's `folder`, if it has one.
bool namesRelativePath(const CommandSource& command);

} // namespace toolsluice::mcp
