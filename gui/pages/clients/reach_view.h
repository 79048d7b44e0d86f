#pragma once

#include "gui/pages/clients/found_tools.h"
#include "gui/state/reach.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace toolsluice::gui {

class Banner;
class ReachModel;

/// Answers "what can my agents do?": every known tool by risk, with each client's access.
class ReachView : public QWidget {
    Q_OBJECT

public:
    ReachView(ClientSurvey& survey, FoundTools& tools, QWidget* parent = nullptr);

signals:
    void toolRequested(const QString& server, const QString& tool);

protected:
    void showEvent(QShowEvent* event) override;

private:
    std::vector<SharedServer> allServers() const;
    ServerReach reachOf(const SharedServer& server) const;
    void refresh();
    void showUnlisted();
    void showRows(std::vector<ToolReach> rows);
    void askToScan();

    ClientSurvey& m_survey;
    FoundTools& m_tools;
    ReachModel* m_model;
    QLabel* m_summary;
    Banner* m_unlisted;
    QPushButton* m_scan;
    QPushButton* m_stop;
    std::vector<SharedServer> m_scannable;
};

} // namespace toolsluice::gui
