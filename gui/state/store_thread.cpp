#include "gui/state/store_thread.h"

namespace toolsluice::gui {

StoreThread::StoreThread(const store::Home& home, QObject* parent) : QObject(parent) {
    m_worker.moveToThread(&m_thread);
    m_thread.start();
    QMetaObject::invokeMethod(&m_worker,
                              [this, home] { m_database = std::make_unique<store::Database>(home); });
}

StoreThread::~StoreThread() {
    QMetaObject::invokeMethod(&m_worker, [this] {
        m_database.reset();
        m_thread.quit();
    });
    m_thread.wait();
}

} // namespace toolsluice::gui
