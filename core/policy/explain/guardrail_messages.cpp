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
    return describe({effect.kind, quoted}) + kind + (isFolder ? " and all below it" : "");
}

QString listedForAgent(GuardrailKind kind, const QStringList& entries) {
    constexpr qsizetype maxListed = 8;
    QStringList words;
    for (const QString& entry : entries.mid(0, maxListed)) {
        const std::optional<NamedSet> set = findNamedSet(kind, entry);
        words << (set ? set->title.toLower() : '"' + shortened(entry, 80) + '"');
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

QString whatPasses(const Guardrail& guardrail, const Objection& objection) {
    const QStringList& allowed = guardrail.entries(Answer::Allow);
    const QString plainly = objection.unclear.isEmpty() ? "" : "Write it out plainly. ";
    if (guardrail.otherwise == Answer::Allow) {
        const QStringList stopped = guardrail.entries(Answer::Deny) + guardrail.entries(Answer::Ask);
        return plainly +
               (stopped.isEmpty()
                    ? ""
                    : "All others pass but: " + listedForAgent(objection.address.kind, stopped) + ". ");
    }
    return allowed.isEmpty() ? ""
                             : plainly + "Allowed: " + listedForAgent(objection.address.kind, allowed) + ". ";
}

} // namespace

QString guardrailMessage(const Guardrail& guardrail, const Objection& objection,
                         const effects::Effect& effect) {
    const QString reason =
        "this call " + actionOf(effect, objection.subject) + ", " + causeOf(guardrail, objection);
    if (objection.answer == Answer::Ask) {
        return ("Held for a person's approval: " + reason + ". " + whatPasses(guardrail, objection))
            .trimmed();
    }
    return "Blocked by policy: " + reason + ". " + whatPasses(guardrail, objection) +
           "Do not retry it unchanged, or seek the same result another way.";
}

} // namespace toolsluice::policy
