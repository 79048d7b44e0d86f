#include "core/json/json.h"
#include "gui/widgets/arguments_form.h"
#include "tests/gui/support/driving.h"
#include "tests/support/registry.h"

#include <QSignalSpy>

namespace toolsluice::test {

class ArgumentsFormTest : public QObject {
    Q_OBJECT

    /// JSON is written here with single quotes.
    static Json quoted(QByteArray text) { return json(text.replace('\'', '"')); }

    static void showForm(gui::ArgumentsForm& form) {
        form.setSchema(quoted("{'required':['path'],'properties':{"
                              "'path':{'type':'string','description':'The <b>file</b> to change.'},"
                              "'count':{'type':'integer','maximum':10,'default':1},"
                              "'mode':{'enum':['fast',2]},'force':{'type':'boolean'},"
                              "'tags':{'type':'array','items':{'type':'string'}},"
                              "'options':{'properties':{'depth':{'type':'number'}}},"
                              "'edits':{'type':'array','items':{'properties':{'old':{}}}},'any':{}}}"));
        showWindow(form, {480, 700});
    }

private slots:
    void yieldsOnlyWhatWasFilledIn() {
        gui::ArgumentsForm form;
        showForm(form);
        QCOMPARE(compactJson(**form.arguments()), "{}");
        QCOMPARE(form.missingArguments(), QStringList{"path"});
        const QSignalSpy changes(&form, &gui::ArgumentsForm::changed);
        typeInto(&form, "argument:path", "12");
        typeInto(&form, "argument:count", " 9007199254740993 ");
        choose(&form, "argument:mode", "2");
        choose(&form, "argument:force", "false");
        typeInto(&form, "argument:tags", "a\n\nb c\n");
        typeInto(&form, "argument:options.depth", "0.5");
        typeInto(&form, "argument:any", "[1]");
        QVERIFY(!changes.isEmpty() && form.missingArguments().isEmpty());
        QCOMPARE(**form.arguments(), quoted("{'path':'12','count':9007199254740993,'mode':2,'force':false,"
                                            "'tags':['a','b c'],'options':{'depth':0.5},'any':[1]}"));
        VERIFY_CONTAINS(shownText(&form), "at most 10");
        screenshot(&form, "arguments-form");
    }

    void saysWhatIsWrongBesideTheField_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("error");
        QTest::newRow("fraction") << "count"
                                  << "1.5"
                                  << "whole number";
        QTest::newRow("comma") << "options.depth"
                               << "1,5"
                               << "Enter a number";
        QTest::newRow("infinite") << "options.depth"
                                  << "inf"
                                  << "Enter a number";
        QTest::newRow("not a list") << "edits"
                                    << "{}"
                                    << "JSON list";
    }

    void saysWhatIsWrongBesideTheField() {
        QFETCH(QString, name);
        QFETCH(QString, typed);
        QFETCH(QString, error);
        gui::ArgumentsForm form;
        showForm(form);
        typeInto(&form, "argument:" + name, typed);
        VERIFY_CONTAINS(find(&form, "argumentError:" + name)->property("text").toString(), error);
        QVERIFY(!form.arguments());
        VERIFY_CONTAINS(form.arguments().error().message, name);
    }

    void aNewSchemaLeavesNothingBehind() {
        gui::ArgumentsForm form;
        showForm(form);
        typeInto(&form, "argument:path", "a");
        form.setSchema(Json());
        click(&form, "otherArguments");
        typeInto(&form, "argument:", "{\"b\": 1}");
        QCOMPARE(**form.arguments(), quoted("{'b':1}"));
    }
};

REGISTER_TEST(ArgumentsFormTest)

} // namespace toolsluice::test

#include "arguments_form_test.moc"
