#pragma once

#include <QWidget>

class QLabel;

namespace toolsluice::gui {

class FlowLayout;
class GuardrailEdits;

/// The files that the draft extends, as chips, with a link to add one.
class SharedPolicies : public QWidget {
    Q_OBJECT

public:
    explicit SharedPolicies(GuardrailEdits& edits);

private:
    void listFiles();
    void add(const QString& file);

    GuardrailEdits& m_edits;
    FlowLayout* m_flow;
    QLabel* m_label;
    QStringList m_shown;
    QWidgetList m_chips;
};

} // namespace toolsluice::gui
