#include "core/sandbox/packages/package.h"

#include "core/base/files.h"
#include "core/platform/program_search.h"
#include "core/sandbox/files/path_names.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QUrl>

namespace toolsluice::sandbox {

namespace {

/// A runner's own options, which end at its first other word.
struct RunnerLine {
    /// Each with its value, if it has one.
    std::vector<std::pair<QString, std::optional<QString>>> options;
    /// The command and its arguments.
    QStringList rest;

    QStringList valuesOf(const QStringList& names) const {
        QStringList values;
        for (const auto& [name, value] : options) {
            if (value && names.contains(name)) {
                values << *value;
            }
        }
        return values;
    }

    QStringList wordsWithout(const QStringList& names) const {
        QStringList words;
        for (const auto& [name, value] : options) {
            if (!names.contains(name)) {
                words << name << (value ? QStringList{*value} : QStringList());
            }
        }
        return words;
    }
};

RunnerLine readRunnerLine(const QStringList& words, const QString& optionsWithValue) {
    const QStringList takeValue = optionsWithValue.split(' ');
    RunnerLine line;
    qsizetype at = 0;
    for (; at < words.size() && words[at].startsWith('-') && words[at] != u"--"; ++at) {
        const QString name = words[at].section('=', 0, 0);
        if (!takeValue.contains(name)) {
            line.options.emplace_back(words[at], std::nullopt);
        } else {
            line.options.emplace_back(name, words[at].contains('=') ? words[at].section('=', 1)
                                                                    : words.value(++at));
        }
    }
    line.rest = words.mid(words.value(at) == u"--" ? at + 1 : at);
    return line;
}

QString textOfSettings(const QString& path) {
    constexpr qint64 maxSize = qint64(1) << 20;
    return readTextFile(path, maxSize).value_or(QString());
}

QStringList hostsNamedIn(const QString& text) {
    static const QRegularExpression url(R"(https?://[^\s"']+)");
    QStringList hosts;
    for (const QRegularExpressionMatch& match : url.globalMatch(text)) {
        hosts << QUrl(match.captured()).host(QUrl::FullyEncoded);
    }
    return hosts;
}

bool isLocalPath(const QString& spec) {
    return spec.startsWith('.') || spec.startsWith('/') || spec.startsWith('~') || spec.startsWith(u"file:");
}

RunnerLine readNpxLine(const QStringList& words) {
    return readRunnerLine(words, "-p --package -c --call --registry --loglevel --node-options");
}

/// Where the project has `relativePath` below a node_modules, in which npx looks first. Empty if it has none.
QString findInProject(const QString& relativePath, const platform::Launch& server) {
    for (QString folder = server.folder; folder.size() > 1; folder = parentOf(folder)) {
        if (QString path = folder + "/node_modules/" + relativePath; QFileInfo::exists(path)) {
            return path;
        }
    }
    return {};
}

/// Where `npm install --global` puts things.
QString npmPrefixOf(const platform::Launch& server, const QString& home) {
    static const QRegularExpression setting(R"(^[ \t]*prefix[ \t]*=[ \t]*["']?([^\r\n"']+))",
                                            QRegularExpression::MultilineOption);
    const QString stored =
        setting.match(textOfSettings(home + "/.npmrc")).captured(1).trimmed().replace("${HOME}", home);
    const QString usual = stored.isEmpty() ? parentOf(parentOf(server.program)) : stored;
    return server.environment.value("npm_config_prefix",
                                    server.environment.value("NPM_CONFIG_PREFIX", usual));
}

/// The fetch runs the package's install scripts, with a way out to any public host.
QString withoutSignIns(QString text) {
    static const QRegularExpression userInfo(R"((?<=://)[^/\s]*@)");
    return text.remove(userInfo);
}

/// Only where packages come from. The file's tokens would be in reach of the package's install scripts.
void readNpmSettings(const platform::Launch& server, const QString& home, Package& package) {
    static const QRegularExpression setting(
        R"(^[ \t]*((?:@[\w.-]+:)?registry|cafile|strict-ssl|(?:https-)?proxy)[ \t]*=[ \t]*["']?([^\s"']+))",
        QRegularExpression::MultilineOption);
    static const QRegularExpression variable(R"(\Anpm_config_((?:@[\w.-]+:)?registry|cafile)\z)",
                                             QRegularExpression::CaseInsensitiveOption);
    for (const QRegularExpressionMatch& match : setting.globalMatch(textOfSettings(home + "/.npmrc"))) {
        if (match.captured(1).endsWith(u"proxy")) {
            package.proxy = match.captured(2);
        } else {
            package.variables["npm_config_" + match.captured(1)] = withoutSignIns(match.captured(2));
        }
    }
    for (const QString& name : server.environment.keys().filter(variable)) {
        package.variables[name.toLower()] = withoutSignIns(server.environment.value(name));
    }
    // Else a project's own file would send the second step to a registry that the first never asked.
    if (!package.variables.contains("npm_config_registry")) {
        package.variables["npm_config_registry"] = "https://registry.npmjs.org/";
    }
    if (package.variables.contains("npm_config_cafile")) {
        package.files << package.variables["npm_config_cafile"];
    }
}

