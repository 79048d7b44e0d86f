#pragma once

#include "core/policy/model/sandbox.h"

#include <QWidget>

class QPushButton;

namespace toolsluice::gui {

class ChipField;
class SandboxDraft;

/// One of a sandbox's three lists.
class SandboxRow : public QWidget {
    Q_OBJECT

public:
    using List = QStringList policy::SandboxRules::*;

    /// `key` is the policy's.
    SandboxRow(SandboxDraft& sandbox, List list, const QString& key, const QString& title);

    void refresh();
    /// See ChipField::takeTyping().
    bool takeTyping();

private:
    bool holdsFolders() const { return m_list != &policy::SandboxRules::hosts; }
    QPushButton* makeOfferOf(const QString& text, const QString& entry);

    SandboxDraft& m_sandbox;
    List m_list;
    ChipField* m_field;
    /// Null for hosts.
    QPushButton* m_projectOffer = nullptr;
    QStringList m_shown;
    QStringList m_offered;
    QWidgetList m_hostOffers;
};

} // namespace toolsluice::gui
