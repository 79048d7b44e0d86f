#include "gui/pages/overview/reach_table.h"

#include "core/base/text.h"
#include "gui/widgets/chip.h"
#include "gui/widgets/elided_link.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QScrollArea>
#include <QScrollBar>

namespace toolsluice::gui {

namespace {

/// What a link has around its text, for the labels that line up with one.
constexpr QMargins linkMargins(1, 2, 1, 2);

/// Scrolls a table that is too wide, so that the page's buttons stay in sight.
class SidewaysScroll : public QScrollArea {
public:
    explicit SidewaysScroll(QWidget* content) {
        setObjectName("reachScroll");
        setWidgetResizable(true);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        setAccessibleName(ReachTable::tr("What agents can reach"));
        setWidget(content);
        setFocusPolicy(Qt::NoFocus);
        connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, [this] {
            // The arrow keys scroll it.
            setFocusPolicy(overflows() ? Qt::TabFocus : Qt::NoFocus);
            updateGeometry();
        });
    }

    QSize sizeHint() const override {
        return widget()->sizeHint() + QSize(0, overflows() ? horizontalScrollBar()->sizeHint().height() : 0);
    }
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

private:
    bool overflows() const { return horizontalScrollBar()->maximum() > 0; }
};

/// Keeps a long text from taking the room of the other columns.
QWidget* withLimitedWidth(QWidget* cell) {
    cell->setMaximumWidth(11 * QFontMetrics(QFont()).height());
    return cell;
}

QLabel* makeColumnTitle(const QString& text) {
    QLabel* title = plainLabel(text, TextStyle::Caption);
    title->setFont(semibold(title->font()));
    return title;
}

/// `State` is an Extent or a SandboxState.
template <typename State>
QLabel* makeStateCell(const QString& column, std::optional<State> state) {
    if (!state) {
        QLabel* none = plainLabel("–", TextStyle::Muted);
        none->setAccessibleName(ReachTable::tr("%1: none").arg(column));
        return none;
    }
    const QString label = audit::labelOf(*state);
    const audit::Grade grade = audit::gradeOf(*state);
    QLabel* pill = grade == audit::Grade::Good      ? makePill("✓ " + label, Tone::Good)
                   : grade == audit::Grade::Caution ? makePill("▲ " + label, Tone::Warning)
                                                    : makePill("■ " + label, Tone::Danger);
    pill->setToolTip(plainToolTip(audit::meaningOf(*state)));
    pill->setAccessibleName(ReachTable::tr("%1: %2").arg(column, label));
    pill->setAccessibleDescription(audit::meaningOf(*state));
    return pill;
}

QLabel* makeClientsCell(const audit::ServerSummary& server) {
    auto* label = new ElidedLabel(TextStyle::Caption);
    const QString users = audit::describeUsers(server);
    label->setText(users.isEmpty() ? ReachTable::tr("No client yet") : visibleText(users));
    if (server.isBuiltIn()) {
        // It is what tells this row from a server's, and in a folded table it keeps room for the name.
        label->setMinimumWidth(label->sizeHint().width());
    }
    return label;
}

QLabel* asTokenEstimate(QLabel* label) {
    label->setToolTip(plainToolTip(
        ReachTable::tr("What the definitions of the tools take of an agent's context in each request. It is "
                       "an estimate, at 4.5 characters for each token.")));
    return label;
}

QWidget* makeStack(QBoxLayout::Direction direction, QWidget* first, QWidget* second) {
    auto* cell = new QWidget;
    auto* box = new QBoxLayout(direction, cell);
    const bool isColumn = direction == QBoxLayout::TopToBottom;
    box->setContentsMargins(0, isColumn ? 4 : 0, 0, isColumn ? 5 : 0);
    box->setSpacing(isColumn ? 0 : 8);
    box->addWidget(first);
    box->addWidget(second);
    return cell;
}

/// Adds `cells`, of which some may be null, under the rows so far.
void addTableRow(QGridLayout& grid, const QWidgetList& cells, bool hasRule) {
    const int row = grid.count() == 0 ? 0 : grid.rowCount();
    auto* ground = new QFrame;
    ground->setProperty("surface", hasRule ? "row" : "");
    ground->setMinimumHeight(ground->fontMetrics().height() + 17);
    grid.addWidget(ground, row, 0, 1, int(cells.size()));
    for (int column = 0; column < cells.size(); ++column) {
        if (cells[column] != nullptr) {
            grid.addWidget(cells[column], row, column, Qt::AlignLeft | Qt::AlignVCenter);
        }
    }
}

} // namespace

ReachTable::ReachTable() : OverviewCard("reachTable") {}

void ReachTable::setServers(const std::vector<audit::ServerSummary>& servers) {
    if (servers != m_servers || showsNote()) {
        m_servers = servers;
        fill();
    }
}

void ReachTable::resizeEvent(QResizeEvent* event) {
    OverviewCard::resizeEvent(event);
    if (!showsNote() && needsFolding() != m_isFolded) {
        fill();
    }
}

std::vector<audit::Aspect> ReachTable::aspectsInUse() const {
    std::vector<audit::Aspect> used;
    std::ranges::copy_if(audit::aspects, std::back_inserter(used), [this](audit::Aspect aspect) {
        return std::ranges::any_of(m_servers, [aspect](const audit::ServerSummary& server) {
            return server.reach[aspect].has_value();
        });
    });
    return used;
}

