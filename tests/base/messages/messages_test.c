#include "base/json/json.h"
#include "base/limits.h"
#include "tests/support/support.h"

TestSuite(messages, .timeout = 300);

Test(messages, a_finding_shows_its_line_with_a_caret) {
    Findings *findings = test_findings();
    const Source *source = source_new(test_arena(), "a.py", "x\nç =\tf12\n");
    findings_error(findings, &CODE_SYNTAX, (Place){source, 7, 3}, "bad");
    findings_hint(findings, "Mend it.");
    assert_text(shown(findings),
                "a.py:2:5: error: bad [syntax]\n    2 | ç = f12\n      |     ^~~\n  Mend it.\n");
}

Test(messages, a_long_line_is_shown_around_the_caret) {
    Findings *findings = test_findings();
    const Source *source = source_new(test_arena(), "a", text_of("%*s%*s", 5000, "@", 5000, "z"));
    findings_error(findings, &CODE_SYNTAX, (Place){source, 4999, 5001}, "bad");
    const StringList lines = text_split(test_arena(), shown(findings), '\n');
    cr_assert(strlen(lines.items[1]) < 200 && strlen(lines.items[2]) < 200);
    cr_assert(strcspn(lines.items[1], "@") == strcspn(lines.items[2], "^"));
}

Test(messages, findings_past_the_limit_are_counted) {
    Findings *findings = test_findings();
    for (int i = 0; i < 3 * LIMIT_FINDINGS; i++)
        findings_error(findings, &CODE_SYNTAX, NOWHERE, "bad");
    cr_assert(findings->errors == 3 * LIMIT_FINDINGS && findings->list.count == LIMIT_FINDINGS);
    assert_has(shown(findings), "400 more findings are not shown");
}

Test(messages, the_catalogue_translates_or_falls_back) {
    Language language = LANGUAGE_ENGLISH;
    cr_assert(!language_parse("", &language) && !language_parse("ptx", &language));
    cr_assert(language_parse("pt_BR.UTF-8", &language));
    language_use(language);
    assert_text(tr("error"), "erro");
    assert_text(tr(""), "");
    assert_text(tr_plural("one of no catalogue", "many", 2), "many");
}

Test(messages, json_is_valid_whatever_the_text) {
    json_t *list = json_array();
    json_push(list, json_text(test_arena(), "\xE3\"\n"));
    json_push(list, json_amount(7));
    json_push(list, json_amount(0.1 + 0.2));
    Buffer out = {.arena = test_arena()};
    json_write(&out, list, false);
    assert_text(buffer_text(&out), "[\"\xEF\xBF\xBD\\\"\\n\", 7, 0.3]\n");
}
