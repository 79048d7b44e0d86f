#pragma once

#include "core/store/log/log_learning.h"

#include <QCoreApplication>

class QWidget;

namespace toolsluice::gui {

/// How replayed calls are put into words and listed.
class ReplayList {
    Q_DECLARE_TR_FUNCTIONS(ReplayList)

public:
    using Rows = std::vector<store::ReplayedRow>;

    /// "Of the last 12 calls, 2 would now run and 1 would be blocked."
    static QString summary(const Rows& rows, qint64 callCount);
    /// For rows that are all looser: "2 blocked calls would have run."
    static QString looserSummary(const Rows& rows);
    static Rows onlyLooser(Rows rows);

    /// A dialog named "replayDialog". With `openRow`, it offers to open a call in Activity.
    static void open(QWidget* parent, const QString& title, const QString& summary, const Rows& rows,
                     Instant now, const std::function<void(qint64)>& openRow = {});
};

} // namespace toolsluice::gui