bool ReachTable::hasSandboxColumn() const {
    return std::ranges::any_of(m_servers,
                               [](const audit::ServerSummary& server) { return server.sandbox.has_value(); });
}

bool ReachTable::needsFolding() const {
    // In lines of text.
    constexpr int ofAnAspect = 7;
    constexpr int ofTheRest = 40;
    const qsizetype columns = std::ssize(aspectsInUse()) + (hasSandboxColumn() ? 1 : 0);
    return window()->width() < (ofTheRest + ofAnAspect * columns) * fontMetrics().height();
}

void ReachTable::fill() {
    m_isFolded = needsFolding();
    const std::vector<audit::Aspect> aspects = aspectsInUse();
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(0);
    grid->setHorizontalSpacing(m_isFolded ? 6 : 12);

    QWidgetList titles{makeColumnTitle(tr("Server"))};
    if (!m_isFolded) {
        titles << makeColumnTitle(tr("Used by"));
    }
    for (const audit::Aspect aspect : aspects) {
        titles << makeColumnTitle(audit::titleOf(aspect));
    }
    if (hasSandboxColumn()) {
        titles << makeColumnTitle(tr("Sandbox"));
    }
    const auto mcpServers = std::ranges::count(m_servers, false, &audit::ServerSummary::isBuiltIn);
    // What a client's own tools take is not known.
    const bool hasTokens = mcpServers > 0;
    if (hasTokens) {
        titles << asTokenEstimate(makeColumnTitle(tr("Tokens")));
    }
    addTableRow(*grid, titles, true);

    qint64 tokens = 0;
    const bool hasTotal = mcpServers > 1 && std::ranges::any_of(m_servers, &audit::ServerSummary::tokens);
    for (const audit::ServerSummary& server : m_servers) {
        QWidgetList cells{withLimitedWidth(makeName(server)), withLimitedWidth(makeClientsCell(server))};
        if (m_isFolded) {
            cells = {makeStack(QBoxLayout::TopToBottom, cells[0], cells[1])};
        }
        for (const audit::Aspect aspect : aspects) {
            cells << makeStateCell(audit::titleOf(aspect), server.reach[aspect]);
        }
        if (hasSandboxColumn()) {
            cells << makeSandbox(server);
        }
        if (hasTokens) {
            cells << makeTokens(server);
        }
        addTableRow(*grid, cells, hasTotal || &server != &m_servers.back());
        tokens += server.tokens;
    }
    if (hasTotal) {
        QWidgetList cells(titles.size(), nullptr);
        cells.first() = makeColumnTitle(tr("All servers"));
        cells.last() = asTokenEstimate(makeColumnTitle(audit::describeTokens(tokens)));
        addTableRow(*grid, cells, false);
    }
    setContent(new SidewaysScroll(content));
}

QWidget* ReachTable::makeName(const audit::ServerSummary& server) {
    if (!server.isKnown) {
        auto* label = new ElidedLabel(TextStyle::Strong, Qt::ElideMiddle);
        label->setText(visibleText(server.title()));
        label->setContentsMargins(linkMargins);
        return label;
    }
    auto* link = new ElidedLink(visibleText(server.title()), "openServer:" + server.name);
    link->setFont(semibold(font()));
    link->setToolTip(plainToolTip(tr("Open %1").arg(server.name)));
    connect(link, &QPushButton::clicked, this, [this, name = server.name] { emit serverRequested(name); });
    return link;
}

QWidget* ReachTable::makeSandbox(const audit::ServerSummary& server) {
    QLabel* state = makeStateCell(tr("Sandbox"), server.sandbox);
    if (server.sandbox != audit::SandboxState::Off || !server.isKnown) {
        return state;
    }
    QPushButton* turnOn = makeButton(tr("Turn on…"), "turnOnSandbox:" + server.name, ButtonStyle::Link);
    turnOn->setFont(smallFont());
    turnOn->setAccessibleName(tr("Turn on the sandbox of %1").arg(visibleText(server.name)));
    const audit::Fix fix{
        .kind = audit::FixKind::TurnOnSandbox, .server = server.name, .path = server.sandboxPolicy};
    connect(turnOn, &QPushButton::clicked, this, [this, fix] { emit fixRequested(fix); });
    return makeStack(QBoxLayout::LeftToRight, state, turnOn);
}

QWidget* ReachTable::makeTokens(const audit::ServerSummary& server) {
    QLabel* tokens = asTokenEstimate(
        plainLabel(server.toolCount ? audit::describeTokens(server.tokens) : "–", TextStyle::Caption));
    tokens->setContentsMargins(linkMargins);
    if (!server.unused) {
        return tokens;
    }
    QPushButton* hide = makeButton(tr("Hide unused"), "hideUnused:" + server.name, ButtonStyle::Link);
    hide->setFont(smallFont());
    hide->setAccessibleName(tr("Hide unused tools of %1").arg(visibleText(server.name)));
    hide->setToolTip(plainToolTip(tr("Hide the tools that no agent has called")));
    connect(hide, &QPushButton::clicked, this,
            [this, name = server.name] { emit hideUnusedRequested(name); });
    tokens->setMinimumWidth(tokens->fontMetrics().horizontalAdvance("0.0k") + 4);
    return makeStack(m_isFolded ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight, tokens, hide);
}

} // namespace toolsluice::gui
