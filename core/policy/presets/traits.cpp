#include "core/policy/presets/traits.h"

#include "core/json/json.h"
#include "core/policy/lint/known_server.h"
#include "core/risk/patterns.h"

#include <QRegularExpression>

#include <map>

namespace toolsluice::policy {

namespace {

constexpr qsizetype maxOpeningLength = 300;

/// The patterns under a heading, and those that take their match back.
struct Sign {
    explicit Sign(const QString& heading)
        : shown("traits.txt", heading), takenBack("traits.txt", "not-" + heading) {}

    bool isIn(const QStringList& phrases) const {
        const auto has = [&](const risk::Patterns& patterns) {
            return std::ranges::any_of(phrases, [&](const QString& each) { return patterns.isIn(each); });
        };
        return has(shown) && !has(takenBack);
    }

    risk::Patterns shown;
    risk::Patterns takenBack;
};

struct TraitPatterns {
    TraitPatterns() {
        for (const Concern concern :
             {Concern::Code, Concern::Merge, Concern::Publish, Concern::Deploy, Concern::Access}) {
            concerns.emplace(concern, nameOf(concern));
        }
    }

    std::map<Concern, Sign> concerns;
    Sign sandbox{"sandbox"};
    risk::Patterns screen{"traits.txt", "screen"};
    risk::Patterns readingChoice{"traits.txt", "reading-choice"};
    risk::Patterns selectorArgument{"traits.txt", "selector-argument"};
    risk::Patterns codeArgument{"traits.txt", "code-argument"};
    risk::Patterns accessArgument{"traits.txt", "access-argument"};
    risk::Patterns escapeArgument{"traits.txt", "escape-argument"};
    risk::Patterns sandboxSwitch{"traits.txt", "sandbox-switch"};
    risk::Patterns amends{"traits.txt", "amends"};
};

const TraitPatterns& traitPatterns() {
    static const TraitPatterns patterns;
    return patterns;
}

/// Digits stay, since they are part of "k8s" and "2fa".
QString spacedName(const QString& name) {
    static const QRegularExpression gap(R"([\W_]+|(?<=[a-z])(?=[A-Z]))",
                                        QRegularExpression::UseUnicodePropertiesOption);
    return name.left(maxOpeningLength).replace(gap, " ").simplified().toLower();
}

QString withRequestsAsNouns(QString phrase) {
    static const QRegularExpression request("(?:merge|pull) requests?",
                                            QRegularExpression::CaseInsensitiveOption);
    return phrase.replace(request, "pr");
}

QString firstSentenceOf(const Tool& tool) {
    static const QRegularExpression end(R"([.!?](?:\s|$)|[\n。])");
    const QString text = (tool.description.isEmpty() ? tool.title : tool.description).trimmed();
    return text.left(maxOpeningLength).section(end, 0, 0);
}

/// The verbs and their object: "Deploy the site" of "Use this tool to deploy the site to a server".
QString mainClauseOf(QString sentence) {
    static const QRegularExpression leadIn(
        R"(\A(?:\[[^\]]*\]\s*)?(?:(?:use |this |a |tool |function |is |used |will |can |allows? |lets |you |to )+)?)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression rest(
        R"([,:;(，（]| - |\b(?:to|for|from|in|into|on|at|by|with|without|of|via|using|within|as|such|that|)"
        R"(which|when|if|so|after|before)\b)",
        QRegularExpression::CaseInsensitiveOption);
    return sentence.remove(leadIn).section(rest, 0, 0).simplified();
}

/// Not Code, which only an Execute tool can have.
std::optional<Concern> changeConcernIn(const QStringList& phrases) {
    for (const auto& [concern, sign] : traitPatterns().concerns) {
        if (concern != Concern::Code && sign.isIn(phrases)) {
            return concern;
        }
    }
    return std::nullopt;
}

/// A rule's path cannot hold every key.
bool isPlainKey(const QString& key) {
    static const QRegularExpression plain(R"(\A[A-Za-z_][\w-]*\z)");
    return key.contains(plain);
}

class TraitReader {
public:
    TraitReader(const Tool& tool, const TraitHints& hints)
        : m_hints(hints), m_name(withRequestsAsNouns(spacedName(tool.name))),
          m_sentence(withRequestsAsNouns(firstSentenceOf(tool))), m_phrases{m_name, mainClauseOf(m_sentence)},
          m_tool(reviewTools(Policy(), {{tool.name, tool.inputSchema, false, hints.roles}}).front()) {}

    Traits read() {
        m_traits.isOpen = m_tool.isOpen;
        m_traits.riskyOptions = m_hints.riskyOptions;
        for (const TextArgument& text : m_tool.texts) {
            if (text.meant.value_or(effects::Role::None) != effects::Role::None) {
                m_traits.arguments.push_back({text.path, *text.meant});
            }
        }
        if (m_hints.category == risk::Category::Read) {
            return m_traits;
        }
        m_traits.isSandboxed = traitPatterns().sandbox.isIn({m_name, m_sentence}) && !hasSandboxSwitch();
        m_traits.actsOnScreen =
            m_hints.isOfBrowser || (isExecute() && (traitPatterns().screen.isIn(m_name) ||
                                                    traitPatterns().screen.isIn(m_phrases.last())));
        readConcerns();
        readAccessArguments();
        readChoices();
        return m_traits;
    }

private:
    bool isExecute() const { return m_hints.category == risk::Category::Execute; }

    bool hasSandboxSwitch() const {
        return std::ranges::any_of(m_tool.schema.arguments, [](const Argument& argument) {
            return argument.soleType() == ValueType::Boolean &&
                   traitPatterns().sandboxSwitch.isIn(argument.name());
        });
    }

