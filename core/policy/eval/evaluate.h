#pragma once

#include "core/policy/eval/totals.h"
#include "core/policy/model/policy.h"

#include <QSet>

#include <functional>
#include <memory>

namespace toolsluice::policy {

/// Unknown arises only with EvaluationContext::redacted.
enum class Verdict { Allow, Deny, Ask, Unknown };

/// "allow", "deny", "ask" or "unknown".
QString nameOf(Verdict verdict);

struct Decision {
    Verdict verdict = Verdict::Deny;
    /// A JSON Pointer into the normalised policy; empty on Allow.
    QString rule;
    /// For the agent; empty on Allow.
    QString message;
    /// A JSON Pointer into the arguments, such as "/commands/1", to the value that decided; or empty.
    QString argument;
    /// On Allow, what to charge before the call is sent: one for each total.
    std::vector<Charge> charges;
    /// When a full limit will have room for this call.
    std::optional<Instant> retryAt;
};

/// Returns where an absolute path really leads, following symlinks and `..` as the system would. The end of
/// the path need not exist. Returns nothing if it cannot tell.
using PathResolver = std::function<std::optional<QString>(const QString& absolutePath)>;

/// Everything besides the call itself that a decision depends on.
struct EvaluationContext {
    Caller caller;
    Instant now;
    /// Null skips the limits: none is checked and nothing is charged.
    const Totals* totals = nullptr;
    /// Empty for a server on another machine.
    PathResolver resolvePath;
    /// A person has approved this call, so no ask rule holds it.
    bool isApproved = false;
    /// The ask rules at these pointers were approved earlier, and do not hold the call.
    QSet<QString> approvedRules;
    /// JSON Pointers into the arguments, to values that were masked or cut.
    QStringList redacted;
};

/// A policy made ready to judge calls. Immutable, cheap to copy and safe to share between threads.
class CompiledPolicy {
public:
    /// A condition that the reader would refuse, as in a half-typed draft, is unclear.
    explicit CompiledPolicy(Policy policy = {});

    const Policy& policy() const;
    bool isHidden(const QString& tool) const;
    bool hidesAnyTool() const;
    bool allowsResources() const;
    bool allowsPrompts() const;

    /// Changes nothing: the caller makes the charges. `arguments` is null if the call has none.
    Decision evaluate(const QString& tool, const Json* arguments, const EvaluationContext& context) const;

private:
    struct Parts;
    std::shared_ptr<const Parts> m_parts;
};

} // namespace toolsluice::policy
