#pragma once

#include "core/risk/change.h"

#include <QTextEdit>

namespace toolsluice::gui {

/// The values that differ between two definitions, side by side. The words that went are struck out, and
/// those that came are bold.
class DiffView : public QTextEdit {
    Q_OBJECT

public:
    explicit DiffView(QWidget* parent = nullptr);

    void setDifferences(const std::vector<risk::Difference>& differences);

protected:
    void changeEvent(QEvent* event) override;

private:
    void fill();

    std::vector<risk::Difference> m_differences;
};

} // namespace toolsluice::gui
