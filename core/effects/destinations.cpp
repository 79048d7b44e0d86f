#include "core/effects/destinations.h"

#include "core/effects/arguments/pointer.h"
#include "core/effects/commands/command.h"
#include "core/effects/hosts.h"
#include "core/effects/links.h"
#include "core/effects/values.h"
#include "core/json/json.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr qsizetype maxDestinations = 1000;

/// Names such as `iban`, `to_account`, `phone_number` and `chat_id`, which no role covers.
bool isAccountName(QStringList words) {
    if (words.size() > 1 &&
        isAmong(words.last(), {u"id", u"ids", u"number", u"numbers", u"no", u"address"})) {
        words.removeLast();
    }
    if (words.isEmpty() ||
        isAmong(words.first(), {u"from", u"sender", u"source", u"author", u"is", u"has"})) {
        return false;
    }
    return isAmong(words.last(), {u"account", u"iban", u"wallet", u"payee", u"beneficiary", u"receiver",
                                  u"phone", u"to", u"user", u"users", u"chat", u"room", u"invitee",
                                  u"invitees", u"guests", u"member", u"members", u"jid"}) &&
           (words.last() != u"to" || words.size() == 1 ||
            isAmong(words.first(), {u"send", u"forward", u"pay"}));
}

bool isWholeAddress(const QString& text) {
    static const QRegularExpression address(R"(\A[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{0,200}[A-Za-z]{2}\z)");
    return text.contains(address);
}

bool hasSubcommand(const Invocation& call, QStringView name) {
    return std::ranges::any_of(call.subcommands, [&](const CommandWord& word) { return word.text == name; });
}

/// An image's name starts with its registry. Git's remotes are effects already.
bool pushesImage(const Invocation& call) {
    return call.program != u"git" && hasSubcommand(call, u"push");
}

/// Whether it may send text somewhere that its words are not known to name.
bool maySendText(const Effect& effect) {
    if (effect.kind != EffectKind::Command || !effect.command) {
        return effect.kind == EffectKind::Command;
    }
    const Invocation& call = effect.command->call;
    if (effect.command->isWrapper || effect.command->words.empty() || call.isReadOnly) {
        return false;
    }
    return call.form == nullptr || effect.isUnclear() || call.is(Trait::Interpreter) ||
           call.is(Trait::Shell) || call.is(Trait::Downloads) || pushesImage(call) ||
           hasSubcommand(call, u"send-email") ||
           isAmong(call.program, {u"gh", u"glab", u"aws", u"az", u"gcloud", u"gsutil", u"rclone"});
}

class DestinationReader {
public:
    DestinationReader(const Effects& effects, const ToolRoles& roles) : m_effects(effects), m_roles(roles) {}

    Destinations read(const Json& arguments, TextUse use) {
        const auto isCommand = [](const Effect& effect) { return effect.kind == EffectKind::Command; };
        const auto mayWrite = [](const Effect& effect) {
            return effect.kind == EffectKind::Command &&
                   (!effect.command || !effect.command->call.isReadOnly);
        };
        const bool runsCommands = std::ranges::any_of(m_effects, isCommand);
        const bool writes =
            use != TextUse::Query && (!runsCommands || std::ranges::any_of(m_effects, mayWrite));
        for (const Effect& effect : m_effects) {
            addEffect(effect, writes);
        }
        if (use == TextUse::Query) {
            return std::move(m_found);
        }
        walk(arguments, &DestinationReader::readAccount);
        for (const Effect& effect : m_effects) {
            if (effect.command && maySendText(effect)) {
                readWords(effect);
            }
        }
        m_form = runsCommands ? TextForm::Code : TextForm::Prose;
        if (runsCommands ? std::ranges::any_of(m_effects, maySendText)
                         : use == TextUse::Send || !m_found.empty()) {
            walk(arguments, &DestinationReader::readLinksIn);
        }
        return std::move(m_found);
    }

private:
    using ScalarReader = void (DestinationReader::*)(const QString&);

    void addEffect(const Effect& effect, bool writes) {
        if (effect.isRedacted) {
            return;
        }
        if (effect.kind != EffectKind::Command && effect.kind != EffectKind::Sql && !effect.isPossible) {
            m_named.insert(effect.argument);
        }
        if (effect.kind == EffectKind::Host) {
            add(DestinationKind::Host, effect, effect.argument);
        } else if (effect.kind == EffectKind::Recipient && writes) {
            add(DestinationKind::Recipient, effect, effect.argument);
        } else if (effect.kind == EffectKind::Repo && writes) {
            add(DestinationKind::Repo, effect, effect.argument);
        }
    }

