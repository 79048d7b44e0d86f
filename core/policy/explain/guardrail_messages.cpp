#include "core/policy/explain/guardrail_messages.h"

#include "core/base/text.h"
#include "core/detect/masking.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/guardrails/named_sets.h"

namespace toolsluice::policy {

namespace {

QString actionOf(const effects::Effect& effect, const QString& subject) {
    if (subject.isEmpty()) {
        return "perhaps " + describe({effect.kind, {}});
    }
    // The message is logged, and half of a secret would not be recognised there.
    const QString quoted = '"' + detect::maskedText(subject, 200) + '"';
    const QString kind = effect.sqlKind ? QString(" (%1)").arg(nameOf(*effect.sqlKind)) : QString();
    const bool isFolder = effect.isFile() && effect.file.reach != effects::Reach::Itself;
    return describe({effect.kind, quoted}) + kind + (isFolder ? " with anything below it" : "");
}

QString listedForAgent(GuardrailKind kind, const QStringList& entries,
                       const effects::Environment& environment) {
    constexpr qsizetype maxListed = 8;
    QStringList words;
    for (const QString& entry : entries.mid(0, maxListed)) {
        const std::optional<NamedSet> set = findNamedSet(kind, entry);
        if (set) {
            words << set->title.toLower();
        } else if (const std::optional<QString> text = effects::expandPlaceholder(entry, environment)) {
            words << '"' + shortened(*text, 200) + '"';
        } else {
            words << "the project folder, which is not known for this client";
        }
    }
    return words.join(", ") + (entries.size() > maxListed ? ", and more" : "");
}

QString causeOf(const Guardrail& guardrail, const Objection& objection) {
    if (!objection.unclear.isEmpty()) {
        return "which cannot be checked, since " + objection.unclear;
    }
    if (!objection.address.list) {
        return "which is not among those allowed";
    }
    const QString entry = guardrail.entries(*objection.address.list).at(objection.address.index).trimmed();
    const std::optional<NamedSet> set = findNamedSet(objection.address.kind, entry);
    return set ? "which counts as " + set->memberPhrase
               : QString(R"(which the entry "%1" covers)").arg(shortened(entry, 80));
}

QString whatPasses(const Guardrail& guardrail, const Objection& objection,
                   const effects::Environment& environment) {
    const auto listed = [&](const QStringList& entries) {
        return listedForAgent(objection.address.kind, entries, environment);
    };
    const QStringList& allowed = guardrail.entries(Answer::Allow);
    const QStringList stopped = guardrail.entries(Answer::Deny) + guardrail.entries(Answer::Ask);
    const bool allowsTheRest = guardrail.otherwise == Answer::Allow;
    if (!allowsTheRest && allowed.isEmpty()) {
        return {};
    }
    const QString rest = objection.unclear.isEmpty() ? "anything" : "what is written out plainly";
    const QString exceptions = objection.address.list ? ", except " + listed(stopped) : QString();
    return "This guardrail passes " + (allowsTheRest ? rest : listed(allowed)) + exceptions + ". ";
}

} // namespace

QString guardrailMessage(const Guardrail& guardrail, const Objection& objection,
                         const effects::Effect& effect, const effects::Environment& environment) {
    const QString reason = "this call " + actionOf(effect, objection.subject) + ", " +
                           causeOf(guardrail, objection) + ". " +
                           whatPasses(guardrail, objection, environment);
    if (objection.answer == Answer::Ask) {
        return "Held for a person's approval: " + reason.trimmed();
    }
    const bool isRelative = effect.isFile() &&
                            !effects::isAbsolute(effects::withPortableStart(effect.text)) &&
                            !effect.text.startsWith('~');
    const bool hasSeveralBases = isRelative && !objection.address.list && environment.bases.size() > 1;
    return "Blocked by policy: " + reason +
           (hasSeveralBases ? "A relative path may start in several folders here, so give an absolute one."
                            : "Do not retry it unchanged, or seek the same result another way.");
}

} // namespace toolsluice::policy
