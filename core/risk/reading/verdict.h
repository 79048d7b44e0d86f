#pragma once

#include "core/risk/reading/action.h"

#include <QStringList>

namespace toolsluice::risk {

/// One sentence of an assessment, such as: Its name says “delete”, which deletes, overwrites or terminates.
struct Reason {
    QString opening;
    QStringList quotes;
    /// Whether it ends by saying what the category means.
    bool statesEffect = false;

    bool operator==(const Reason&) const = default;
};

/// A category, and why.
struct Finding {
    Category category = Category::Other;
    Reason reason;
};

/// The worst category found so far, and the first few reasons for it.
class Verdict {
public:
    Category category() const { return m_category; }
    QStringList reasons() const;

    void raise(Category to, const Reason& reason);
    /// `source` is such as "Its name says". The category's effect is stated once. Later evidence for it is
    /// only quoted, at most twice in a sentence.
    void raise(const Action& action, const QString& source);

    /// Unlike `raise`, this can take back a verdict of Read.
    void replace(const Finding& finding) {
        m_category = finding.category;
        m_reasons = {finding.reason};
    }

    /// A tool whose main job is to run things can delete too; it stays Execute.
    void ignoreDeleting() { m_ignoresDeleting = true; }

private:
    Category m_category = Category::Other;
    QList<Reason> m_reasons;
    bool m_ignoresDeleting = false;
};

} // namespace toolsluice::risk
