#include "gui/shell/paste_guard.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QMimeData>
#include <QMouseEvent>

namespace toolsluice::gui {

namespace {

class PasteGuard : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::KeyPress) {
            return isTextBox(watched) && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Paste) &&
                   isClipboardEmpty(QClipboard::Clipboard);
        }
        return event->type() == QEvent::MouseButtonRelease &&
               static_cast<QMouseEvent*>(event)->button() == Qt::MiddleButton &&
               isTextBox(watched->parent()) && isClipboardEmpty(QClipboard::Selection);
    }

private:
    static bool isTextBox(const QObject* object) {
        return object != nullptr && (object->inherits("QPlainTextEdit") || object->inherits("QTextEdit"));
    }
};

} // namespace

bool isClipboardEmpty(QClipboard::Mode clipboard) {
    const QMimeData* data = QGuiApplication::clipboard()->mimeData(clipboard);
    return data == nullptr || data->formats().isEmpty();
}

void dropEmptyPastes(QObject* owner) {
    qApp->installEventFilter(new PasteGuard(owner));
}

} // namespace toolsluice::gui
