#include "core/clients/hooks/own_gateway.h"

#include "core/platform/paths.h"
#include "core/platform/program_search.h"
#include "core/store/config/servers.h"

#include <QDir>

namespace toolsluice::clients {

namespace {

/// The last value of an option, in either spelling.
std::optional<QString> optionIn(const QStringList& words, const QString& option) {
    std::optional<QString> value;
    for (qsizetype at = 0; at < words.size(); ++at) {
        if (words[at] == option) {
            value = words.value(at + 1);
        } else if (words[at].startsWith(option + '=')) {
            value = words[at].sliced(option.size() + 1);
        }
    }
    return value;
}

bool isThisHome(const std::optional<QString>& folder, const Setting& setting) {
    const bool isPlain = !folder || folder->startsWith(u"~/") || QDir::isAbsolutePath(*folder);
    return isPlain && store::Home::locate(folder) == setting.home;
}

/// Only these say nothing of how calls are judged. The client could make any option of another word, by
/// filling in a variable.
bool choosesNoPolicy(const QStringList& words) {
    static const QStringList withValue{"--server", "--grant",      "--home",       "--url",
                                       "--header", "--header-env", "--bearer-env", "--optional-header-env"};
    for (qsizetype at = 1; at < words.size(); ++at) {
        if (withValue.contains(words[at].section('=', 0, 0))) {
            at += words[at].contains('=') ? 0 : 1;
        } else if (words[at] != u"--sse") {
            return false;
        }
    }
    return true;
}

/// They move the gateway's folders, or change which program runs or what it loads.
bool steersGateway(const QString& variable) {
    static const QStringList starts{"TOOLSLUICE_", "XDG_", "LD_", "DYLD_", "QT_", "OPENSSL_", "GCONV_"};
    const auto startsIt = [&](const QString& start) { return variable.startsWith(start); };
    return platform::folderVariables().contains(variable) ||
           (std::ranges::any_of(starts, startsIt) && !variable.startsWith(u"TOOLSLUICE_HEADER_"));
}

} // namespace

std::optional<QString> serverBehindGateway(const Entry& entry, const ConfigFile& file, const Setting& setting,
                                           const store::Config& config) {
    const bool isOfProject = !file.projectFolder.isEmpty();
    if (!entry.wrapping) {
        const QString server = entry.writtenUrl.isEmpty() ? QString() : serverAtEndpoint(entry, config);
        // Anyone can write what looks like a token.
        const bool isOurs =
            !server.isEmpty() && (!isOfProject || QUrl(entry.writtenUrl).port() == config.settings.port);
        return isOurs ? std::optional(server) : std::nullopt;
    }
    const QStringList& words = entry.gatewayArguments;
    const std::optional<QString> server = optionIn(words, "--server");
    const bool isUsersChoice =
        !isOfProject || (choosesNoPolicy(words) && config.findServer(server.value_or(QString())) != nullptr);
    if (!isUsersChoice || !isThisProgram(entry.wrapping->program, setting) ||
        !isThisHome(optionIn(words, "--home"), setting)) {
        return std::nullopt;
    }
    if (std::optional<QString> name = server ? server : optionIn(words, "--name")) {
        return name;
    }
    // `run` names such a server by its words alone.
    const auto* command = entry.source ? std::get_if<mcp::CommandSource>(&*entry.source) : nullptr;
    return store::unregisteredName(command != nullptr
                                       ? mcp::CommandSource{command->program, command->arguments}
                                       : entry.source.value_or(mcp::ServerSource()));
}

bool mayDivertGateway(const Document& document, const Entry& entry, const ConfigFile& file,
                      const Setting& setting) {
    const bool isOfProject = !file.projectFolder.isEmpty();
    const bool isFoundByPath = !entry.wrapping || QDir::isRelativePath(entry.wrapping->program);
    const auto diverts = [&](const Node& variable) {
        const QString name = platform::thisSystem == System::Windows ? variable.key.toUpper() : variable.key;
        if (name == platform::searchPathVariable || name == u"PATHEXT") {
            return isOfProject && isFoundByPath;
        }
        if (name == u"TOOLSLUICE_HOME") {
            return !isThisHome(variable.text, setting);
        }
        return isOfProject ? steersGateway(name)
                           : platform::folderVariables().contains(name) &&
                                 !optionIn(entry.gatewayArguments, "--home");
    };
    const Node* variables = document.find(entry.holder + KeyPath{entry.environmentKey});
    return (isOfProject && entry.usesEnvironmentFile) ||
           (variables != nullptr && std::ranges::any_of(variables->children, diverts));
}

bool isThisProgram(const QString& program, const Setting& setting) {
    const QString path = QDir::fromNativeSeparators(program).contains('/')
                             ? program
                             : platform::findProgram(program, setting.places.environment)
                                   .value_or(platform::FoundProgram())
                                   .path;
    return QDir::isAbsolutePath(path) && QFileInfo(path) == QFileInfo(setting.program);
}

} // namespace toolsluice::clients
