#include "gui/shell/manual_window.h"

#include "core/base/text.h"
#include "gui/widgets/controls.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QDir>
#include <QHBoxLayout>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextTable>

namespace toolsluice::gui {

namespace {

constexpr QLatin1String manualFolder(":/manual/");

/// The README, and then the pages in the order in which it names them.
QStringList manualPages() {
    static const QRegularExpression link(R"(^\| \[[^\]]+\]\((docs/[\w-]+\.md)\))",
                                         QRegularExpression::MultilineOption);
    QFile readme(manualFolder + "README.md");
    QStringList pages{"README.md"};
    for (const QRegularExpressionMatch& match :
         link.globalMatch(readme.open(QFile::ReadOnly) ? toQString(readme.readAll()) : QString())) {
        pages << match.captured(1);
    }
    for (const QString& page : QDir(manualFolder + "docs").entryList({"*.md"})) {
        pages << "docs/" + page;
    }
    pages.removeDuplicates();
    return pages;
}

QString titleOfPage(const QString& page) {
    QFile file(manualFolder + page);
    return file.open(QFile::ReadOnly) ? toQString(file.readLine()).remove('#').trimmed() : page;
}

void ruleRows(const QTextTable& table) {
    QTextTableCellFormat ruled;
    ruled.setBottomBorder(1);
    ruled.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    ruled.setBottomBorderBrush(theme().line);
    for (int cell = 0; cell < table.rows() * table.columns(); ++cell) {
        table.cellAt(cell / table.columns(), cell % table.columns()).setFormat(ruled);
    }
}

/// "Observe mode" is "observe-mode".
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

} // namespace

ManualView::ManualView() {
    setObjectName("manualPage");
    setAccessibleName(tr("The manual"));
    setOpenLinks(false);
    document()->setDocumentMargin(20);
    connect(this, &QTextBrowser::anchorClicked, this, &ManualView::follow);
}

QVariant ManualView::loadResource(int type, const QUrl& name) {
    constexpr int widestPicture = 680;
    QVariant loaded = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) {
        return loaded;
    }
    QImage picture = QImage::fromData(loaded.toByteArray());
    picture.setDevicePixelRatio(std::max(1.0, qreal(picture.width()) / widestPicture));
    return picture;
}

void ManualView::doSetSource(const QUrl& name, QTextDocument::ResourceType /*type*/) {
    QTextBrowser::doSetSource(name, QTextDocument::MarkdownResource);
    formatPage();
    scrollToHeading(name.fragment());
}

void ManualView::follow(const QUrl& link) {
    const QUrl target = source().resolved(link);
    if (target.scheme() == u"https") {
        QDesktopServices::openUrl(target);
    } else if (target.scheme() == u"qrc" && QFile::exists(':' + target.path())) {
        setSource(target);
    }
}

void ManualView::formatPage() {
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorder(0);
            format.setCellPadding(5);
            format.setBottomMargin(10);
            table->setFormat(format);
            ruleRows(*table);
        }
    }
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (QTextBlockFormat format = block.blockFormat(); format.headingLevel() > 0) {
            format.setTopMargin(format.headingLevel() > 1 ? 18 : 0);
            format.setBottomMargin(6);
            QTextCursor(block).setBlockFormat(format);
        }
    }
    cursor.endEditBlock();
}

void ManualView::scrollToHeading(const QString& anchor) {
    for (QTextBlock block = document()->begin(); block.isValid() && !anchor.isEmpty(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            // Asking for the size lays the whole page out.
            std::ignore = document()->size();
            verticalScrollBar()->setValue(
                qRound(document()->documentLayout()->blockBoundingRect(block).top()));
            return;
        }
    }
}

ManualWindow::ManualWindow(QWidget* parent) : QWidget(parent, Qt::Window) {
    setObjectName("manual");
    setWindowTitle(tr("Toolsluice manual"));
    setAttribute(Qt::WA_DeleteOnClose);
    const QStringList pages = manualPages();
    auto* view = new ManualView;
    auto* list = new QListWidget;
    list->setObjectName("manualPages");
    list->setAccessibleName(tr("Pages"));
    list->setFixedWidth(200);
    list->setWordWrap(true);
    list->setSpacing(3);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const QString& page : pages) {
        list->addItem(titleOfPage(page));
    }
    auto* row = new QHBoxLayout(this);
    row->addWidget(list);
    row->addWidget(view, 1);
    connect(list, &QListWidget::currentRowChanged, view,
            [view, pages](int index) { view->setSource(QUrl("qrc" + manualFolder + pages.value(index))); });
    connect(view, &QTextBrowser::sourceChanged, list, [list, pages](const QUrl& page) {
        const QSignalBlocker followsView(list);
        list->setCurrentRow(static_cast<int>(pages.indexOf(page.path().section('/', 2))));
    });
    new QShortcut(Qt::Key_Escape, this, this, &QWidget::close);
    list->setCurrentRow(static_cast<int>(pages.indexOf("docs/app.md")));
    resize(960, 680);
}

} // namespace toolsluice::gui
