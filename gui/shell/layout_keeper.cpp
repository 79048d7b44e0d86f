#include "gui/shell/layout_keeper.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/json.h"

#include <QEvent>
#include <QGuiApplication>
#include <QScreen>
#include <QSplitter>

#include <algorithm>

namespace toolsluice::gui {

namespace {

constexpr qint64 maxLayoutBytes = 65'536;
constexpr int widestPane = 20'000;

bool isListOfWidths(const Json& list) {
    return list.is_array() && std::ranges::all_of(list, [](const Json& width) {
               return width.is_number_integer() && width > 0 && width <= widestPane;
           });
}

constexpr QSize firstWindowSize(1280, 800);

/// Whether its top left corner, with room to drag it by, is on some screen.
bool isWithinReach(const QRect& window) {
    constexpr QSize grip(100, 20);
    return std::ranges::any_of(QGuiApplication::screens(), [&](const QScreen* screen) {
        return screen->availableGeometry().contains(QRect(window.topLeft(), grip));
    });
}

} // namespace

QString layoutPath(const store::Home& home) {
    return home.dataFolder() + "/window.json";
}

SavedLayout readLayout(const store::Home& home) {
    const Json saved =
        parseJson(readFile(layoutPath(home), maxLayoutBytes).value_or(QByteArray())).value_or(Json());
    SavedLayout layout{
        .geometry = QByteArray::fromBase64(stringMember(saved, "geometry").value_or(QString()).toLatin1())};
    if (const Json* widths = findMember(saved, "widths"); widths != nullptr && widths->is_object()) {
        for (const auto& part : widths->items()) {
            if (isListOfWidths(part.value())) {
                const auto list = part.value().get<std::vector<int>>();
                layout.widths[toQString(part.key())] = QList<int>(list.begin(), list.end());
            }
        }
    }
    return layout;
}

Result<> writeLayout(const store::Home& home, const SavedLayout& layout) {
    Json widths = Json::object();
    for (auto part = layout.widths.begin(); part != layout.widths.end(); ++part) {
        widths[part.key().toStdString()] = std::vector<int>(part->begin(), part->end());
    }
    const Json saved{{"geometry", layout.geometry.toBase64().toStdString()}, {"widths", widths}};
    return writeFileAtomically(layoutPath(home), prettyJson(saved) + '\n', NewFileAccess::OwnerOnly);
}

LayoutKeeper::LayoutKeeper(QWidget& window, store::Home home)
    : m_window(window), m_home(std::move(home)), m_layout(readLayout(m_home)), m_onDisk(m_layout) {
    m_saveDelay.setSingleShot(true);
    m_saveDelay.setInterval(std::chrono::seconds(1));
    connect(&m_saveDelay, &QTimer::timeout, this, &LayoutKeeper::save);
    restoreGeometry();
    window.installEventFilter(this);
}

LayoutKeeper::~LayoutKeeper() {
    save();
}

void LayoutKeeper::restoreGeometry() {
    // The window manager has not said yet how much its frame will add.
    constexpr QMargins frame(0, 0, 16, 48);
    const QRect area = m_window.screen()->availableGeometry().marginsRemoved(frame);
    if (!m_window.restoreGeometry(m_layout.geometry)) {
        m_window.resize(firstWindowSize.boundedTo(area.size()));
    } else if (!isWithinReach(m_window.geometry())) {
        m_window.resize(m_window.size().boundedTo(area.size()));
        m_window.move(area.topLeft());
    }
}

void LayoutKeeper::keepWidthsOf(QWidget& page) {
    if (auto* splitter = page.findChild<QSplitter*>()) {
        keepPanes(splitter, page.objectName());
    }
}

void LayoutKeeper::keepPanes(QSplitter* splitter, const QString& key) {
    splitter->disconnect(this);
    if (QList<int> widths = m_layout.widths.value(key); widths.size() == splitter->count()) {
        // Sizes too large to fit act as proportions, whatever size the page has before it is laid out.
        std::ranges::for_each(widths, [](int& width) { width *= 10; });
        splitter->setSizes(widths);
    }
    connect(splitter, &QSplitter::splitterMoved, this,
            [this, splitter, key] { setWidths(key, splitter->sizes()); });
}

void LayoutKeeper::setWidths(const QString& key, const QList<int>& widths) {
    m_layout.widths[key] = widths;
    m_saveDelay.start();
}

bool LayoutKeeper::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    m_hasBeenShown = m_hasBeenShown || type == QEvent::Show;
    if (type == QEvent::Move || type == QEvent::Resize || type == QEvent::WindowStateChange) {
        m_saveDelay.start();
    }
    return false;
}

void LayoutKeeper::save() {
    if (m_hasBeenShown) {
        m_layout.geometry = m_window.saveGeometry();
    }
    // A failure is not worth an alert, and the next change tries again.
    if (m_layout != m_onDisk && writeLayout(m_home, m_layout)) {
        m_onDisk = m_layout;
    }
}

} // namespace toolsluice::gui