std::optional<Package> npmPackageOf(const platform::Launch& server, const QString& home) {
    const RunnerLine line = readNpxLine(server.arguments);
    const QStringList named = line.valuesOf({"-p", "--package"});
    const QStringList specs = named.isEmpty() ? QStringList{line.rest.value(0)} : named;
    const auto needsNoFetch = [&](const QString& spec) {
        return spec.isEmpty() || isLocalPath(spec) ||
               !findInProject(spec + "/package.json", server).isEmpty();
    };
    if (std::ranges::all_of(specs, needsNoFetch)) {
        return std::nullopt;
    }
    Package package{.name = specs.join(", "),
                    .fetchArguments = line.wordsWithout({"-p", "--package", "-c", "--call", "-y", "--yes"}),
                    .runArguments = QStringList{"--offline"} + server.arguments,
                    .variables = {{"npm_config_update_notifier", "false"}},
                    .folderVariables = {{"npm_config_cache", "npm"}}};
    for (const QString& spec : specs) {
        package.fetchArguments << "--package=" + spec;
    }
    package.fetchArguments << "--yes"
                           << "--call"
                           << "exit";
    readNpmSettings(server, home, package);
    package.registries = hostsNamedIn((package.variables.values() + package.fetchArguments).join(' '));
    return package;
}

/// `start` is the words that make the program run a tool.
std::optional<Package> pythonPackageOf(const platform::Launch& server, const QStringList& start,
                                       const QString& home) {
    static const QRegularExpression variable(
        R"(\AUV_(?:(?:EXTRA_)?INDEX_URL|(?:DEFAULT_)?INDEX|FIND_LINKS|PYTHON|NATIVE_TLS|PYTHON_INSTALL_MIRROR)\z)");
    const QStringList words = server.arguments.sliced(start.size());
    const RunnerLine line = readRunnerLine(
        words,
        "--from -w --with --with-editable --with-requirements -p --python -c --constraints --overrides "
        "-i --index --index-url --default-index --extra-index-url -f --find-links --index-strategy "
        "--prerelease --resolution --exclude-newer --python-preference --link-mode --env-file "
        "-P --upgrade-package --refresh-package --reinstall-package --directory --project --color");
    const QString spec = line.valuesOf({"--from"}).value(0, line.rest.value(0));
    if (spec.isEmpty() || isLocalPath(spec)) {
        return std::nullopt;
    }
    const QStringList online{"--refresh", "--refresh-package", "--reinstall", "--reinstall-package",
                             "-n",        "--no-cache"};
    Package package{
        .name = spec,
        .fetchArguments = start +
                          line.wordsWithout(online + QStringList{"--from", "--env-file", "--directory"}) +
                          QStringList{"--from", spec, "python", "-c", "pass"},
        .runArguments = start + QStringList{"--offline"} + line.wordsWithout(online) + line.rest,
        .folderVariables = {
            {"UV_CACHE_DIR", "uv"}, {"UV_TOOL_DIR", "tools"}, {"UV_PYTHON_INSTALL_DIR", "python"}}};
    static const QRegularExpression indexSetting(
        R"(^[ \t]*(?:url|(?:extra-)?index-url)[ \t]*=[\s\[]*["']([^"']+))",
        QRegularExpression::MultilineOption);
    const QString settings =
        textOfSettings(home + "/.config/uv/uv.toml") + '\n' + textOfSettings("/etc/uv/uv.toml");
    for (const QRegularExpressionMatch& match : indexSetting.globalMatch(settings)) {
        QString& indexes = package.variables["UV_INDEX"];
        indexes = withoutSignIns(indexes + ' ' + match.captured(1)).trimmed();
    }
    for (const QString& name : server.environment.keys().filter(variable)) {
        package.variables[name] = withoutSignIns(server.environment.value(name));
    }
    package.registries = hostsNamedIn((package.variables.values() + package.fetchArguments).join(' ')) +
                         QStringList{"pypi.org", "files.pythonhosted.org"};
    return package;
}

} // namespace

QString Package::key() const {
    constexpr qsizetype length = 16;
    const QString identity = (fetchArguments + variables.keys() + variables.values()).join('\n');
    return QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256).toHex().first(length);
}

platform::Launch withoutNeedlessRunner(const platform::Launch& server, const QString& home) {
    const RunnerLine line = readNpxLine(server.arguments);
    const QString name = line.rest.value(0);
    if (fileNameOf(server.program) != u"npx" || name.isEmpty() || name.contains('/') ||
        !line.valuesOf({"-p", "--package", "-c", "--call"}).isEmpty()) {
        return server;
    }
    const QString local = findInProject(".bin/" + name, server);
    for (const QString& candidate : {local, QDir(npmPrefixOf(server, home)).filePath("bin/" + name), name}) {
        const auto found = platform::findProgram(candidate, server.environment, server.folder);
        if (found &&
            (candidate == local || QFileInfo(found->path).canonicalFilePath().contains(u"/node_modules/"))) {
            return found->launch(line.rest.sliced(1), server.environment, server.folder);
        }
    }
    return server;
}

QStringList projectPackagesOf(const platform::Launch& server) {
    if (fileNameOf(server.program) != u"npx") {
        return {};
    }
    const RunnerLine line = readNpxLine(server.arguments);
    QStringList folders;
    for (const QString& spec : line.valuesOf({"-p", "--package"}) + line.rest.mid(0, 1)) {
        const QString manifest = spec + "/package.json";
        if (const QString path = findInProject(manifest, server); !path.isEmpty()) {
            folders << path.chopped(manifest.size() + 1);
        }
    }
    return folders;
}

std::optional<Package> packageOf(const platform::Launch& server, const QString& home) {
    const QString program = fileNameOf(server.program);
    const QStringList toolRun{"tool", "run"};
    if (program == u"npx") {
        return npmPackageOf(server, home);
    }
    if (program == u"uvx" || (program == u"uv" && server.arguments.mid(0, 2) == toolRun)) {
        return pythonPackageOf(server, program == u"uv" ? toolRun : QStringList(), home);
    }
    return std::nullopt;
}

} // namespace toolsluice::sandbox
