#include "gui/widgets/prompts.h"

#include "core/base/text.h"
#include "gui/widgets/sheet.h"

#include <QProgressBar>
#include <QTimer>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

Sheet* makePrompt(QWidget* parent, const QString& objectName, const QString& title, const QString& text) {
    constexpr qsizetype longestText = 2000;
    auto* sheet = new Sheet(title, objectName, parent);
    QLabel* label = paragraph(visibleText(shortened(text, longestText), LineBreaks::Keep));
    label->setObjectName("promptText");
    sheet->body()->addWidget(label);
    return sheet;
}

} // namespace

void ask(QWidget* parent, const QString& title, const QString& text, const std::vector<Choice>& choices) {
    Sheet* sheet = makePrompt(parent, "question", title, text);
    sheet->addCancelButton(Sheet::tr("Cancel"))->setFocus();
    for (const Choice& choice : choices) {
        QPushButton* button = sheet->addButton(choice.text, choice.objectName, choice.style);
        QObject::connect(button, &QPushButton::clicked, sheet, [sheet, chosen = choice.chosen] {
            sheet->accept();
            chosen();
        });
    }
    sheet->open();
}

void tell(QWidget* parent, const QString& title, const QString& text) {
    Sheet* sheet = makePrompt(parent, "message", title, text);
    sheet->addCancelButton(Sheet::tr("Close"))->setDefault(true);
    sheet->open();
}

QWidget* showProgress(QWidget* parent, const QString& title) {
    constexpr std::chrono::milliseconds noticeable(400);
    auto* sheet = new Sheet(title, "progress", parent, 380);
    sheet->body()->addWidget(makeBusyBar());
    sheet->addCancelButton(Sheet::tr("Cancel"));
    QTimer::singleShot(noticeable, sheet, &QDialog::open);
    return sheet;
}

void choosePath(QWidget* parent, const PathRequest& request, std::function<void(const QString&)> chosen) {
    auto* dialog = new QFileDialog(parent, request.title, request.start, request.filter);
    dialog->setObjectName("pathDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    switch (request.kind) {
    case PathKind::FileToOpen:
        dialog->setFileMode(QFileDialog::ExistingFile);
        break;
    case PathKind::FileToSave:
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        break;
    case PathKind::Folder:
        dialog->setFileMode(QFileDialog::Directory);
        dialog->setOption(QFileDialog::ShowDirsOnly);
        break;
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(chosen));
    dialog->open();
}

} // namespace toolsluice::gui
