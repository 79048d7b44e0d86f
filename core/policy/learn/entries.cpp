#include "core/policy/learn/entries.h"

#include "core/base/text.h"
#include "core/policy/guardrails/guardrail_check.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

using effects::Effect;
using effects::EffectKind;

constexpr std::size_t maxRestrictions = 12;
constexpr std::size_t maxRankedEffects = 200;

QString lastStepOf(const QString& path) {
    return path.section('/', -1);
}

QString parentOfPath(const QString& path) {
    return effects::isRoot(path) ? path : path.left(std::max<qsizetype>(path.lastIndexOf('/'), 1));
}

/// Whether a file of that name is a secret wherever it is.
bool isSecretName(const QString& name) {
    const Effect file{.text = name, .file = {.paths = {name}}};
    return entryMatches(GuardrailKind::Files, Answer::Deny, "@secret-files", file, {});
}

/// The entry for the effect's own text. A star in that would be a wildcard, so it has none.
std::optional<QString> nameEntryFor(const Effect& effect) {
    // An IPv6 address is listed in brackets.
    for (const QString& entry : {effect.text, QString('[' + effect.text + ']')}) {
        if (!entry.contains('*') &&
            entryMatches(guardrailFor(effect.kind), Answer::Allow, entry, effect, {})) {
            return entry;
        }
    }
    return std::nullopt;
}

std::vector<Restriction> fileRestrictions(const Effect& effect, const effects::Environment& environment) {
    const QString path = effect.file.paths.value(0);
    const QString name = lastStepOf(path);
    if (name.isEmpty() || name == u"." || name == u".." || holdsHome(path, environment)) {
        return {};
    }
    // To keep a secret, it is not enough to stop writes.
    const bool isSecret = isSecretName(name);
    const GuardrailKind kind = isSecret ? GuardrailKind::Files : guardrailFor(effect.kind);
    const QString use = kind == GuardrailKind::Writes ? "Changing " : "Reading or changing ";
    const Restriction named{kind, entryForPath(name, {}), use + "anything named " + name};
    std::vector<Restriction> found;
    if (effect.file.isElsewhere || !effects::isAnchored(path)) {
        const QString tail = entryForPath(path.section('/', 0, -1, QString::SectionSkipEmpty), {});
        if (tail != named.entry) {
            found.push_back({kind, tail, use + "any path that ends in " + tail});
        }
    } else {
        // With ${project}, the block would end when a client starts in another folder.
        const QString entry = entryForPath(path, environment.home);
        found.push_back({kind, entry, use + entry});
        if (const QString place = placeOf(path, environment); place != path) {
            const QString folder = entryForPath(place, environment.home) + '/';
            found.push_back({kind, folder, use + "anything in " + folder});
        }
    }
    found.insert(isSecret ? found.begin() : found.end(), named);
    return found;
}

std::vector<Restriction> restrictionsOfOne(const Effect& effect, const effects::Environment& environment) {
    const GuardrailKind kind = guardrailFor(effect.kind);
    if (effect.isFile()) {
        return fileRestrictions(effect, environment);
    }
    if (effect.sqlKind) {
        return {{kind, nameOf(*effect.sqlKind), "SQL statements of the kind " + nameOf(*effect.sqlKind)}};
    }
    if (effect.command) {
        const std::optional<QString> entry = effects::entryRestricting(*effect.command);
        if (!entry) {
            return {};
        }
        return {{kind, *entry, "Running " + *entry}, {kind, effect.text, "Running " + effect.text}};
    }
    const std::map<EffectKind, QString> words{{EffectKind::Host, "Reaching "},
                                              {EffectKind::Repo, "Using the repository "},
                                              {EffectKind::Branch, "Changing the branch "},
                                              {EffectKind::Recipient, "Sending to "}};
    const std::optional<QString> entry = words.contains(effect.kind) ? nameEntryFor(effect) : std::nullopt;
    return entry ? std::vector<Restriction>{{kind, *entry, words.at(effect.kind) + *entry}}
                 : std::vector<Restriction>();
}

/// What a person would object to comes first. Nothing for an effect that is not worth an offer.
std::optional<int> objectionRank(const Effect& effect, const std::optional<effects::EffectSummary>& decided,
                                 const effects::Environment& environment) {
    if (effect.isUnclear() || effect.isRedacted ||
        (effect.command && effects::isPlainWrapper(*effect.command))) {
        return std::nullopt;
    }
    if (decided && decided->kind == effect.kind &&
        (decided->text == effect.text || effect.file.paths.contains(decided->text))) {
        return 0;
    }
    if (effect.isFile() &&
        entryMatches(GuardrailKind::Files, Answer::Deny, "@secret-files", effect, environment)) {
        return 1;
    }
    if (effect.isPossible) {
        return std::nullopt;
    }
    const bool onlyReads =
        effect.sqlKind == detect::SqlKind::Select ||
        (effect.command && entryMatches(GuardrailKind::Commands, Answer::Deny, "@read-only", effect, {}));
    // These are in the order of EffectKind.
    constexpr std::array ranks{8, 4, 2, 2, 6, 7, 3, 5};
    return onlyReads ? 9 : ranks.at(static_cast<std::size_t>(effect.kind));
}

} // namespace

