#pragma once

#include "gui/widgets/banner.h"

namespace toolsluice::gui {

class PolicyDraft;

/// The banners above the builder: the state of the policy file and its layers, and the outcome of the last
/// action.
class DraftNotices : public QWidget {
    Q_OBJECT

public:
    explicit DraftNotices(PolicyDraft& draft, QWidget* parent = nullptr);

    /// Stays until it is dismissed or the draft changes.
    void report(Tone tone, const QString& text);
    void clearReport();

signals:
    void overwriteRequested();

private:
    void showFileState();
    void showLayerProblem();
    void fitToBanners();

    PolicyDraft& m_draft;
    Banner* m_file;
    QPushButton* m_useFile;
    QPushButton* m_overwrite;
    Banner* m_layers;
    Banner* m_report;
};

} // namespace toolsluice::gui
