#include "core/engine/own_commands.h"

#include "core/clients/known_clients.h"
#include "core/effects/commands/command.h"
#include "core/effects/roles.h"

#include <algorithm>

namespace toolsluice::engine {

namespace {

using effects::CommandWord;
using effects::isAmong;
using OwnWords = std::span<const CommandWord>;

OwnWords afterLeadingOptions(OwnWords words) {
    while (!words.empty() && !words[0].maySplit && !words[0].mayRepeat) {
        if (words[0].text == u"--home" && words.size() > 1 && !words[1].maySplit && !words[1].mayRepeat) {
            words = words.subspan(2);
        } else if (words[0].text == u"--verbose" || words[0].text.startsWith(u"--home=")) {
            words = words.subspan(1);
        } else {
            break;
        }
    }
    return words;
}

/// After another option, "--help" may be its value.
bool onlyAsksOurHelp(OwnWords words) {
    const auto isName = [](const CommandWord& word) {
        return word.isLiteral() && !word.text.startsWith('-');
    };
    return isAmong(words.back().text, {u"--help", u"-h"}) &&
           std::ranges::all_of(words.first(words.size() - 1), isName);
}

/// A command after `--` runs unjudged, and with `--server` a URL gets that server's credentials.
bool mayChooseItsServer(OwnWords words) {
    const auto has = [&](QStringView start) {
        return std::ranges::any_of(words,
                                   [&](const CommandWord& word) { return word.text.startsWith(start); });
    };
    return (has(u"--server") && has(u"--url")) || std::ranges::any_of(words, [](const CommandWord& word) {
               return word.text == u"--" || word.isComputed() || word.isGlob();
           });
}

/// A client's own command can change the settings that the guard protects, or start an agent with no hook.
/// Any computed word could be such a switch, so only what the line spells out counts.
bool switchesHooksOff(const effects::Command& command) {
    const QString start = command.call.program + ' ';
    const auto matches = [&](const QString& entry) {
        if (!entry.startsWith(start)) {
            return false;
        }
        const effects::Command typed{.call = effects::readInvocationAsTyped(command.words)};
        return effects::CommandEntry::parse(entry).value().restricts(typed) == effects::Match::Yes;
    };
    return std::ranges::any_of(clients::knownClients(), [&](const clients::Client& client) {
        return client.hook && std::ranges::any_of(client.hook->offCommands, matches);
    });
}

} // namespace

bool mayLoosenProtection(const effects::Command& command) {
    const QString& program = command.call.program;
    if (!isAmong(program, {u"toolsluice", u"toolsluice-desktop"})) {
        return program == u"toolsluice-keychain" || switchesHooksOff(command);
    }
    const OwnWords words = afterLeadingOptions(OwnWords(command.words).subspan(1));
    if (words.empty()) {
        // The app would serve another home.
        return command.words.size() > 1;
    }
    const QString& name = words[0].text;
    if (onlyAsksOurHelp(words) || isAmong(name, {u"log", u"audit", u"check", u"diff", u"validate", u"tour",
                                                 u"demo-server", u"help", u"--version"})) {
        return false;
    }
    if (isAmong(name, {u"scan", u"recommend", u"export"})) {
        return mayChooseItsServer(words);
    }
    return !isAmong(name, {u"server", u"grant", u"clients"}) ||
           (words.size() > 1 && words[1].text != u"list");
}

} // namespace toolsluice::engine
