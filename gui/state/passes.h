#pragma once

#include "core/store/state/approvals.h"

#include <QObject>
#include <QTimer>

namespace toolsluice::gui {

class Workspace;

/// The passes that "Allow for 10 minutes" has given, from every gateway, kept up to date.
class Passes : public QObject {
    Q_OBJECT

public:
    explicit Passes(Workspace& workspace);

    /// The one that ends first comes first.
    const std::vector<store::StandingPass>& all() const { return m_passes; }

signals:
    void changed();

private:
    void refresh();
    void take(const std::vector<store::StandingPass>& passes);

    Workspace& m_workspace;
    std::vector<store::StandingPass> m_passes;
    QTimer m_nextEnd;
    bool m_isReading = false;
    bool m_isStale = false;
};

} // namespace toolsluice::gui