    void walk(const Json& value, ScalarReader readScalar) {
        if (value.is_string() || value.is_number()) {
            (this->*readScalar)(value.is_string() ? value.get<QString>() : toQString(compactJson(value)));
        } else if (value.is_structured()) {
            for (const auto& member : value.items()) {
                m_steps << toQString(member.key());
                if (value.is_object()) {
                    m_keys << m_steps.last();
                }
                walk(member.value(), readScalar);
                m_keys.resize(m_keys.size() - (value.is_object() ? 1 : 0));
                m_steps.removeLast();
            }
        }
    }

    /// A tool's name may hide that it sends, so its arguments are read as a sender's.
    void readAccount(const QString& text) {
        static const ToolName sender(QStringLiteral("send"));
        static const QRegularExpression phone(R"(\A\+[0-9][0-9 ().-]{7,20}\z)");
        if (findAssignment(m_roles, m_keys) != nullptr || m_named.contains(pointer())) {
            return;
        }
        const QStringList words = wordsOfName(m_keys.value(m_keys.size() - 1));
        const std::optional<Role> role = sender.roleOf(words);
        const bool isOwn = isAmong(words.value(0), {u"from", u"sender", u"reply", u"author", u"committer"});
        const bool isRecipient = role ? role == Role::Recipient : !isOwn && isWholeAddress(text);
        const bool isAccount =
            !role && text != u"me" && (isAccountName(words) || (!isOwn && text.contains(phone)));
        if (!isRecipient && !isAccount) {
            return;
        }
        for (const Effect& effect : readText(Role::Recipient, text, EffectKind::Read)) {
            add(isRecipient ? DestinationKind::Recipient : DestinationKind::Account, effect, pointer());
        }
    }

    /// Mail addresses, buckets and registries.
    void readWords(const Effect& command) {
        static const QRegularExpression bucket(R"(\A(?:s3|gs|r2|b2|oci|docker)://)");
        static const QRegularExpression registry(R"(\A[\w-]++\.[\w.:-]++/)");
        for (const CommandWord& word : command.command->words) {
            const QString text = word.text.startsWith('-') ? word.text.section('=', 1) : word.text;
            if (isWholeAddress(text)) {
                add(DestinationKind::Recipient, {.text = text}, command.argument);
            } else if (text.contains(bucket) ||
                       (pushesImage(command.command->call) && text.contains(registry))) {
                for (const Effect& host : readHosts(text)) {
                    add(DestinationKind::Host, host, command.argument);
                }
            }
        }
    }

    void readLinksIn(const QString& text) {
        Effects hosts = readLinks(text, m_form, maxDestinations + 1);
        // A name such as john.de or acme/app.io is judged as what it is.
        if (!hosts.empty() && m_named.contains(pointer())) {
            hosts = readLinks(text, TextForm::Code, maxDestinations + 1);
        }
        for (const Effect& host : hosts) {
            add(DestinationKind::Link, host, pointer());
        }
    }

    /// Past the limit, one unclear destination stands for the rest.
    void add(DestinationKind kind, const Effect& effect, const QString& argument) {
        const auto compared = static_cast<int>(kind == DestinationKind::Link ? DestinationKind::Host : kind);
        const QString key = QString("%1 %2 ").arg(compared).arg(effect.isUnclear() ? 1 : 0) + effect.text;
        if (m_seen.contains(key) || m_seen.size() > maxDestinations) {
            return;
        }
        m_seen.insert(key);
        m_found.push_back(m_seen.size() > maxDestinations
                              ? Destination{kind, "over 1,000 places", argument, true}
                              : Destination{kind, effect.text, argument, effect.isUnclear()});
    }

    QString pointer() const { return pointerToArgument(m_steps); }

    const Effects& m_effects;
    const ToolRoles& m_roles;
    TextForm m_form = TextForm::Prose;
    /// The way to the value that is being read, without and with the indexes of arrays.
    QStringList m_keys;
    QStringList m_steps;
    /// Pointers to the arguments whose effects say all that they name.
    QSet<QString> m_named;
    QSet<QString> m_seen;
    Destinations m_found;
};

} // namespace

QString nameOf(DestinationKind kind) {
    constexpr std::array names{"host", "recipient", "account", "repository", "link"};
    return names.at(static_cast<std::size_t>(kind));
}

Destinations readDestinations(const Json& arguments, const Effects& effects, const ToolRoles& roles,
                              TextUse use) {
    return DestinationReader(effects, roles).read(arguments, use);
}

} // namespace toolsluice::effects
