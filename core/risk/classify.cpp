#include "core/risk/classify.h"

#include "core/base/text.h"
#include "core/risk/reading/charge.h"
#include "core/risk/reading/definition.h"
#include "core/risk/reading/description_verbs.h"
#include "core/risk/reading/name_verbs.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

QString effectOf(Category category) {
    constexpr std::array<const char*, categories.size()> effects{"only reads",
                                                                 "changes or sends data",
                                                                 "runs something or acts on a system",
                                                                 "deletes, overwrites or terminates",
                                                                 "moves or commits money",
                                                                 "says nothing of its effect"};
    return effects.at(static_cast<std::size_t>(category));
}

QString argumentLabel(const Argument& argument) {
    constexpr qsizetype maxLabelLength = 60;
    return QString("Its “%1” argument").arg(visibleText(shortened(argument.name, maxLabelLength)));
}

/// One sentence of an assessment, such as: Its name says “delete”, which deletes, overwrites or terminates.
struct Reason {
    QString opening;
    QStringList quotes;
    /// Whether it ends by saying what the category means.
    bool statesEffect = false;

    QString text(Category category) const {
        const QString quoted = quotes.isEmpty() ? QString() : " “" + quotes.join("” and “") + "”";
        return opening + quoted + (statesEffect ? ", which " + effectOf(category) : QString()) + '.';
    }
    bool operator==(const Reason&) const = default;
};

/// Weighs the evidence in turn. After the name and the description's opening, it can only raise the badge.
class Classifier {
public:
    explicit Classifier(const Tool& tool)
        : m_hints(tool.hints), m_charge(statedCharge(tool.description)), m_definition(tool),
          m_described(actionsOfDescription(m_definition.sentences, m_definition.context)) {}

    Assessment conclude() {
        weighNameAndOpening();
        weighFurtherActions();
        weighMentions();
        weighSelectors();
        weighCodeArguments();
        weighSafeguards();
        weighStatedEffects();
        weighHints();
        if (m_reasons.isEmpty()) {
            m_reasons.append({"Nothing in its name, description or arguments says what it does"});
        }
        return {m_category, reasonTexts()};
    }

private:
    bool surelyReads() const { return m_category == Category::Read && m_isCertain; }

    bool hasUnknownVerb() const {
        return !m_definition.sentences.empty() && opensWithUnknownVerb(m_definition.sentences.front());
    }

    void raise(Category to, const Reason& reason) {
        constexpr qsizetype maxReasons = 3;
        // A tool whose main job is to run things can delete too; it stays Execute.
        if (m_mainJobIsToRun && to == Category::Destructive) {
            return;
        }
        if (isWorse(to, m_category)) {
            m_category = to;
            m_reasons = {reason};
        } else if (to == m_category && m_reasons.size() < maxReasons && !m_reasons.contains(reason)) {
            m_reasons.append(reason);
        }
    }

    /// The category's effect is stated once. Later evidence for it is only quoted, at most twice in a
    /// sentence.
    void raise(const Action& action, const QString& source) {
        if (action.category != m_category || std::ranges::none_of(m_reasons, &Reason::statesEffect)) {
            raise(action.category, {source, {action.quote}, true});
            return;
        }
        if (!reasonTexts().filter("“" + action.quote + "”").isEmpty()) {
            return;
        }
        Reason& last = m_reasons.last();
        if (last.opening != source || last.statesEffect) {
            raise(m_category, {source, {action.quote}});
        } else if (last.quotes.size() == 1) {
            last.quotes << action.quote;
        }
    }

    QStringList reasonTexts() const {
        QStringList texts;
        for (const Reason& reason : m_reasons) {
            texts << reason.text(m_category);
        }
        return texts;
    }

    void raiseByDescription(const Action& action) { raise(action, "Its description says"); }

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

    /// "Calls the API" and "Creates a summary" are how tools that read often describe themselves.
    bool overrulesReading(const Action& action) const {
        switch (action.category) {
        case Category::Write:
            return action.isCertain &&
                   !action.verb.hasAny({Sense::Light, Sense::Vague, Sense::Derive, Sense::Nounlike}) &&
                   !action.object.hasAny({Sense::Info, Sense::Lookup}) && !action.verb.has(Sense::Start);
        case Category::Execute:
            return action.object.hasAny({Sense::Code, Sense::Sql}) ||
                   (action.object.has(Sense::Query) && m_definition.context.anywhere.has(Sense::Sql));
        default:
            return action.isCertain;
        }
    }

