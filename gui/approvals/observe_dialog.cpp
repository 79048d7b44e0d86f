#include "gui/approvals/observe_dialog.h"

#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/labelled_field.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace toolsluice::gui {

ObserveDialog::ObserveDialog(Workspace& workspace, const QString& server, const QString& grant,
                             QWidget* parent)
    : Sheet(tr("Observe %1 on %2").arg(grant, server), "observeDialog", parent) {
    auto* length = new QComboBox;
    length->setObjectName("observeLength");
    length->addItem(tr("15 minutes"), 15);
    length->addItem(tr("1 hour"), 60);
    length->addItem(tr("8 hours"), 8 * 60);
    length->addItem(tr("24 hours"), 24 * 60);
    length->setCurrentIndex(1);
    auto* warning = new Banner;
    auto* problem = new Banner;
    body()->addWidget(
        paragraph(tr("Work as usual while Toolsluice watches. Afterwards it can propose the least "
                     "policy that covers what it saw.")));
    body()->addWidget(warning);
    body()->addLayout(labelledField(tr("Observe for"), length));
    body()->addWidget(problem);
    body()->addStretch();
    warning->showMessage(Tone::Warning,
                         tr("The policy is not enforced meanwhile: every tool is listed, and calls pass. "
                            "Destructive and Financial tools still ask you first."));

    addCancelButton(tr("Cancel"));
    const auto finish = [this, problem](const Result<>& started) {
        endCommand(started.has_value());
        if (started) {
            accept();
        } else {
            problem->showMessage(Tone::Danger, started.error().message);
        }
    };
    QPushButton* start = addButton(tr("Start observing"), "startObserving", ButtonStyle::Primary);
    connect(start, &QPushButton::clicked, this, [this, &workspace, server, grant, length, finish] {
        const Instant until = workspace.now() + std::chrono::minutes(length->currentData().toInt());
        beginCommand();
        workspace.grants().startObserving(server, grant, until, {this, finish});
    });
}

} // namespace toolsluice::gui
