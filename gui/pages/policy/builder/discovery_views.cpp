#include "gui/pages/policy/builder/discovery_views.h"

#include "core/base/text.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/sheet.h"

#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

using ScanState = ToolCatalog::State;

constexpr qsizetype longestCause = 400;

void bindScanButtons(ToolCatalog& catalog, QPushButton* scan, QPushButton* cancel) {
    const auto refresh = [&catalog, scan, cancel] {
        const ScanState state = catalog.state();
        scan->setText(state == ScanState::Failed    ? DiscoveryBanner::tr("Retry")
                      : state == ScanState::Unknown ? DiscoveryBanner::tr("Find tools")
                                                    : DiscoveryBanner::tr("Scan again"));
        scan->setVisible(state != ScanState::Scanning && state != ScanState::Loading);
        cancel->setVisible(state == ScanState::Scanning);
    };
    QObject::connect(&catalog, &ToolCatalog::stateChanged, scan, refresh);
    QObject::connect(scan, &QPushButton::clicked, &catalog, &ToolCatalog::scan);
    QObject::connect(cancel, &QPushButton::clicked, &catalog, &ToolCatalog::cancelScan);
    refresh();
}

} // namespace

DiscoveryPlaceholder::DiscoveryPlaceholder(ToolCatalog& catalog, QWidget* parent)
    : EmptyState(parent), m_catalog(catalog) {
    setObjectName("discovery");
    QPushButton* scan = addButton({}, "scan", ButtonStyle::Primary);
    bindScanButtons(catalog, scan, addButton(tr("Cancel"), "cancelScan"));
    m_edit = addButton(tr("Edit the server…"), "editFailedServer");
    connect(m_edit, &QPushButton::clicked, this, &DiscoveryPlaceholder::editServerRequested);
    connect(&catalog, &ToolCatalog::stateChanged, this, &DiscoveryPlaceholder::refresh);
    refresh();
}

void DiscoveryPlaceholder::refresh() {
    const ScanState state = m_catalog.state();
    setBusy(state == ScanState::Loading || state == ScanState::Scanning);
    m_edit->setVisible(state == ScanState::Failed || state == ScanState::Ready);
    switch (state) {
    case ScanState::Loading:
        setMessage({}, tr("Loading the tools…"));
        break;
    case ScanState::Unknown:
        setMessage(tr("The tools are not known yet"),
                   tr("Toolsluice starts the server and asks it for its tools. It calls none of them."));
        break;
    case ScanState::Scanning:
        setMessage(tr("Looking for tools…"),
                   tr("A server that has to be downloaded first can take a minute."));
        break;
    case ScanState::Failed:
        setMessage(tr("The tools could not be listed"), shortened(m_catalog.failure().cause, longestCause),
                   m_catalog.failure().serverStderr);
        break;
    case ScanState::Ready:
        setMessage(tr("This server has no tools"),
                   tr("Some servers list tools only once they have a key or a folder. Check its settings."));
        break;
    }
}

DiscoveryBanner::DiscoveryBanner(ToolCatalog& catalog, QWidget* parent)
    : Banner(parent), m_catalog(catalog), m_output(addButton(tr("Output…"), "showScanOutput")) {
    setObjectName("discoveryNotice");
    QPushButton* scan = addButton({}, "scan");
    bindScanButtons(catalog, scan, addButton(tr("Cancel"), "cancelScan"));
    connect(m_output, &QPushButton::clicked, this, &DiscoveryBanner::showOutput);
    connect(&catalog, &ToolCatalog::stateChanged, this, &DiscoveryBanner::refresh);
    refresh();
}

void DiscoveryBanner::refresh() {
    const ScanState state = m_catalog.state();
    m_output->setVisible(state == ScanState::Failed && !m_catalog.failure().serverStderr.isEmpty());
    switch (state) {
    case ScanState::Unknown:
        showMessage(Tone::Accent, tr("This comes from the policy alone. Ask the server for its tools to see "
                                     "their risk and arguments."));
        break;
    case ScanState::Scanning:
        showMessage(Tone::Accent, tr("Looking for tools…"));
        break;
    case ScanState::Failed:
        showMessage(
            Tone::Danger,
            tr("The tools could not be listed. %1").arg(shortened(m_catalog.failure().cause, longestCause)));
        break;
    case ScanState::Loading:
    case ScanState::Ready:
        hide();
        break;
    }
}

void DiscoveryBanner::showOutput() {
    auto* sheet = new Sheet(tr("What the server printed"), "scanOutput", this, 640);
    QPlainTextEdit* box = makeCodeBox("output", tr("Output"));
    box->setPlainText(visibleText(m_catalog.failure().serverStderr, LineBreaks::Keep));
    sheet->body()->addWidget(box);
    sheet->addCancelButton(tr("Close"));
    sheet->open();
}

} // namespace toolsluice::gui
