#include "core/platform/standard_streams.h"

#include "core/platform/system_parts.h"

namespace toolsluice::platform {

StandardStreams::StandardStreams(QObject* parent)
    : QObject(parent), m_input(openStandardInput()), m_output(openStandardOutput()),
      m_watch(std::make_unique<OutputWatch>([this] {
          QMetaObject::invokeMethod(this, &StandardStreams::outputClosed, Qt::QueuedConnection);
      })) {
    connect(m_input.get(), &StreamReader::received, this, &StandardStreams::received);
    connect(m_input.get(), &StreamReader::ended, this, &StandardStreams::inputEnded);
    connect(m_output.get(), &StreamWriter::drained, this, &StandardStreams::drained);
    connect(m_output.get(), &StreamWriter::broken, this, &StandardStreams::outputClosed);
}

StandardStreams::~StandardStreams() = default;

std::optional<Error> StandardStreams::outputError() const {
    return m_output->error();
}

void StandardStreams::write(const QByteArray& bytes) {
    m_output->write(bytes);
}

void StandardStreams::writeLine(const QByteArray& line) {
    m_output->writeLine(line);
}

qint64 StandardStreams::bytesToWrite() const {
    return m_output->bytesToWrite();
}

void StandardStreams::setReadingPaused(bool isPaused) {
    m_input->setPaused(isPaused);
}

} // namespace toolsluice::platform
