#pragma once

#include <QTextBrowser>
#include <QWidget>

namespace toolsluice::gui {

/// Shows the manual's pages, which are built into the program, so it needs no network.
class ManualView : public QTextBrowser {
    Q_OBJECT

public:
    ManualView();

    QVariant loadResource(int type, const QUrl& name) override;

protected:
    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override;

private:
    void follow(const QUrl& link);
    void formatPage();
    void scrollToHeading(const QString& anchor);
};

/// The manual, beside a list of its pages. It deletes itself when closed.
class ManualWindow : public QWidget {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);
};

} // namespace toolsluice::gui
