#pragma once

#include "gui/state/logged_call.h"
#include "gui/widgets/theme.h"

#include <QCoreApplication>
#include <QDateTime>

namespace toolsluice::gui {

/// How calls are put into words, the same in the list, the chart and the details.
class CallWording {
    Q_DECLARE_TR_FUNCTIONS(CallWording)

public:
    /// "✕ Blocked"
    static QString result(bool isBlocked);
    static Tone tone(bool isBlocked) { return isBlocked ? Tone::Danger : Tone::Good; }
    /// Also "◔ Waiting", "✓ Approved", "◎ Observed", "⊘ Withheld" and "✕ Expired".
    static QString result(const store::LogRow& row);
    static Tone tone(const store::LogRow& row);
    /// Says what part a person or observe mode had in the call. It is empty if they had none.
    static QString approvalNote(const store::LogRow& row);

    /// The tool, or else the method; safe to show.
    static QString subject(const store::LogRow& row);

    /// "Every server"; empty unless a layer other than the server's own policy decided.
    static QString shortLayer(const store::LogRow& row);
    /// "12 ms", "Tool error"; for a blocked call, its shortLayer().
    static QString shortOutcome(const store::LogRow& row);
    /// Why it was blocked or failed, and what was masked, in one line that is safe to show; else empty.
    /// `rule` is as in CallGroup.
    static QString cause(const store::LogRow& row, const QString& rule);
    /// "card ×1, github-token ×2"
    static QString maskedKinds(const store::LogRow& row);
    /// What a kind such as "labelled-secret" is, in plain words.
    static QString meaningOfKind(const QString& kind);
    /// A sentence, if hidden text was stripped from its results.
    static QString strippedNote(const store::LogRow& row);
    /// A sentence. No server has a part in the call of a built-in tool.
    static QString outcome(const store::LogRow& row, bool isBuiltIn = false);
    static QString duration(Duration length);
    /// "214 calls, 7 blocked"
    static QString counts(qint64 calls, qint64 blocked);

    /// "14:02:19"
    static QString timeOfDay(Instant time);
    /// "3 Mar"; empty for today.
    static QString day(Instant time, Instant now);
    /// "today 14:02:19"
    static QString moment(Instant time, Instant now);
    /// "3 Mar 14:00–14:30", with seconds if it has any.
    static QString timeRange(Instant since, Instant until, Instant now);
};

} // namespace toolsluice::gui
