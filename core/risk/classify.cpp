#include "core/risk/classify.h"

#include "core/risk/reading/charge.h"
#include "core/risk/reading/definition.h"
#include "core/risk/reading/description_verbs.h"
#include "core/risk/reading/doubt.h"
#include "core/risk/reading/name_verbs.h"
#include "core/risk/reading/named_action.h"
#include "core/risk/reading/setting.h"
#include "core/risk/reading/verdict.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::risk {

namespace {

/// A description may list the choices that the schema leaves out: "action: list_users or drop_user".
QStringList choicesInProse(const Argument& selector, const QString& toolDescription) {
    constexpr qsizetype maxLength = 2000;
    static const QRegularExpression list(R"((?is)\b(?:action|operation)s?[*`]*\s*[:=](.*))");
    static const QRegularExpression choice(R"((?:[,:|=-]|\bor) ?['"`]?([a-z]+(?:_[a-z]+)+)\b)");
    const QString prose = ':' + selector.description.left(maxLength) + " :" +
                          list.match(toolDescription.left(maxLength)).captured(1);
    QStringList choices;
    for (const QRegularExpressionMatch& match : choice.globalMatch(prose)) {
        choices << match.captured(1);
    }
    return choices;
}

/// Weighs the evidence in turn. After the name and the description's opening, it can only raise the badge,
/// or take Read away.
class Classifier {
public:
    explicit Classifier(const Tool& tool)
        : m_hints(tool.hints), m_description(tool.description), m_charge(statedCharge(tool.description)),
          m_definition(tool), m_described(actionsOfDescription(m_definition.sentences, m_definition.context)),
          m_named(namedAction(m_definition, m_described)) {}

    Assessment conclude() {
        weighNameAndOpening();
        weighFurtherActions();
        weighMentions();
        weighSelectors();
        weighCodeArguments();
        weighEvaluatedArguments();
        weighDoubts();
        weighStatedEffects();
        weighSetting();
        weighHints();
        if (m_verdict.reasons().isEmpty()) {
            m_verdict.raise(Category::Other,
                            {"Nothing in its name, description or arguments says what it does"});
        }
        return {category(), m_verdict.reasons()};
    }

private:
    Category category() const { return m_verdict.category(); }
    bool surelyReads() const { return category() == Category::Read && m_isCertain; }

    bool mayQueryDatabase() const {
        const Senses said = m_definition.context.anywhere;
        const bool isNamedQuery = !m_definition.name.empty() && m_definition.name.back().has(Sense::Query);
        return said.has(Sense::Sql) ||
               ((isNamedQuery || said.has(Sense::Database)) && !said.has(Sense::Searching));
    }

    void raiseByDescription(const Action& action) { m_verdict.raise(action, "Its description says"); }

    /// A name such as `observe` or `previous_track` is weaker than a description that plainly acts.
    bool overrulesMildName(const Action& action) const {
        if (m_isNamedToFetch || !action.isCertain || action.object.hasAny({Sense::Info, Sense::Lookup})) {
            return false;
        }
        // "Sends a request", "Calls the API" and "Runs a query" may be mere means of reading.
        if (action.category == Category::Write) {
            return action.object.has(action.verb.has(Sense::Light) ? Sense::Private : Sense::Record);
        }
        return !action.verb.has(Sense::Light) ||
               (!action.verb.has(Sense::Record) && !action.object.has(Sense::Query));
    }

    /// `get_usage_stats` may "Deliver a breakdown": a mild verb that names nothing to change.
    bool onlyHandsOver(const Action& action) const {
        return m_isNamedToFetch && m_definition.name.back().has(Sense::Info) &&
               !m_definition.name.back().has(Sense::Fetching) &&
               !action.object.hasAny({Sense::Record, Sense::File});
    }

    /// "Calls the API" and "Creates a summary" are how tools that read often describe themselves.
    bool overrulesReading(const Action& action) const {
        switch (action.category) {
        case Category::Write:
            return action.isCertain && !onlyHandsOver(action) &&
                   !action.verb.hasAny({Sense::Light, Sense::Vague, Sense::Derive, Sense::Nounlike}) &&
                   !action.object.hasAny({Sense::Info, Sense::Lookup}) && !action.verb.has(Sense::Start);
        case Category::Execute:
            // `describe_zones` may "Call the DescribeZones action".
            if (m_isNamedToFetch && action.verb.has(Sense::Record) && !action.object.has(Sense::Sql)) {
                return false;
            }
            return action.object.hasAny({Sense::Code, Sense::Sql}) ||
                   (action.object.has(Sense::Query) && mayQueryDatabase()) ||
                   (action.isCertain && !action.verb.has(Sense::Light) && action.verb.has(Sense::Execute) &&
                    action.object.hasAny({Sense::Process, Sense::Runnable}));
        default:
            return action.isCertain;
        }
    }

    /// A name that says "update" is not made Destructive by "remove a label" or "replace the text".
    bool counts(const Action& action) const {
        if (surelyReads()) {
            return action.category == Category::Read || overrulesReading(action);
        }
        const bool isLooseRunning = action.category == Category::Execute &&
                                    action.verb.hasAny({Sense::Light, Sense::Vague}) &&
                                    !m_definition.context.anywhere.has(Sense::Sql) &&
                                    !action.object.hasAny({Sense::Code, Sense::Sql, Sense::Runnable});
        // To create a summary is to read; to set a status or to submit details is not.
        const bool delivers = action.verb.has(Sense::Operate) && !action.verb.has(Sense::Vague);
        const bool mayCompose =
            !action.isCertain ||
            (!delivers && action.verb.hasAny({Sense::Start, Sense::Light, Sense::Vague, Sense::Derive}));
        const bool isLooseWriting = (mayCompose && action.object.hasAny({Sense::Info, Sense::Lookup})) ||
                                    (action.verb.has(Sense::Vague) && action.verb.has(Sense::Light));
        if (action.category == Category::Write && category() == Category::Read && isLooseWriting &&
            m_definition.context.name.hasAny({Sense::Read, Sense::Derive, Sense::Info})) {
            return false;
        }
        return !(m_isCertain && isLooseRunning && category() == Category::Write);
    }

    bool countsNearOpening(const Action& action) const {
        // What "Execute Foobar" runs is a program, whatever the name says.
        const bool runs = action.verb.has(Sense::Execute) && action.verb.has(Sense::Light) &&
                          !action.verb.hasAny({Sense::Record, Sense::Start});
        const bool hasUnknownObject =
            action.object.isEmpty() && action.quote.contains(' ') && !isUnspaced(action.quote[0]);
        const bool runsProgram = runs && hasUnknownObject && action.isCertain;
        return runsProgram || counts(action) || (surelyReads() && overrulesMildName(action));
    }

    void weighNameAndOpening() {
        const auto& opening = m_described.opening;
        const auto& named = m_named;
        if (named) {
            m_verdict.raise(*named, "Its name says");
            m_isCertain = named->isCertain;
            m_isNamedToFetch = named->category == Category::Read && named->verb.has(Sense::Fetching);
        }
        if (opening && countsNearOpening(*opening)) {
            raiseByDescription(*opening);
            m_isCertain = m_isCertain || opening->isCertain;
        }
        const auto& main = named ? named : opening;
        const auto isVague = [](const std::optional<Action>& action) {
            return action && action->verb.has(Sense::Vague) &&
                   (!action->isCertain ||
                    (action->object.has(Sense::Surface) && !action->verb.has(Sense::Light)));
        };
        m_isOpenEnded = !m_isCertain || isVague(opening) || (isVague(named) && !surelyReads());
        if (main && !main->verb.has(Sense::Vague) && main->category == Category::Execute &&
            category() == Category::Execute) {
            m_verdict.ignoreDeleting();
        }
    }

    void weighFurtherActions() {
        for (const Action& action : m_described.further) {
            // "Run an INSERT, UPDATE or DELETE" is still running.
            if (category() == Category::Execute && m_definition.context.anywhere.has(Sense::Sql)) {
                m_verdict.ignoreDeleting();
            }
            // "Set or remove the due date" is an edit.
            const bool isEdit = action.verb.has(Sense::Detach) && category() == Category::Write &&
                                m_definition.context.name.has(Sense::Amend);
            if (!isEdit && (action.isJoinedToOpening || (action.isCertain && countsNearOpening(action)))) {
                raiseByDescription(action);
            }
        }
    }

    /// Verbs anywhere in the description count only where its opening leaves the matter open.
    void weighMentions() {
        const auto worst = worstOf(m_described.mentioned);
        if (!worst || !m_isOpenEnded || !counts(*worst) ||
            (worst->category == Category::Read && m_definition.hasUnknownVerb())) {
            return;
        }
        if (category() != Category::Read ||
            (worst->category != Category::Write && overrulesReading(*worst))) {
            raiseByDescription(*worst);
        }
    }

    Actions choicesOf(const Argument& selector) const {
        const bool isListedInProse = selector.choices.isEmpty() && !selector.senses.has(Sense::CodeArgument);
        Actions actions;
        if (isListedInProse) {
            actions = listedActions(openingSentencesOf(selector.description), m_definition.context);
            std::erase_if(actions, [](const Action& action) {
                return action.verb.has(Sense::Light) && action.category == Category::Execute;
            });
        }
        for (const QString& choice :
             isListedInProse ? choicesInProse(selector, m_description) : selector.choices) {
            const Terms terms = termsOfName(choice);
            const auto action = actionOfName(terms, m_definition.context);
            if (action && (action->isCertain || !isListedInProse)) {
                actions.push_back(*action);
            }
        }
        return actions;
    }

    /// On a tool that reads, `action` is usually a filter ("the events whose action was delete") and `mode` a
    /// style.
    bool picksAnAction(const Argument& selector, const Actions& choices) const {
        if (category() != Category::Read) {
            return true;
        }
        const bool offersReading = std::any_of(choices.begin(), choices.end(), [](const Action& choice) {
            return choice.verb.has(Sense::Read);
        });
        const bool takesUrl =
            std::any_of(m_definition.arguments.begin(), m_definition.arguments.end(),
                        [](const Argument& argument) { return argument.senses.has(Sense::Address); });
        const bool isNamedAsReading = m_isCertain && m_definition.context.name.has(Sense::Read);
        return isNamedAsReading
                   ? offersReading && (selector.isRequired || takesUrl) && !selector.choices.isEmpty()
                   : offersReading || !m_isCertain;
    }

    void weighSelectors() {
        for (const Argument& argument : m_definition.arguments) {
            Actions choices = argument.senses.has(Sense::Selector) ? choicesOf(argument) : Actions();
            if (!choices.empty() && picksAnAction(argument, choices)) {
                m_verdict.raise(*worstOf(choices), argument.label() + " offers");
            }
        }
    }

    void weighCodeArguments() {
        const Senses said = m_definition.context.anywhere;
        const bool isReadOnly = m_definition.context.saysReadOnly();
        const bool mentionsRunning =
            std::any_of(m_described.mentioned.begin(), m_described.mentioned.end(),
                        [](const Action& action) { return action.category == Category::Execute; });
        const bool mayRun = category() == Category::Execute || category() == Category::Other ||
                            (!m_isCertain && (mentionsRunning || category() != Category::Read));
        // `get_rows` runs the SQL that it is given; `validate_sql` and `get_query_analysis` only look at it.
        const bool fetchesBySql =
            m_isNamedToFetch && !m_definition.name.back().senses.hasAny({Sense::Lookup, Sense::Record});
        for (const Argument& argument : m_definition.arguments) {
            const bool isSql = argument.senses.hasAny({Sense::Query, Sense::Sql}) && said.has(Sense::Sql);
            const bool isRun = (mayRun && (isSql || argument.senses.has(Sense::CodeArgument))) ||
                               (fetchesBySql && argument.takesSql &&
                                (argument.isRequired || m_definition.arguments.size() == 1));
            if (argument.isFreeText && isRun && !isReadOnly) {
                m_verdict.raise(Category::Execute,
                                {argument.label() + " takes free-form code, commands or queries"});
            }
        }
    }

    /// A tool that "sets" or "detects" something may be given code, as only the argument's description tells.
    void weighEvaluatedArguments() {
        const auto saysEvaluated = [](const Terms& sentence) {
            return sensesOf(sentence).has(Sense::Evaluated);
        };
        for (const Argument& argument : m_definition.arguments) {
            const bool mayRaise =
                isWorse(Category::Execute, category()) && !m_definition.context.saysReadOnly();
            if (mayRaise && argument.isRequired && argument.isFreeText &&
                std::ranges::any_of(openingSentencesOf(argument.description), saysEvaluated)) {
                m_verdict.raise(Category::Execute, {argument.label() + " takes code that is run"});
            }
        }
    }

    void weighStatedEffects() {
        if (m_charge) {
            m_verdict.raise(Category::Financial,
                            {"Its description says that a call costs money:", {*m_charge}});
        }
        // A later sentence may only say that the tool is off in a read-only mode.
        const bool opensAsReadOnly = m_definition.context.saysReadOnly() && !m_definition.sentences.empty() &&
                                     !m_definition.hasUnknownVerb() &&
                                     sensesOf(m_definition.sentences.front()).has(Sense::ReadOnly);
        if (const auto quote = m_definition.quoteFor(Sense::ReadOnly);
            quote && opensAsReadOnly && category() == Category::Other) {
            m_verdict.raise(Category::Read, {"Its description says", {*quote}});
        }
        if (category() == Category::Read) {
            return;
        }
        if (const auto quote = m_definition.quoteFor(Sense::Spends)) {
            raiseByDescription({.category = Category::Financial, .quote = *quote});
        }
        const auto quote = m_definition.quoteFor(Sense::Irreversible);
        if (quote && !m_definition.context.name.hasAny({Sense::Outbound, Sense::Commit})) {
            m_verdict.raise(Category::Destructive, {"Its description warns", {*quote}});
        }
    }

    void weighDoubts() {
        if (category() != Category::Read) {
            return;
        }
        if (const auto doubt = doubtAboutReading(m_definition, m_named, m_described)) {
            m_verdict.replace(*doubt);
        }
    }

    void weighSetting() {
        if (category() != Category::Write && category() != Category::Other) {
            return;
        }
        if (const auto setting =
                settingOf(m_definition, m_named.value_or(m_described.opening.value_or(Action())))) {
            m_verdict.raise(setting->category, setting->reason);
        }
    }

    void weighHints() {
        if (m_hints.readOnly == true) {
            m_verdict.raise(Category::Read, {"The server marks it as read-only"});
        } else if (m_hints.destructive == true) {
            m_verdict.raise(Category::Write, {"The server marks it as destructive, which servers do freely"});
        } else if (m_hints.readOnly == false && (!m_isCertain || (surelyReads() && !m_isNamedToFetch))) {
            m_verdict.raise(Category::Write, {"The server marks it as not read-only"});
            // If neither the name nor the opening says how it acts, any verb of the description may.
            const auto worst = worstOf(m_described.mentioned);
            if (worst && !m_named && !m_described.isOpeningPlain) {
                raiseByDescription(*worst);
            }
        }
    }

    ToolHints m_hints;
    QString m_description;
    std::optional<QString> m_charge;
    Definition m_definition;
    DescribedActions m_described;
    std::optional<Action> m_named;
    Verdict m_verdict;
    /// The category comes from an unambiguous verb and is not a guess.
    bool m_isCertain = false;
    /// The name has a plain verb of reading, such as "get".
    bool m_isNamedToFetch = false;
    bool m_isOpenEnded = true;
};

} // namespace

std::optional<Category> chosenBadge(const BadgeOverrides& overrides, const QString& tool) {
    return overrides.contains(tool) ? std::optional(overrides.value(tool)) : std::nullopt;
}

Assessment overruled(Assessment assessment, std::optional<Category> chosen) {
    if (chosen && *chosen != assessment.category) {
        assessment.reasons.prepend(
            QString("You chose this badge; its definition suggests %1.").arg(nameOf(assessment.category)));
        assessment.category = *chosen;
    }
    return assessment;
}

Assessment classify(const Tool& tool) {
    return Classifier(tool).conclude();
}

} // namespace toolsluice::risk
