#include "gui/servers/server_status_link.h"

#include "core/base/text.h"
#include "gui/servers/server_status.h"
#include "gui/servers/server_status_dialog.h"
#include "gui/state/workspace.h"

#include <QBoxLayout>

namespace toolsluice::gui {

namespace {

ServerStatusDialog::Location locationOf(const store::Config& config, const QString& name) {
    const store::Server* server = config.findServer(name);
    const bool isRemote = server != nullptr && server->isRemote();
    return isRemote ? ServerStatusDialog::Location::Remote : ServerStatusDialog::Location::Local;
}

} // namespace

ServerStatusLink::ServerStatusLink(Workspace& workspace, const QString& server, QWidget* parent)
    : QWidget(parent) {
    auto* status = new ServerStatus(workspace.link(), server, this);
    QLabel* mark = plainLabel();
    QPushButton* link = makeButton({}, "serverStatus", ButtonStyle::Link);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(3);
    row->addWidget(mark);
    row->addWidget(link);

    const auto refresh = [status, mark, link] {
        const ServerStatus::Summary summary = status->summary();
        mark->setText(summary.mark);
        setTone(mark, summary.tone);
        link->setText(summary.headline);
        link->setAccessibleName(summary.headline);
        link->setToolTip(plainToolTip(visibleText(summary.explanation)));
    };
    connect(status, &ServerStatus::changed, this, refresh);
    connect(link, &QPushButton::clicked, this, [this, status, &workspace] {
        (new ServerStatusDialog(*status, locationOf(workspace.config(), status->server()), this))->open();
    });
    refresh();
}

} // namespace toolsluice::gui
