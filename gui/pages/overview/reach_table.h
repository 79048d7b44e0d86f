#pragma once

#include "core/audit/report.h"
#include "gui/pages/overview/overview_card.h"

namespace toolsluice::gui {

/// A row for each server: who uses it, how far its calls get, and what its tools cost.
class ReachTable : public OverviewCard {
    Q_OBJECT

public:
    ReachTable();

    /// The same servers again change nothing.
    void setServers(const std::vector<audit::ServerSummary>& servers);

signals:
    void serverRequested(const QString& name);
    void fixRequested(const toolsluice::audit::Fix& fix);
    void hideUnusedRequested(const QString& server);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::vector<audit::Aspect> aspectsInUse() const;
    bool hasSandboxColumn() const;
    /// Whether the clients must go under the server's name, for want of room for their own column.
    bool needsFolding() const;
    void fill();
    QWidget* makeName(const audit::ServerSummary& server);
    QWidget* makeSandbox(const audit::ServerSummary& server);
    QWidget* makeTokens(const audit::ServerSummary& server);

    std::vector<audit::ServerSummary> m_servers;
    bool m_isFolded = false;
};

} // namespace toolsluice::gui