bool isLearnable(const Effect& effect) {
    return !effect.isUnclear() && !effect.isRedacted && !effect.isPossible;
}

bool entryMatches(GuardrailKind kind, Answer list, const QString& entry, const Effect& effect,
                  const effects::Environment& environment) {
    const EntryList entries(kind, list, {entry});
    Anchors anchors(environment);
    if (effect.file.paths.isEmpty()) {
        return entries.find({effect, nullptr, anchors}).match == effects::Match::Yes;
    }
    return std::ranges::any_of(effect.file.paths, [&](const QString& path) {
        const ComparedPath compared(path);
        return entries.find({effect, &compared, anchors}).match == effects::Match::Yes;
    });
}

GuardrailKind guardrailFor(EffectKind kind) {
    return kind == EffectKind::Write ? GuardrailKind::Writes
                                     : *std::ranges::find_if(guardrailKinds, [kind](GuardrailKind each) {
                                           return judges(each, kind);
                                       });
}

QString portableEntry(const QString& path, const effects::Environment& environment) {
    const QString project = environment.project.normalized(QString::NormalizationForm_C);
    if (!project.isEmpty() && effects::isWithin(path, project)) {
        return "${project}" + entryForPath(path, project).sliced(1);
    }
    return entryForPath(path, environment.home);
}

bool isPlainFile(const QString& path, const effects::Environment& environment) {
    if (environment.listFolder && !environment.listFolder(path, 1).isEmpty()) {
        return false;
    }
    const QString name = lastStepOf(path);
    // A hidden folder that is empty, such as a new ~/.ssh, must not pass for a file.
    constexpr qsizetype maxSiblings = 20'000;
    const bool exists =
        environment.listFolder && environment.listFolder(parentOfPath(path), maxSiblings).contains(name);
    return name.lastIndexOf('.') > 0 || isSecretName(name) || (exists && !name.startsWith('.'));
}

bool holdsHome(const QString& path, const effects::Environment& environment) {
    return effects::isRoot(path) || path == u"~" ||
           (!environment.home.isEmpty() && effects::isWithin(environment.home, path));
}

QString placeOf(const QString& path, const effects::Environment& environment) {
    const QString folder = parentOfPath(path);
    const QString above = parentOfPath(folder);
    const bool isOfSettings = holdsHome(above, environment) && lastStepOf(folder).startsWith('.');
    const bool isWide = holdsHome(folder, environment) || effects::isRoot(above) || above == u"/home" ||
                        above.sliced(effects::windowsRootOf(above).size()) == u"/Users" || isOfSettings ||
                        effects::isWithin(environment.project, folder);
    const bool hasExtension = lastStepOf(path).lastIndexOf('.') > 0;
    return !isWide && hasExtension && isPlainFile(path, environment) ? folder : path;
}

Result<QString> entryAllowing(const Effect& effect) {
    const QString quoted = "“" + shortened(effect.text, 200) + "”";
    if (effect.sqlKind == detect::SqlKind::Other) {
        return failure(QString("%1 is of the kind “other”, and to allow that is to allow statements that "
                               "can do anything.")
                           .arg(quoted));
    }
    if (effect.sqlKind) {
        return nameOf(*effect.sqlKind);
    }
    if (const auto entry = effect.command ? effects::entryAdmitting(*effect.command) : nameEntryFor(effect);
        entry && checkEntry(guardrailFor(effect.kind), Answer::Allow, *entry)) {
        return *entry;
    }
    return failure(QString(effect.command ? "No entry can allow %1, because of a computed word, an "
                                            "assignment, a here-document, or output that goes to a file."
                                          : "No entry can stand for just %1.")
                       .arg(quoted));
}

std::vector<Restriction> restrictionsFor(const effects::Effects& effects,
                                         const std::optional<effects::EffectSummary>& decided,
                                         const effects::Environment& environment) {
    std::multimap<int, const Effect*> ranked;
    for (auto effect = effects.begin(); effect != effects.end() && ranked.size() < maxRankedEffects;
         ++effect) {
        if (const std::optional<int> rank = objectionRank(*effect, decided, environment)) {
            ranked.emplace(*rank, &*effect);
        }
    }
    std::vector<Restriction> found;
    for (const auto& [rank, effect] : ranked) {
        for (const Restriction& each : restrictionsOfOne(*effect, environment)) {
            if (found.size() < maxRestrictions && std::ranges::find(found, each) == found.end() &&
                entryMatches(each.kind, Answer::Deny, each.entry, *effect, environment)) {
                found.push_back(each);
            }
        }
    }
    return found;
}

} // namespace toolsluice::policy
