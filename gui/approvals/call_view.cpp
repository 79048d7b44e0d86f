#include "gui/approvals/call_view.h"

#include "core/base/text.h"
#include "core/effects/patch.h"
#include "core/json/json.h"
#include "gui/approvals/destination_marks.h"
#include "gui/approvals/flow_wording.h"
#include "gui/widgets/line_diff.h"
#include "gui/widgets/theme.h"

#include <QEvent>
#include <QTextBlock>
#include <QTextTable>

#include <set>

namespace toolsluice::gui {

namespace {

QTextCharFormat valueFormat(const QFont& font, bool isMarked) {
    QTextCharFormat format;
    format.setFont(isMarked ? semibold(font) : font);
    if (isMarked) {
        format.setForeground(theme().yellow.text);
        format.setBackground(theme().yellow.fill);
    }
    return format;
}

QTextCharFormat remarkFormat() {
    QTextCharFormat format;
    format.setFont(smallFont());
    format.setForeground(theme().muted);
    return format;
}

/// The key of the text that replaces the one at `key`: "newText" for "oldText".
std::optional<std::string> replacingKey(const Json& object, const std::string& key) {
    const bool isSearch = key == "search" || key == "find";
    const std::string other = key.starts_with("old") ? "new" + key.substr(3) : isSearch ? "replace" : "";
    const Json* value = other.empty() ? nullptr : findMember(object, other);
    return value != nullptr && value->is_string() && object.at(key).is_string() ? std::optional(other)
                                                                                : std::nullopt;
}

/// The text as it is, with its added and removed lines in colour.
void insertPatch(QTextCursor& cursor, const QString& patch) {
    QString separator;
    for (const QString& line : patch.split('\n')) {
        QTextCharFormat format =
            valueFormat(line.startsWith(u"*** ") ? semibold(monoFont()) : monoFont(), false);
        if (line.startsWith('+') || line.startsWith('-')) {
            const ToneColors colors = theme().colors(line.startsWith('+') ? Tone::Good : Tone::Danger);
            format.setForeground(colors.text);
            format.setBackground(colors.fill);
        }
        cursor.insertText(std::exchange(separator, "\n") + line, format);
    }
}

} // namespace

CallView::CallView() {
    setObjectName("promptCall");
    setAccessibleName(tr("What the call does, and its arguments"));
    setReadOnly(true);
    setTabChangesFocus(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setTabStopDistance(4 * QFontMetrics(monoFont()).horizontalAdvance(' '));
}

bool CallView::canShow(const QByteArray& arguments) {
    constexpr qsizetype mostBytes = 100'000;
    constexpr std::size_t mostValues = 300;
    const Result<Json> parsed = arguments.size() <= mostBytes ? parseJson(arguments) : failure(QString());
    return parsed && parsed->flatten().size() <= mostValues;
}

void CallView::showCall(Call call) {
    m_call = std::move(call);
    fill();
}

void CallView::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        fill();
    }
}

