#include "core/store/config/servers.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/detect/masking.h"
#include "core/effects/commands/invocation.h"
#include "core/json/json.h"
#include "core/platform/this_system.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/config_format.h"
#include "core/store/config/remembered_variables.h"
#include "core/store/secrets/server_secrets.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::store {

namespace {

constexpr qsizetype maxServerNameLength = 64;
/// Scripts can start any number of different servers.
constexpr std::size_t maxUnregistered = 200;

/// The result is short enough to take a suffix.
QString asServerName(QString text) {
    text.replace(QRegularExpression("[^A-Za-z0-9._-]+"), "-");
    text.remove(QRegularExpression("^[._-]+"));
    return text.isEmpty() ? "server" : text.left(maxServerNameLength - 16);
}

QString programName(const mcp::ServerSource& source) {
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    return command != nullptr ? QFileInfo(command->program).fileName()
                              : std::get<mcp::UrlSource>(source).url.host();
}

/// "notes" for notes.py, and for notes/dist/index.js too.
QString scriptName(const QString& path) {
    static const QRegularExpression ending("(@[^@]*|==.*|\\.([cm]?js|ts|py))$");
    static const QStringList generic{"index", "main", "__main__", "server", "cli", "dist",
                                     "build", "src",  "lib",      "bin",    ".",   ".."};
    QStringList parts = QDir::fromNativeSeparators(path).split('/', Qt::SkipEmptyParts);
    if (parts.isEmpty()) {
        return {};
    }
    parts.last().remove(ending);
    const auto specific = std::find_if(parts.crbegin(), parts.crend(),
                                       [](const QString& part) { return !generic.contains(part); });
    return specific == parts.crend() ? parts.last() : *specific;
}

/// The package or script that a launcher such as npx starts, else the program.
QString descriptiveName(const mcp::ServerSource& source) {
    static const QRegularExpression launcher(
        "^(npx|pnpx|bunx|pnpm|yarn|bun|deno|node|uvx?|pipx|python[0-9.]*|toolsluice)$");
    static const QRegularExpression filler("^(-.*|run|dlx|exec|tool)$");
    QString program = programName(source);
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    if (command != nullptr && platform::thisSystem == System::Windows) {
        program = effects::plainProgramName(program);
        if (program == u"cmd" && command->arguments.size() > 1) {
            return descriptiveName(mcp::CommandSource{command->arguments[1], command->arguments.mid(2)});
        }
    }
    if (command != nullptr && program.contains(launcher)) {
        for (const QString& argument : command->arguments) {
            if (!argument.contains(filler)) {
                return scriptName(argument);
            }
        }
    }
    return program;
}

mcp::ServerSource recordableSource(mcp::ServerSource source) {
    if (auto* command = std::get_if<mcp::CommandSource>(&source)) {
        command->environment.clear();
        command->arguments = detect::maskedWords(QStringList{command->program} + command->arguments);
        command->program = command->arguments.takeFirst();
        command->folder = QDir(command->folder).absolutePath();
    } else if (auto* remote = std::get_if<mcp::UrlSource>(&source)) {
        remote->headers.clear();
        const QUrl bare =
            remote->url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
        remote->url = QUrl(detect::maskedWords({bare.toString(QUrl::FullyEncoded)}).first());
    }
    return source;
}

bool eraseServer(std::vector<Server>& servers, const QString& name) {
    return std::erase_if(servers, [&](const Server& server) { return server.name == name; }) > 0;
}

Result<> editServer(const Home& home, const QString& name, const std::function<void(Server&)>& change) {
    return editConfig(home, [&](Config& config) {
        return serverNamed(config, name).map([&](Server server) {
            change(server);
            server.name = name;
            *config.findServer(name) = std::move(server);
        });
    });
}

Result<> checkNameIsUnused(const Config& config, const QString& name) {
    for (const Server& server : config.servers) {
        if (server.name.compare(name, Qt::CaseInsensitive) == 0) {
            return failure(QString("There is already a server named '%1'.").arg(server.name));
        }
    }
    return checkServerName(name);
}

} // namespace

Result<> checkServerName(const QString& name) {
    static const QRegularExpression valid("\\A[A-Za-z0-9][A-Za-z0-9._-]*\\z");
    if (name.size() > maxServerNameLength || !name.contains(valid)) {
        return failure(
            QString("'%1' cannot be a server's name. Use up to 64 letters, digits, '.', '_' or '-', "
                    "starting with a letter or digit.")
                .arg(visibleText(shortened(name, 80))));
    }
    return {};
}

Result<> checkNewServerName(const Config& config, const QString& name) {
    return checkNameIsUnused(config, name).and_then([&] { return checkNotBuiltIn(config, name); });
}

QString suggestServerName(const Config& config, const mcp::ServerSource& source) {
    return unusedServerName(config, descriptiveName(source));
}

