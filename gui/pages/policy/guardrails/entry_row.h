#pragma once

#include "core/base/result.h"
#include "core/policy/guardrails/named_sets.h"

#include <QWidget>

#include <functional>

class QCheckBox;
class QPushButton;

namespace toolsluice::gui {

class ChipField;
class GuardrailEdits;

/// What another layer gives one answer.
struct InheritedEntries {
    QString origin;
    QStringList entries;
    /// Its `otherwise` is this answer too.
    bool coversTheRest = false;

    bool operator==(const InheritedEntries&) const = default;
};

/// One list of a guardrail: the entries of other layers and its own as chips, and the ways to add one.
class EntryRow : public QWidget {
    Q_OBJECT

public:
    EntryRow(GuardrailEdits& edits, policy::GuardrailKind kind, policy::Answer list);

    void showEntries(const policy::Guardrail& own, const std::vector<InheritedEntries>& inherited);
    /// Adds the entry that is typed and not yet entered, if any. Returns false if it is refused.
    bool takeTyping();

signals:
    /// The user is about to add an entry.
    void adding();

private:
    /// A link that adds an entry with no typing.
    struct Offer {
        QPushButton* button;
        /// Empty if the link asks for it.
        QString entry;
        /// The others show only while the field is open.
        bool isUsual;
    };

    void addOffers();
    void addOffer(const QString& text, const QString& entry, bool isUsual);
    void offer(const QString& entry);
    void followTyping();
    void showOffers();
    void listChips();
    QWidgetList makeChips(const QStringList& entries, bool isOwn);
    Result<> add(const QString& text);
    void remove(qsizetype index);

    GuardrailEdits& m_edits;
    policy::GuardrailKind m_kind;
    policy::Answer m_list;
    policy::Guardrail m_own;
    std::vector<InheritedEntries> m_inherited;
    ChipField* m_field;
    QCheckBox* m_anyArguments;
    std::vector<Offer> m_offers;
};

} // namespace toolsluice::gui