    /// A name that says "update" is not made Destructive by "remove a label" or "replace the text".
    bool counts(const Action& action) const {
        if (surelyReads()) {
            return action.category == Category::Read || overrulesReading(action);
        }
        const bool isLooseRunning = action.category == Category::Execute && action.verb.has(Sense::Light) &&
                                    !m_definition.context.anywhere.has(Sense::Sql) &&
                                    !action.object.hasAny({Sense::Code, Sense::Sql, Sense::Runnable});
        const bool isLooseWriting = action.object.hasAny({Sense::Info, Sense::Lookup}) ||
                                    (action.verb.has(Sense::Vague) && action.verb.has(Sense::Light));
        if (action.category == Category::Write && m_category == Category::Read && isLooseWriting &&
            m_definition.context.name.hasAny({Sense::Read, Sense::Derive, Sense::Info})) {
            return false;
        }
        return !(m_isCertain && isLooseRunning && m_category == Category::Write);
    }

    void weighNameAndOpening() {
        const auto& opening = m_described.opening;
        const bool isIncidental = opening && opening->verb.has(Sense::Read) && !opening->isCertain;
        auto named = actionOfName(m_definition.name, m_definition.context,
                                  opening && !isIncidental ? std::optional(opening->category) : std::nullopt);

        const bool isGuessedReading = named && named->category == Category::Read && !named->isCertain &&
                                      !named->verb.has(Sense::Derive);
        // `return_item` and `give_access` hand over something other than an answer.
        const bool handsOver = isGuessedReading && named->verb.has(Sense::Yielding) &&
                               !named->verb.has(Sense::Fetching) && !named->object.has(Sense::Info);
        if ((named && opening && yieldsTo(*named, *opening)) || (isGuessedReading && hasUnknownVerb()) ||
            handsOver) {
            named.reset();
        }
        if (named) {
            raise(*named, "Its name says");
            m_isCertain = named->isCertain;
            m_isNamedToFetch = named->category == Category::Read && named->verb.has(Sense::Fetching);
        }
        if (opening && (counts(*opening) || (surelyReads() && overrulesMildName(*opening)))) {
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
        m_mainJobIsToRun = main && !main->verb.has(Sense::Vague) && main->category == Category::Execute &&
                           m_category == Category::Execute;
    }

    bool yieldsTo(const Action& named, const Action& opening) const {
        // `open_orders` may be a noun phrase, whatever "open an order" would do.
        const bool mayBeNoun =
            !named.isCertain || (named.verb.has(Sense::Nounlike) && named.verb.has(Sense::Vague));
        if (!mayBeNoun || opening.category == named.category) {
            return false;
        }
        if (opening.category != Category::Read) {
            return opening.isCertain && named.verb.has(Sense::Vague) && !named.isCertain;
        }
        const bool converts = opening.verb.has(Sense::Derive) && named.category == Category::Write;
        return (opening.isCertain || converts) && !actsDespiteReading(named);
    }

    /// `run_tests`, described as "Returns the results", still runs them.
    bool actsDespiteReading(const Action& named) const {
        const Term& first = m_definition.name.front();
        return named.category != Category::Write && first.isVerb() && first.has(Sense::Light) &&
               !named.object.has(Sense::Info);
    }

    void weighFurtherActions() {
        for (const Action& action : m_described.further) {
            // "Run an INSERT, UPDATE or DELETE" is still running.
            m_mainJobIsToRun = m_mainJobIsToRun || (m_category == Category::Execute &&
                                                    m_definition.context.anywhere.has(Sense::Sql));
            // "Set or remove the due date" is an edit.
            const bool isEdit = action.verb.has(Sense::Detach) && m_category == Category::Write &&
                                m_definition.context.name.has(Sense::Amend);
            if (!isEdit &&
                (action.isJoinedToOpening ||
                 (action.isCertain && (counts(action) || (surelyReads() && overrulesMildName(action)))))) {
                raiseByDescription(action);
            }
        }
    }

    /// Verbs anywhere in the description count only where its opening leaves the matter open.
    void weighMentions() {
        const auto worst = worstOf(m_described.mentioned);
        if (!worst || !m_isOpenEnded || !counts(*worst) ||
            (worst->category == Category::Read && hasUnknownVerb())) {
            return;
        }
        if (m_category != Category::Read ||
            (worst->category != Category::Write && overrulesReading(*worst))) {
            raiseByDescription(*worst);
        }
    }

    Actions choicesOf(const Argument& selector) const {
        Actions actions;
        for (const QString& choice : selector.choices) {
            const Terms terms = termsOfName(choice);
            if (const auto action = actionOfName(terms, m_definition.context)) {
                actions.push_back(*action);
            }
        }
        const bool isListedInProse = selector.choices.isEmpty() && !selector.senses.has(Sense::CodeArgument);
        if (isListedInProse) {
            actions = listedActions(openingSentencesOf(selector.description), m_definition.context);
            std::erase_if(actions, [](const Action& action) {
                return action.verb.has(Sense::Light) && action.category == Category::Execute;
            });
        }
        return actions;
    }

    /// On a tool that reads, `action` is usually a filter ("the events whose action was delete") and `mode` a
    /// style.
    bool picksAnAction(const Argument& selector, const Actions& choices) const {
        if (m_category != Category::Read) {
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
                raise(*worstOf(choices), argumentLabel(argument) + " offers");
            }
        }
    }

