#include "gui/widgets/argument_field.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "gui/widgets/controls.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QVBoxLayout>

#include <cmath>
#include <limits>

namespace toolsluice::gui {

namespace {

constexpr int textAreaLines = 3;
constexpr qsizetype longestArgumentNote = 600;
constexpr qsizetype longestChoiceLabel = 80;

QString bareText(const Json& value) {
    return value.is_string() ? value.get<QString>() : toQString(compactJson(value));
}

bool holdsLongText(const Argument& argument) {
    static const QStringList names{"body", "code", "content", "contents", "script", "sql", "text"};
    return names.contains(argument.path.last(), Qt::CaseInsensitive);
}

bool fitsType(const Argument& argument, const Json& value) {
    return (value.is_object() && argument.accepts(ValueType::Object)) ||
           (value.is_array() && argument.accepts(ValueType::Array)) ||
           (value.is_boolean() && argument.accepts(ValueType::Boolean)) ||
           (value.is_number() && argument.accepts(ValueType::Integer)) ||
           (value.is_null() && argument.accepts(ValueType::Null));
}

} // namespace

ArgumentField::ArgumentField(Argument argument, const Argument* item, QWidget* parent)
    : QWidget(parent), m_argument(std::move(argument)), m_kind(kindFor(m_argument, item)),
      m_note(new ElidedLabel(TextStyle::Caption)), m_error(paragraph({}, TextStyle::Caption)) {
    if (m_kind == Kind::Choice && m_argument.choices.empty()) {
        m_argument.choices = {SharedJson(Json(true)), SharedJson(Json(false))};
    }
    QWidget* control = createEditor();
    control->setObjectName("argument:" + m_argument.name());
    control->setAccessibleName(m_argument.path.isEmpty() ? tr("Other arguments")
                                                         : visibleText(m_argument.name()));
    setFocusProxy(control);
    m_note->setText(visibleText(shortened(m_argument.description, longestArgumentNote).simplified()));
    m_error->setObjectName("argumentError:" + m_argument.name());

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    column->addWidget(control);
    column->addWidget(m_note);
    column->addWidget(m_error);
    updateNote();
    connect(this, &ArgumentField::changed, this, &ArgumentField::updateNote);
}

ArgumentField::Kind ArgumentField::kindFor(const Argument& argument, const Argument* item) {
    const std::optional<ValueType> type = argument.soleType();
    if (!argument.choices.empty() || type == ValueType::Boolean) {
        return Kind::Choice;
    }
    if (type == ValueType::String) {
        return Kind::Text;
    }
    if (type == ValueType::Number || type == ValueType::Integer) {
        return Kind::Number;
    }
    if (type == ValueType::Array && item && item->soleType() == ValueType::String) {
        return Kind::Lines;
    }
    return argument.accepts(ValueType::String) ? Kind::TextOrJson : Kind::JsonText;
}

QWidget* ArgumentField::createEditor() {
    if (m_kind == Kind::Choice) {
        m_choice = new QComboBox;
        m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_choice->addItem(m_argument.defaultValue ? placeholder() : tr("Not set"));
        for (const SharedJson& choice : m_argument.choices) {
            m_choice->addItem(visibleText(shortened(bareText(*choice), longestChoiceLabel)),
                              toQString(compactJson(*choice)));
        }
        connect(m_choice, &QComboBox::currentIndexChanged, this, &ArgumentField::changed);
        return m_choice;
    }
    if (m_kind == Kind::Lines || m_kind == Kind::JsonText ||
        (m_kind == Kind::Text && holdsLongText(m_argument))) {
        m_area = new QPlainTextEdit;
        m_area->setFont(monoFont());
        m_area->setTabChangesFocus(true);
        m_area->setPlaceholderText(placeholder());
        m_area->setFixedHeight(QFontMetrics(monoFont()).lineSpacing() * (textAreaLines + 1));
        m_area->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(m_area, &QPlainTextEdit::textChanged, this, &ArgumentField::changed);
        return m_area;
    }
    m_line = new QLineEdit;
    m_line->setFont(monoFont());
    m_line->setMaxLength(std::numeric_limits<int>::max());
    m_line->setPlaceholderText(placeholder());
    connect(m_line, &QLineEdit::textChanged, this, &ArgumentField::changed);
    return m_line;
}

QString ArgumentField::placeholder() const {
    if (m_kind == Kind::Lines) {
        return tr("One on each line");
    }
    if (m_argument.defaultValue && !(*m_argument.defaultValue)->is_null()) {
        return tr("Default: %1")
            .arg(visibleText(shortened(bareText(**m_argument.defaultValue), longestChoiceLabel)));
    }
    const std::optional<ValueType> type = m_argument.soleType();
    if (m_kind == Kind::Number) {
        return type == ValueType::Integer ? tr("A whole number") : tr("A number");
    }
    if (m_kind == Kind::JsonText) {
        return type == ValueType::Array ? tr("JSON, such as [1, 2]") : tr("JSON, such as {\"key\": 1}");
    }
    return m_kind == Kind::TextOrJson ? tr("Text or JSON")
                                      : visibleText(shortened(m_argument.format, longestChoiceLabel));
}

QString ArgumentField::text() const {
    if (m_choice) {
        return m_choice->currentData().toString();
    }
    // toPlainText() would turn no-break spaces into plain ones.
    return m_line ? m_line->text() : m_area->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

Result<std::optional<SharedJson>> ArgumentField::value() const {
    const QString typed = text();
    if ((m_kind == Kind::Text ? typed : typed.trimmed()).isEmpty()) {
        return std::nullopt;
    }
    return parse(typed).map([](Json parsed) { return std::optional(SharedJson(std::move(parsed))); });
}

Result<Json> ArgumentField::parse(const QString& text) const {
    if (m_kind == Kind::Text) {
        return Json(text);
    }
    if (m_kind == Kind::Number) {
        return parseNumber(text);
    }
    if (m_kind == Kind::Lines) {
        Json items = Json::array();
        for (const QString& line : text.split('\n')) {
            if (!line.trimmed().isEmpty()) {
                items.push_back(line);
            }
        }
        return items;
    }
    Result<Json> parsed = parseJson(text.toUtf8());
    if (m_kind == Kind::TextOrJson && !(parsed && fitsType(m_argument, *parsed))) {
        return Json(text);
    }
    if (m_kind == Kind::JsonText && parsed && !fitsType(m_argument, *parsed)) {
        return failure(m_argument.accepts(ValueType::Array) ? tr("Enter a JSON list, between [ and ].")
                                                            : tr("Enter a JSON object, between { and }."));
    }
    return parsed;
}

Result<Json> ArgumentField::parseNumber(const QString& text) const {
    const QString digits = text.trimmed();
    bool isValid = false;
    if (const qint64 whole = digits.toLongLong(&isValid); isValid) {
        return Json(whole);
    }
    const double number = digits.toDouble(&isValid);
    if (!isValid || !std::isfinite(number)) {
        return failure(tr("Enter a number, such as 1200 or 0.5."));
    }
    if (m_argument.soleType() == ValueType::Integer && std::trunc(number) != number) {
        return failure(tr("Enter a whole number."));
    }
    return Json(number);
}

QString ArgumentField::rangeWarning(const Json& number) const {
    if (number.is_number() && m_argument.minimum && number.get<double>() < *m_argument.minimum) {
        return tr("The server asks for at least %1.").arg(*m_argument.minimum, 0, 'g', 15);
    }
    if (number.is_number() && m_argument.maximum && number.get<double>() > *m_argument.maximum) {
        return tr("The server asks for at most %1.").arg(*m_argument.maximum, 0, 'g', 15);
    }
    return {};
}

void ArgumentField::updateNote() {
    const auto held = value();
    const QString warning = held && *held ? rangeWarning(***held) : QString();
    m_error->setText(held ? warning : visibleText(held.error().message));
    setTone(m_error, held ? Tone::Warning : Tone::Danger);
    setInvalid(editor(), !held);
    m_error->setHidden(m_error->text().isEmpty());
    m_note->setHidden(m_note->text().isEmpty() || !m_error->text().isEmpty());
    editor()->setAccessibleDescription(m_error->text().isEmpty() ? m_note->text() : m_error->text());
}

} // namespace toolsluice::gui
