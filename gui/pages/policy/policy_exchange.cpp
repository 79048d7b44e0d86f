#include "gui/pages/policy/policy_exchange.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/platform/paths.h"
#include "core/policy/format/portable.h"
#include "core/policy/format/writer.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/guardrails/guardrail_words.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/sheet.h"

#include <QAction>
#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QShortcut>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

QString policyFileFilter() {
    return PolicyExchange::tr("Policies (*.json);;All files (*)");
}

/// The changes that loosen the policy come first.
QString listOfChanges(std::vector<policy::PortableChange> changes) {
    std::stable_partition(changes.begin(), changes.end(), std::mem_fn(&policy::PortableChange::isLoosened));
    QStringList lines;
    for (const policy::PortableChange& change : changes) {
        const QString line = change.isLoosened ? PolicyExchange::tr("Loosened: %1: %2") : QString("%1: %2");
        lines << visibleText(line.arg(change.pointer, change.message));
    }
    return lines.join("\n\n");
}

/// Gives `next` what `current` extends, and those of its guardrails, roles, results, flows and sandbox about
/// which `next` is silent. Returns whether that changed it.
bool keepGuardrails(policy::Policy& next, const policy::Policy& current) {
    const policy::Policy before = next;
    for (const policy::GuardrailKind kind : policy::guardrailKinds) {
        if (!next.guardrails[kind].isActive() && current.guardrails[kind] != policy::Guardrail()) {
            next.guardrails[kind] = current.guardrails[kind];
        }
    }
    if (next.results == policy::ResultRules()) {
        next.results = current.results;
    }
    if (next.flows == policy::FlowRules()) {
        next.flows = current.flows;
    }
    if (!next.sandbox) {
        next.sandbox = current.sandbox;
    }
    for (const auto& [tool, roles] : current.roles) {
        policy::addRoles(next, tool, roles);
    }
    for (const QString& entry : current.extends) {
        if (!next.extends.contains(entry)) {
            next.extends << entry;
        }
    }
    return next != before;
}

/// The entries of `extends` that name another file once the policy has gone from one path to the other.
QStringList extendsLost(const policy::Policy& policy, const QString& from, const QString& to) {
    QStringList lost = policy::relativeExtendsOf(policy);
    lost.removeIf([&](const QString& entry) { return DraftLayers::namesSameFile(entry, from, to); });
    return lost;
}

} // namespace

PolicyExchange::PolicyExchange(PolicyDraft& draft, const ToolCatalog& catalog,
                               std::function<bool()> checkDraft, QWidget* page)
    : QObject(page), m_draft(draft), m_catalog(catalog), m_checkDraft(std::move(checkDraft)), m_page(page),
      m_open(makeAction(tr("&Open policy…"), "openPolicy", &PolicyExchange::chooseFileToOpen)),
      m_paste(makeAction(tr("Paste a po&licy"), "pastePolicy", &PolicyExchange::paste)),
      m_export(makeAction(tr("&Export policy…"), "exportPolicy", &PolicyExchange::exportWhole)),
      m_portable(
          makeAction(tr("Export &portable policy…"), "exportPortable", &PolicyExchange::exportPortable)) {
    m_open->setShortcut(QKeySequence::Open);
    m_export->setShortcut(tr("Ctrl+E"));
    // A field that has the focus keeps the key for itself.
    connect(new QShortcut(QKeySequence::Paste, page), &QShortcut::activated, this, &PolicyExchange::paste);
    page->setAcceptDrops(true);
    page->installEventFilter(this);
}

bool PolicyExchange::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) {
        return QObject::eventFilter(watched, event);
    }
    auto* drop = static_cast<QDropEvent*>(event);
    // A move would let the source delete what was dragged.
    drop->setDropAction(Qt::CopyAction);
    drop->setAccepted(drop->source() == nullptr &&
                      (drop->mimeData()->hasUrls() || drop->mimeData()->hasText()));
    if (drop->isAccepted() && event->type() == QEvent::Drop) {
        openOffered(drop->mimeData());
    }
    return true;
}

void PolicyExchange::paste() {
    openOffered(QGuiApplication::clipboard()->mimeData());
}

void PolicyExchange::openOffered(const QMimeData* data) {
    if (data == nullptr || (!data->hasUrls() && !data->hasText())) {
        emit reported(Tone::Danger, tr("There is nothing to paste. Copy a policy's text or its file first."));
    } else if (!data->hasUrls()) {
        adopt(tr("The text"), policy::readPolicyText(data->text()));
    } else if (data->urls().size() == 1 && data->urls().constFirst().isLocalFile()) {
        open(data->urls().constFirst().toLocalFile());
    } else {
        emit reported(Tone::Danger, tr("Nothing was opened. Give one file that is on this computer."));
    }
}

QAction* PolicyExchange::makeAction(const QString& text, const QString& objectName,
                                    void (PolicyExchange::*run)()) {
    auto* action = new QAction(text, this);
    action->setObjectName(objectName);
    connect(action, &QAction::triggered, this, run);
    return action;
}

