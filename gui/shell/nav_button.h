#pragma once

#include <QAbstractButton>

namespace toolsluice::gui {

/// One row of the sidebar: a name, and a short status to its right.
class NavButton : public QAbstractButton {
    Q_OBJECT

public:
    NavButton(QString name, const QString& objectName, QWidget* parent = nullptr);

    QString status() const { return m_status; }
    void setStatus(const QString& status);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    /// The sidebar checks the row whose page is shown.
    void nextCheckState() override {}

private:
    QString m_name;
    QString m_status;
};

} // namespace toolsluice::gui