void CallView::fill() {
    clear();
    m_table = nullptr;
    m_values.clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    // A long list would push the command itself out of view.
    constexpr qsizetype mostLeadingEffects = 5;
    const bool hasDestinations = !m_call.destinations.empty();
    const bool effectsLead = m_call.facts.effects.size() <= mostLeadingEffects &&
                             (!hasDestinations || !m_call.facts.asking.isEmpty());
    if (hasDestinations) {
        addRow(tr("Not trusted"));
    }
    if (effectsLead) {
        addEffects();
    }
    if (m_call.arguments->is_structured() && !m_call.arguments->empty()) {
        addMembers(*m_call.arguments, {}, {}, {});
    } else {
        addRow(tr("arguments")).insertText(tr("None"), remarkFormat());
    }
    if (!effectsLead) {
        addEffects();
    }
    if (hasDestinations) {
        const QStringList places = markDestinations();
        listDestinations(m_table->cellAt(0, 1).firstCursorPosition(), places);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

QStringList CallView::markDestinations() {
    const effects::Destinations& destinations = m_call.destinations;
    QStringList places(std::ssize(destinations));
    for (const ValueRow& value : m_values) {
        const QString text = textOf(value);
        for (const DestinationSpan& span : findDestinations(destinations, text, value.pointer)) {
            markValue(value, span.start, span.length);
            if (QString& place = places[static_cast<qsizetype>(span.destination)]; place.isEmpty()) {
                const qsizetype line = QStringView(text).first(span.start).count('\n') + 1;
                place = text.contains('\n') ? tr("in “%1”, line %2").arg(value.name, QString::number(line))
                                            : tr("in “%1”").arg(value.name);
            }
        }
    }
    // One that is spelt so that no part can be pointed at gets its whole argument marked.
    const QStringList found = places;
    for (const ValueRow& value : m_values) {
        bool holdsOne = false;
        for (qsizetype index = 0; index < found.size(); ++index) {
            if (found[index].isEmpty() &&
                isArgumentOf(destinations[static_cast<std::size_t>(index)], value.pointer)) {
                places[index] = tr("in “%1”").arg(value.name);
                holdsOne = true;
            }
        }
        if (holdsOne) {
            markValue(value, 0, textOf(value).size());
        }
    }
    return places;
}

QString CallView::textOf(const ValueRow& value) const {
    const QTextTableCell cell = m_table->cellAt(value.row, 1);
    QTextCursor cursor = cell.firstCursorPosition();
    cursor.setPosition(cell.lastPosition(), QTextCursor::KeepAnchor);
    return cursor.selectedText().replace(QChar::ParagraphSeparator, '\n');
}

void CallView::markValue(const ValueRow& value, qsizetype start, qsizetype length) {
    QTextCursor cursor = m_table->cellAt(value.row, 1).firstCursorPosition();
    cursor.setPosition(cursor.position() + static_cast<int>(start));
    cursor.setPosition(cursor.position() + static_cast<int>(length), QTextCursor::KeepAnchor);
    cursor.mergeCharFormat(destinationFormat());
    if (QTextCursor name = m_table->cellAt(value.row, 0).firstCursorPosition();
        !name.block().text().startsWith(u"▲ ")) {
        name.insertText("▲ ", remarkFormat());
    }
}

void CallView::listDestinations(QTextCursor cursor, const QStringList& places) const {
    for (qsizetype index = 0; index < places.size(); ++index) {
        const effects::Destination& destination = m_call.destinations[static_cast<std::size_t>(index)];
        if (index > 0) {
            cursor.insertBlock();
        }
        cursor.insertText("▲ " + FlowWording::name(destination), valueFormat(monoFont(), true));
        const QString place = destination.kind == effects::DestinationKind::Link
                                  ? tr("a link %1").arg(places[index])
                                  : places[index];
        cursor.insertText("  " + visibleText(destination.isUnclear ? tr("unclear, %1").arg(place) : place),
                          remarkFormat());
    }
}

void CallView::addEffects() {
    const QStringList& effects = m_call.facts.effects;
    if (effects.isEmpty()) {
        return;
    }
    QTextCursor cursor = addRow(tr("What it does"));
    for (const QString& effect : effects) {
        const bool asks = m_call.facts.asking.contains(effect);
        if (!cursor.atBlockStart()) {
            cursor.insertBlock();
        }
        cursor.insertText((asks ? "▲ " : "• ") + visibleText(effect), valueFormat(font(), asks));
    }
}

void CallView::addMembers(const Json& value, const QString& pointer, const QString& name,
                          const QStringList& path) {
    std::set<std::string> replacing;
    for (const auto& member : value.items()) {
        if (const auto other = value.is_object() ? replacingKey(value, member.key()) : std::nullopt) {
            replacing.insert(*other);
        }
    }
    for (const auto& member : value.items()) {
        const QString key = toQString(member.key());
        const QString inner =
            value.is_array() ? name + '[' + key + ']' : (pointer.isEmpty() ? key : name + '.' + key);
        if (const auto other = value.is_object() ? replacingKey(value, member.key()) : std::nullopt) {
            QTextCursor cursor = addRow(name.isEmpty() ? tr("The edit") : name);
            m_values.push_back({m_table->rows() - 1, name.isEmpty() ? tr("the edit") : name,
                                pointer + '/' + pointerSegment(toQString(*other))});
            insertDiff(cursor, diffLines(member.value().get<QString>(), value.at(*other).get<QString>()));
        } else if (!replacing.contains(member.key())) {
            addValue(member.value(), pointer + '/' + pointerSegment(key), inner,
                     path + QStringList{value.is_array() ? "*" : key});
        }
    }
}

void CallView::addValue(const Json& value, const QString& pointer, const QString& name,
                        const QStringList& path) {
    if (value.is_structured() && !value.empty()) {
        addMembers(value, pointer, name, path);
        return;
    }
    const bool isText = value.is_string() && !value.get<QString>().trimmed().isEmpty();
    const QString text = isText ? value.get<QString>() : toQString(compactJson(value));
    // For a guardrail, the effect is marked, and may be a small part of its argument.
    const bool asks = !m_call.asking.isEmpty() && m_call.facts.asking.isEmpty() &&
                      (pointer + '/').startsWith(m_call.asking + '/');
    QTextCursor cursor = addRow(asks ? "▲ " + name : name);
    m_values.push_back({m_table->rows() - 1, name, pointer});
    if (!asks && effects::startsLikePatch(text)) {
        insertPatch(cursor, visibleText(text, LineBreaks::Keep));
    } else {
        cursor.insertText(visibleText(text, LineBreaks::Keep), valueFormat(monoFont(), asks));
    }
    if (const Argument* argument = m_call.schema.find(path); argument != nullptr && value.is_number()) {
        cursor.insertText(' ' + argument->unit(), remarkFormat());
    }
}

QTextCursor CallView::addRow(const QString& name) {
    if (m_table == nullptr) {
        QTextTableFormat columns;
        columns.setBorder(0);
        columns.setBorderCollapse(true);
        columns.setCellSpacing(0);
        columns.setCellPadding(5);
        columns.setWidth(QTextLength(QTextLength::PercentageLength, 100));
        columns.setColumnWidthConstraints(
            {QTextLength(QTextLength::PercentageLength, 23), QTextLength(QTextLength::PercentageLength, 77)});
        m_table = QTextCursor(document()).insertTable(1, 2, columns);
    } else {
        m_table->appendRows(1);
        // The line tells a row from a text that only looks like several.
        QTextTableCellFormat ruled;
        ruled.setTopBorder(1);
        ruled.setTopBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        ruled.setTopBorderBrush(theme().line);
        m_table->cellAt(m_table->rows() - 1, 0).setFormat(ruled);
        m_table->cellAt(m_table->rows() - 1, 1).setFormat(ruled);
    }
    m_table->cellAt(m_table->rows() - 1, 0)
        .firstCursorPosition()
        .insertText(visibleText(name), remarkFormat());
    return m_table->cellAt(m_table->rows() - 1, 1).firstCursorPosition();
}

} // namespace toolsluice::gui