    void readConcerns() {
        // Guardrails judge each call of these by what it really does.
        const bool isJudged = m_traits.takes(effects::Role::Command) || m_traits.takes(effects::Role::Sql);
        const bool runsText = isExecute() && traitPatterns().concerns.at(Concern::Code).isIn(m_phrases);
        if (isExecute() && !m_traits.isSandboxed) {
            if (runsText && !isJudged) {
                m_traits.concern = Concern::Code;
            }
            readCodeArguments();
        }
        // `kubectl_exec` does what its command says, but `deploy_app` deploys whatever its build command is.
        if (!m_traits.concern && !(isJudged && runsText)) {
            m_traits.concern = changeConcernIn(m_phrases);
        }
        m_traits.concern = m_hints.concern.value_or(m_traits.concern);
    }

    void readAccessArguments() {
        const bool amends = traitPatterns().amends.isIn(m_name);
        for (const Argument& argument : m_tool.schema.arguments) {
            const QString words = argument.path.size() == 1 ? spacedName(argument.path.first()) : QString();
            if ((amends && traitPatterns().accessArgument.isIn(words)) ||
                (isExecute() && traitPatterns().escapeArgument.isIn(words))) {
                addOption(argument.path, Concern::Access);
            } else if (words == u"visibility" && isPlainKey(argument.path.first()) &&
                       argument.soleType() == ValueType::String) {
                m_traits.riskyOptions.push_back({argument.path, Concern::Publish, "(?i)public", "public"});
            }
        }
    }

    void readCodeArguments() {
        for (const TextArgument& text : m_tool.texts) {
            QStringList keys = text.path;
            keys.removeAll("*");
            const bool hasNoEffects = text.meant.value_or(effects::Role::None) == effects::Role::None;
            if (hasNoEffects && traitPatterns().codeArgument.isIn(spacedName(keys.value(keys.size() - 1)))) {
                addOption(text.path, Concern::Code);
            } else if (m_traits.actsOnScreen && text.meant == effects::Role::Url && keys.size() == 1 &&
                       isPlainKey(keys.first())) {
                // A browser runs a javascript: URL, and drops white space from a scheme.
                m_traits.riskyOptions.push_back(
                    {text.path, Concern::Code, R"((?i)^[^/]*(script:|\s))", "javascript:1"});
            }
        }
    }

    /// An argument that every call has makes it a concern of the whole tool.
    void addOption(const QStringList& path, Concern concern) {
        const auto isStep = [](const QString& key) { return key == u"*" || isPlainKey(key); };
        if (m_tool.schema.find(path)->isAlwaysRequired || !std::ranges::all_of(path, isStep)) {
            m_traits.concern = m_traits.concern.value_or(concern);
        } else {
            m_traits.riskyOptions.push_back({path, concern});
        }
    }

    /// Null unless just one argument picks the action.
    const Argument* findSelector() const {
        std::vector<const Argument*> selectors;
        for (const Argument& argument : m_tool.schema.arguments) {
            if (argument.path.size() == 1 &&
                traitPatterns().selectorArgument.isIn(spacedName(argument.path.first()))) {
                selectors.push_back(&argument);
            }
        }
        return selectors.size() == 1 && isPlainKey(selectors.front()->path.first()) ? selectors.front()
                                                                                    : nullptr;
    }

    void readChoices() {
        const Argument* selector = findSelector();
        if (selector == nullptr) {
            return;
        }
        const bool asksAnyway =
            m_traits.concern || (!isExecute() && m_hints.category != risk::Category::Write);
        Choices harmless{selector->path.first()};
        for (const SharedJson& choice : selector->choices) {
            const QString value = choice->is_string() ? choice->get<QString>() : QString();
            const QString words = withRequestsAsNouns(spacedName(value));
            const bool reads = traitPatterns().readingChoice.isIn(words) && effects::ToolName(value).isRead();
            const auto concern = reads ? std::nullopt : changeConcernIn({words});
            m_traits.concern = asksAnyway || m_traits.concern ? m_traits.concern : concern;
            if (reads || (!asksAnyway && !concern && !value.isEmpty())) {
                harmless.values << value;
            }
        }
        if (!harmless.values.isEmpty() && (asksAnyway || m_traits.concern)) {
            m_traits.harmless = harmless;
        }
    }

    const TraitHints& m_hints;
    QString m_name;
    QString m_sentence;
    /// The name, and the main clause of the description.
    QStringList m_phrases;
    ReviewedTool m_tool;
    Traits m_traits;
};

} // namespace

QString nameOf(Concern concern) {
    constexpr std::array<const char*, allConcerns.size()> names{"code",   "merge",  "publish",
                                                                "deploy", "access", "overwrite"};
    return names.at(static_cast<std::size_t>(concern));
}

bool Traits::takes(effects::Role role) const {
    return std::ranges::count(arguments, role, &effects::RoleAssignment::role) > 0;
}

Traits traitsOf(const Tool& tool, const TraitHints& hints) {
    return TraitReader(tool, hints).read();
}

bool drivesBrowser(const std::vector<Tool>& tools) {
    const auto someNameHas = [&](std::initializer_list<QStringView> words) {
        return std::ranges::any_of(tools,
                                   [&](const Tool& tool) { return effects::ToolName(tool.name).has(words); });
    };
    return someNameHas({u"click", u"tap"}) && someNameHas({u"navigate", u"goto", u"screenshot", u"scroll"});
}

} // namespace toolsluice::policy