void PolicyExchange::chooseFileToOpen() {
    choosePath(m_page,
               {PathKind::FileToOpen, tr("Open a policy"), platform::homeFolder(), policyFileFilter()},
               [this](const QString& path) { open(path); });
}

void PolicyExchange::open(const QString& path) {
    const Result<QByteArray> bytes = readFile(path, policy::maxPolicyBytes);
    if (!bytes) {
        emit reported(Tone::Danger, bytes.error().message);
        return;
    }
    policy::ReadResult read = policy::readPolicy(*bytes);
    if (read) {
        read->policy.extends = m_draft.layers().rebased(read->policy.extends, path);
    }
    adopt(QFileInfo(path).fileName(), read);
}

void PolicyExchange::adopt(const QString& name, const policy::ReadResult& read) {
    if (!read) {
        emit reported(Tone::Danger, tr("%1 was not opened.\n%2").arg(name, read.error().message));
        return;
    }
    const policy::Policy before = m_draft.policy();
    policy::Policy opened = read->policy;
    const bool keptSome = keepGuardrails(opened, m_draft.policy());
    m_draft.replace(tr("open a policy"), opened);
    QStringList lines{m_draft.isModified() ? tr("%1 was opened as a draft. Apply puts it in force.").arg(name)
                                           : tr("%1 says the same as the policy in force.").arg(name)};
    if (keptSome) {
        lines << tr(
            "Where it says nothing of them, your guardrails, roles, results, flows, sandbox and shared "
            "policies were kept.");
    }
    for (const policy::GuardrailKind kind : policy::guardrailKinds) {
        if (before.guardrails[kind].isActive() && before.guardrails[kind] != opened.guardrails[kind]) {
            lines << tr("It replaces your “%1” guardrail. Undo brings that back.").arg(wordsFor(kind).title);
        }
    }
    if (before.results.isActive() && before.results != opened.results) {
        lines << tr("It replaces your “Results”. Undo brings them back.");
    }
    if (before.flows.isActive() && before.flows != opened.flows) {
        lines << tr("It replaces your “Flows”. Undo brings them back.");
    }
    if (before.sandbox && before.sandbox != opened.sandbox) {
        lines << tr("It replaces your sandbox. Undo brings that back.");
    }
    for (const policy::Diagnostic& note : read->notes) {
        lines << note.message;
    }
    lines.removeDuplicates();
    emit reported(Tone::Accent, lines.join('\n'));
}

void PolicyExchange::exportWhole() {
    if (m_checkDraft()) {
        save(m_draft.policy());
    }
}

void PolicyExchange::exportPortable() {
    if (!m_checkDraft()) {
        return;
    }
    const auto shared = m_draft.layers().shared(m_draft.policy().extends);
    if (!shared) {
        emit reported(Tone::Danger, tr("Nothing was exported. %1").arg(shared.error().message));
        return;
    }
    const policy::PortablePolicy portable =
        policy::makePortable(m_draft.policy(), knownServerOf(m_draft, m_catalog).tools, *shared);
    if (portable.changes.empty()) {
        save(portable.policy);
        return;
    }
    auto* sheet = new Sheet(tr("Export a portable policy"), "portableChanges", m_page, 620);
    sheet->body()->addWidget(
        paragraph(tr("A portable policy uses only PolicyLayer's base language, so the "
                     "exported file differs as follows. Your own policy stays as it is.")));
    QPlainTextEdit* list = makeCodeBox("changes", tr("Changes"));
    list->setPlainText(listOfChanges(portable.changes));
    sheet->body()->addWidget(list);
    sheet->addCancelButton(tr("Cancel"));
    connect(sheet->addButton(tr("Export…"), "confirmExport", ButtonStyle::Primary), &QPushButton::clicked,
            sheet, &QDialog::accept);
    connect(sheet, &QDialog::accepted, this, [this, exported = portable.policy] { save(exported); });
    sheet->open();
}

void PolicyExchange::save(const policy::Policy& policy) {
    const PathRequest request{PathKind::FileToSave, tr("Export the policy"),
                              QDir(platform::homeFolder()).filePath("policy.json"), policyFileFilter()};
    choosePath(m_page, request, [this, policy](const QString& path) {
        const Result<> written = writeFileAtomically(path, policy::writePolicy(policy), NewFileAccess::Usual);
        if (!written) {
            emit reported(Tone::Danger, written.error().message);
        } else if (const QStringList lost = extendsLost(policy, m_draft.path(), path); !lost.isEmpty()) {
            emit reported(
                Tone::Warning,
                tr("Exported to %1. From there, %2 is not the file that this policy extends. Copy that "
                   "file too, or correct the path.")
                    .arg(QDir::toNativeSeparators(path), lost.join(", ")));
        } else {
            emit reported(Tone::Good, tr("Exported to %1.").arg(QDir::toNativeSeparators(path)));
        }
    });
}

} // namespace toolsluice::gui
