#include "core/engine/hook_files.h"

#include "core/clients/path_patterns.h"
#include "core/effects/commands/command.h"
#include "core/effects/paths/normal_path.h"
#include "core/effects/roles.h"
#include "core/platform/followed_path.h"
#include "core/platform/paths.h"

#include <QDir>

#include <algorithm>

namespace toolsluice::engine {

namespace {

using effects::Command;
using effects::Effect;
using effects::EffectKind;
using effects::Reach;

QStringList comparableSegments(const QString& path) {
    return effects::comparablePath(effects::normalPath(path, platform::thisSystem), platform::thisSystem)
        .split('/', Qt::SkipEmptyParts);
}

bool hasItemOf(const effects::Invocation& call, effects::ValueKind kind) {
    return std::ranges::count(call.items, kind, &effects::Item::kind) > 0;
}

/// A link is a second name, under which the same line can change the file.
bool makesLinks(const Command* command) {
    if (command == nullptr) {
        return false;
    }
    const effects::Invocation& call = command->call;
    return effects::isAmong(call.program, {u"ln", u"link", u"mklink"}) ||
           (call.program == u"new-item" && call.has(u"-value")) ||
           (call.program == u"cp" &&
            std::ranges::any_of(std::array<QStringView, 4>{u"-l", u"-s", u"--link", u"--symbolic-link"},
                                [&](QStringView flag) { return call.has(flag); }));
}

/// Nothing says what an unknown program does with a file that it names.
bool mayChangeFile(const Effect& effect, const Command* command) {
    return effect.kind == EffectKind::Write || makesLinks(command) ||
           (effect.isPossible && command != nullptr && !command->call.isReadOnly &&
            hasItemOf(command->call, effects::ValueKind::Word));
}

/// Whether it does more to a folder than create it, or put into it what its other effects name.
bool altersFolder(const Effect& effect, const Command* command) {
    if (effect.kind != EffectKind::Write) {
        return makesLinks(command);
    }
    if (effect.file.reach != Reach::Itself || command == nullptr) {
        return effect.file.reach != Reach::Itself;
    }
    const effects::Invocation& call = command->call;
    if (hasItemOf(call, effects::ValueKind::Destination)) {
        return call.program == u"ln" && (call.has(u"-n") || call.has(u"--no-dereference"));
    }
    return !effects::isAmong(call.program, {u"mkdir", u"touch"});
}

/// What a glob copies into a folder need not be there yet, so its expansion there tells nothing.
bool mayArriveAs(const Effect& effect, const QString& name) {
    return effect.kind == EffectKind::Write && effect.isPossible && effect.file.isGlob &&
           effects::matchesStars(effect.text.section('/', -1), name);
}

/// Calls `visit` with each file that may be changed and the command before it, until that returns true.
template <typename Visit>
bool anyChange(const effects::Effects& effects, const Visit& visit) {
    const Effect* latest = nullptr;
    for (const Effect& effect : effects) {
        if (effect.kind == EffectKind::Command) {
            latest = &effect;
        }
        const bool isOfCommand = latest != nullptr && latest->argument == effect.argument;
        const Command* command = isOfCommand ? latest->command.get() : nullptr;
        // The text of a line that cannot be read is no path.
        const bool isLine = isOfCommand && command == nullptr && latest->text == effect.text;
        if (effect.isFile() && !isLine && mayChangeFile(effect, command) && visit(effect, command)) {
            return true;
        }
    }
    return false;
}

} // namespace

bool HookFiles::Switch::covers(const QStringList& path) const {
    const qsizetype lastStart = path.size() - segments.size();
    for (qsizetype start = 0; start <= lastStart && (start == 0 || !isAnchored); ++start) {
        if (std::equal(segments.begin(), segments.end(), path.begin() + start, effects::matchesStars)) {
            return true;
        }
    }
    return false;
}

qsizetype HookFiles::Switch::depthIn(const QStringList& folder) const {
    for (qsizetype count = std::min(folder.size(), segments.size() - 1); count > 0; --count) {
        if ((!isAnchored || count == folder.size()) &&
            std::equal(folder.end() - count, folder.end(), segments.begin())) {
            return segments.size() - count;
        }
    }
    return 0;
}

HookFiles::HookFiles(const store::Config& config, const QString& server, const QStringList& projects) {
    for (const store::Server& each : config.servers) {
        const store::BuiltIn builtIn = each.builtIn.value_or(store::BuiltIn());
        if (builtIn.client.isEmpty() || (builtIn.hookedFolder.isEmpty() && each.name != server)) {
            continue;
        }
        // A later version may have hooked a client that this one does not know.
        if (const Result<const clients::Client*> client = clients::findClientWithHook(builtIn.client)) {
            addClient(**client,
                      builtIn.hookedFolder.isEmpty()
                          ? clients::PathFinder(QProcessEnvironment::systemEnvironment(), {}).homeOf(**client)
                          : builtIn.hookedFolder,
                      projects);
        }
    }
    if (!m_switches.empty()) {
        addFile(platform::pathOf(platform::OwnProgram::Commands),
                {.isProgram = true, .client = m_switches.front().client});
    }
}

void HookFiles::addClient(const clients::Client& client, const QString& folder, const QStringList& projects) {
    const clients::HookForm& form = client.hook.value();
    for (const QString& name : QStringList{form.file} + form.switchesInHome) {
        const qsizetype ownFolders =
            clients::isOutsideHome(name) || name.startsWith(u"../") ? 0 : name.count('/') + 1;
        const QString start = name.section('/', 0, 0);
        const QString path = start.startsWith('$') ? qEnvironmentVariable(qPrintable(start.sliced(1))) +
                                                         name.sliced(start.size())
                                                   : QDir(folder).filePath(name);
        addFile(QDir::cleanPath(path), {.ownFolders = ownFolders, .client = &client});
    }
    for (const QString& name : form.switchesInProject) {
        const Switch guarded{
            .segments = comparableSegments(name), .ownFolders = name.count('/'), .client = &client};
        m_switches.push_back(guarded);
        for (const QString& project : projects) {
            addTarget(project + '/' + name, guarded);
        }
    }
}

void HookFiles::addFile(const QString& path, Switch guarded) {
    guarded.segments = comparableSegments(path);
    guarded.isAnchored = true;
    m_switches.push_back(guarded);
    addTarget(path, guarded);
}

/// Adds where the links of `path` lead, unless `guarded` covers that.
void HookFiles::addTarget(const QString& path, Switch guarded) {
    const QStringList target = comparableSegments(platform::resolvePath(path).value_or(path));
    if (!guarded.covers(target)) {
        guarded.segments = target;
        guarded.isAnchored = true;
        // A file that is itself a link may lead into a folder of ordinary work.
        guarded.ownFolders = QFileInfo(path).isSymLink() ? 0 : std::min<qsizetype>(guarded.ownFolders, 1);
        m_switches.push_back(std::move(guarded));
    }
}

const HookFiles::Switch* HookFiles::findChangedBy(const Effect& effect, const Command* command) const {
    const bool isRun = effect.isPossible && command != nullptr && command->call.program == u"toolsluice";
    const bool takesAway = effect.kind == EffectKind::Write && effect.file.reach == Reach::Below;
    for (const QString& text : effect.file.paths) {
        const QStringList path =
            comparableSegments(text.startsWith('~') ? platform::homeFolder() + text.sliced(1) : text);
        const auto found = std::ranges::find_if(m_switches, [&](const Switch& each) {
            if (each.covers(path)) {
                return !(each.isProgram && isRun);
            }
            const qsizetype depth = each.depthIn(path);
            return (depth > 0 &&
                    (takesAway || (depth <= each.ownFolders && altersFolder(effect, command)))) ||
                   (mayArriveAs(effect, each.segments.last()) &&
                    each.depthIn(path.mid(0, path.size() - 1)) == 1);
        });
        if (found != m_switches.end()) {
            return &*found;
        }
    }
    return nullptr;
}

std::optional<HookThreat> HookFiles::findAmong(const effects::Effects& effects) const {
    std::optional<HookThreat> threat;
    anyChange(effects, [&](const Effect& effect, const Command* command) {
        if (const Switch* changed = findChangedBy(effect, command)) {
            threat = {&effect, changed->client};
        }
        return threat.has_value();
    });
    return threat;
}

bool HookFiles::mayBeChangedBy(const effects::Effects& effects) {
    return anyChange(effects, [](const Effect&, const Command*) { return true; });
}

} // namespace toolsluice::engine