    void weighCodeArguments() {
        const Senses said = m_definition.context.anywhere;
        const bool isReadOnly = said.has(Sense::ReadOnly) && !said.has(Sense::Mutation);
        const bool mentionsRunning =
            std::any_of(m_described.mentioned.begin(), m_described.mentioned.end(),
                        [](const Action& action) { return action.category == Category::Execute; });
        const bool mayRun = m_category == Category::Execute || m_category == Category::Other ||
                            (!m_isCertain && (mentionsRunning || m_category != Category::Read));
        // `get_rows` runs the SQL that it is given; `validate_sql` and `get_query_plan` only look at it.
        const bool fetchesBySql =
            m_isNamedToFetch && !m_definition.context.name.hasAny({Sense::Lookup, Sense::Record});
        for (const Argument& argument : m_definition.arguments) {
            const bool isSql = argument.senses.hasAny({Sense::Query, Sense::Sql}) && said.has(Sense::Sql);
            const bool isRun = (mayRun && (isSql || argument.senses.has(Sense::CodeArgument))) ||
                               (fetchesBySql && argument.takesSql &&
                                (argument.isRequired || m_definition.arguments.size() == 1));
            if (argument.isFreeText && isRun && !isReadOnly) {
                raise(Category::Execute,
                      {argumentLabel(argument) + " takes free-form code, commands or queries"});
            }
        }
    }

    /// A tool that only reads has no need of `dry_run` or `confirm`.
    void weighSafeguards() {
        for (const Argument& argument : m_definition.arguments) {
            if (m_category == Category::Read && !m_isCertain && argument.senses.has(Sense::Safeguard)) {
                raise(Category::Write, {argumentLabel(argument) + " shows that it can change something"});
            }
        }
    }

    void weighStatedEffects() {
        if (m_charge) {
            raise(Category::Financial, {"Its description says that a call costs money:", {*m_charge}});
        }
        if (const auto quote = m_definition.quoteFor(Sense::ReadOnly);
            quote && m_category == Category::Other) {
            raise(Category::Read, {"Its description says", {*quote}});
        }
        if (m_category == Category::Read) {
            return;
        }
        if (const auto quote = m_definition.quoteFor(Sense::Spends)) {
            raiseByDescription({.category = Category::Financial, .quote = *quote});
        }
        const auto quote = m_definition.quoteFor(Sense::Irreversible);
        if (quote && !m_definition.context.name.hasAny({Sense::Outbound, Sense::Commit})) {
            raise(Category::Destructive, {"Its description warns", {*quote}});
        }
    }

    void weighHints() {
        // Some libraries mark every tool as destructive unless its author says otherwise.
        const auto& opening = m_described.opening;
        if (surelyReads() && opening && opening->isCertain && opening->verb.has(Sense::Fetching) &&
            m_hints.readOnly != true) {
            return;
        }
        if (m_hints.readOnly == true) {
            raise(Category::Read, {"The server marks it as read-only"});
        } else if (m_hints.destructive == true) {
            raise(Category::Write, {"The server marks it as destructive, which servers do freely"});
        } else if (m_hints.readOnly == false && (!m_isCertain || (surelyReads() && !m_isNamedToFetch))) {
            raise(Category::Write, {"The server marks it as not read-only"});
        }
    }

    ToolHints m_hints;
    std::optional<QString> m_charge;
    Definition m_definition;
    DescribedActions m_described;
    Category m_category = Category::Other;
    QList<Reason> m_reasons;
    /// The category comes from an unambiguous verb and is not a guess.
    bool m_isCertain = false;
    /// The name has a plain verb of reading, such as "get".
    bool m_isNamedToFetch = false;
    bool m_isOpenEnded = true;
    bool m_mainJobIsToRun = false;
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