QString unusedServerName(const Config& config, const QString& wanted) {
    const QString base = asServerName(wanted);
    QString name = base;
    for (int number = 2; !checkNewServerName(config, name); ++number) {
        name = base + '-' + QString::number(number);
    }
    return name;
}

Result<Server> serverNamed(const Config& config, const QString& name) {
    if (const Server* server = config.findServer(name)) {
        return *server;
    }
    QStringList names;
    for (const Server& server : config.servers) {
        names << server.name;
    }
    const QString hint = names.isEmpty() ? "Add one with 'toolsluice server add'."
                                         : "The servers are: " + names.join(", ") + '.';
    return failure(QString("There is no server named '%1'. %2").arg(name, hint));
}

Result<Server> mcpServerNamed(const Config& config, const QString& name) {
    return checkNotBuiltIn(config, name).and_then([&] { return serverNamed(config, name); });
}

Result<> addServerTo(Config& config, const Server& server) {
    return (server.builtIn ? checkNameIsUnused : checkNewServerName)(config, server.name).map([&] {
        eraseServer(config.unregistered, server.name);
        config.servers.push_back(server);
    });
}

Result<> addServer(const Home& home, const Server& server) {
    rememberHowToReach(home, server.source);
    return saveWithoutSecrets(home, server.source, [&](const mcp::ServerSource& source) {
        Server stored = server;
        stored.source = source;
        return editConfig(home, [&](Config& config) { return addServerTo(config, stored); });
    });
}

void rememberHowToReach(const Home& home, const mcp::ServerSource& source) {
    if (const auto* remote = std::get_if<mcp::UrlSource>(&source)) {
        rememberNetworkVariables(home, remote->url);
    }
}

Result<> updateServer(const Home& home, const QString& name, const std::function<void(Server&)>& change) {
    mcp::ServerSource former;
    mcp::ServerSource wanted;
    Result<> changed = editServer(home, name, [&](Server& server) {
        former = server.source;
        change(server);
        wanted = std::exchange(server.source, former);
    });
    if (!changed || wanted == former) {
        return changed;
    }
    if (Result<> checked =
            readConfig(home).and_then([&](const Config& config) { return checkNotBuiltIn(config, name); });
        !checked) {
        return checked;
    }
    rememberHowToReach(home, wanted);
    // The source is saved in a second edit, so that the config is not locked while the keychain prompts.
    const auto setSource = [&](const mcp::ServerSource& source) {
        return editServer(home, name, [&](Server& server) { former = std::exchange(server.source, source); });
    };
    return saveWithoutSecrets(home, wanted, setSource).map([&] { releaseSecrets(home, former); });
}

Result<> removeServer(const Home& home, const QString& name) {
    mcp::ServerSource former;
    const auto remove = [&](Config& config) -> Result<> {
        if (const Server* registered = config.findServer(name)) {
            former = registered->source;
        }
        if (!eraseServer(config.servers, name) && !eraseServer(config.unregistered, name)) {
            return failure(serverNamed(config, name).error());
        }
        std::erase_if(config.grants, [&](const Grant& grant) { return grant.server == name; });
        return {};
    };
    return editConfig(home, remove).map([&] {
        releaseSecrets(home, former);
        // Another server that is added under this name must not find its sign-ins.
        const QString own = home.sandboxFolder(name);
        QDir().rename(own, own + "~removed-" + QString::fromLatin1(randomBytes(4).toHex()));
    });
}

QString unregisteredName(const mcp::ServerSource& source) {
    const QByteArray hash =
        QCryptographicHash::hash(compactJson(sourceToJson(source)), QCryptographicHash::Sha256);
    return asServerName(programName(source)) + '-' + hash.toHex().first(8);
}

Result<> recordUnregisteredRun(const Home& home, const QString& name, const mcp::ServerSource& source,
                               const std::optional<QString>& policyPath) {
    const mcp::ServerSource recorded = recordableSource(source);
    const auto isKnown = [&](const Config& config) {
        const Server* seen = config.findUnregistered(name);
        return config.findServer(name) != nullptr ||
               (seen != nullptr && seen->source == recorded && seen->policyPath == policyPath);
    };
    if (readConfig(home).map(isKnown).value_or(false)) {
        return {};
    }
    return editConfig(home, [&](Config& config) -> Result<> {
        if (isKnown(config)) {
            return {};
        }
        const Server* seen = config.findUnregistered(name);
        Server record = seen != nullptr ? *seen : Server{.name = name};
        record.source = recorded;
        record.policyPath = policyPath;
        eraseServer(config.unregistered, name);
        if (config.unregistered.size() >= maxUnregistered) {
            config.unregistered.erase(config.unregistered.begin());
        }
        config.unregistered.push_back(std::move(record));
        return {};
    });
}

} // namespace toolsluice::store
