// The commands that show things to people: practice, list, explain, draw, print and quiz.
#include "tests/support/support.h"

TestSuite(teaching, .timeout = 300);

Test(teaching, practice_gives_a_problem_and_only_later_its_solution) {
    const Run first = run("pipegrade practice pipeline-trace/loop");
    assert_status(first, 0);
    assert_has(first.out, "pipegrade practice --solution practice-1");
    assert_lacks(first.out, " waits ");
    assert_status(run("pipegrade check practice-1"), 1);
    assert_status(run("pipegrade solve practice-1/problems/practice.yaml > "
                      "practice-1/answers/practice.csv && pipegrade-check practice-1"),
                  0);
    assert_has(run("pipegrade practice --solution practice-1").out, " waits ");
    assert_has(scratch_read("practice-1/solution.html"), "<svg");
}

Test(teaching, practice_is_fresh_unless_seeded_and_writes_over_nothing) {
    const char *same = "for out in %s; do pipegrade practice pipeline-trace/loop %s --out $out; "
                       "done >/dev/null && cmp %s";
    assert_status(run(same, "a b", "", "[ab]/problems/practice.yaml"), 1);
    assert_status(run(same, "c d", "--seed 7", "[cd]/problems/practice.yaml"), 0);
    scratch_write("a/answers/practice.csv", "my work");
    assert_status(run("pipegrade practice pipeline-trace/loop --out a"), 2);
    assert_text(scratch_read("a/answers/practice.csv"), "my work");
}

Test(teaching, list_filters_and_names_what_was_meant) {
    const Run done = run("pipegrade list --topic cpu --difficulty 1");
    assert_has(done.out, "pipeline-trace/loop");
    assert_lacks(done.out, "write-port");
    assert_lacks(done.out, "occupancy");
    assert_has(run("pipegrade list --topic gup").err, "gpu");
    assert_has(run("pipegrade list pipeline-trace/lop").err, "`pipeline-trace/loop`");
}

Test(teaching, explain_takes_a_code_as_a_finding_shows_it) {
    assert_has(run("pipegrade explain '[not-ready]'").out, "An example");
    const Run typo = run("pipegrade explain not-redy");
    assert_status(typo, 2);
    assert_has(typo.err, "`not-ready`");
}

Test(teaching, draw_shows_a_solution_or_an_answer) {
    scratch_write("p.yaml", "format: 1\nkind: pipeline-trace\nprogram: |\n  ld f3,0(r1)\n"
                            "  add f3,f3,f3\n");
    scratch_write("a.csv", "Inst;F;D;E;W\nld f3,0(r1);1;2;3-4;5\nadd f3,f3,f3;2;3;4-6;7\n");
    assert_has(run("pipegrade draw p.yaml").out, "it reads f3");
    assert_has(run("pipegrade draw p.yaml --format text").out, "add f3,f3,f3   F D D E E E W\n");
    assert_has(run("pipegrade draw p.yaml a.csv").out, "<rect class=\"wrong\"");
    assert_status(run("pipegrade draw p.yaml --out pictures && test -s pictures/stages.svg"), 0);
    assert_has(run("pipegrade draw p.yaml --figure nope").err, "stages");
    assert_status(run("pipegrade draw p.yaml --format dot"), 2);
}

Test(teaching, the_checker_holds_no_graphviz) {
    assert_status(run("grep -q gvLayout \"$(command -v pipegrade)\""), 0);
    assert_status(run("grep -q gvLayout \"$(command -v pipegrade-check)\""), 1);
}

static void write_set(const char *exercise) {
    scratch_write("set.yaml", text_of("format: 1\nname: hw\nseed: hush\nchecker: none\n"
                                      "handouts: [html, latex, notebook]\n"
                                      "problems: [{id: p, exercise: %s}]\n",
                                      exercise));
}

Test(teaching, no_handout_holds_the_key_or_the_seed) {
    write_set("pipeline-trace/loop");
    assert_status(run("pipegrade generate set.yaml --count 2 --out class && "
                      "pipegrade print class > class/students/exam.html"),
                  0);
    assert_text(run("grep -rlE 'hush| waits [0-9]' class/students").out, "");
    assert_has(run("pipegrade print class --keys").out, " waits ");
    assert_has(scratch_read("class/students/exam.html"), "For s2.");
    scratch_write("late.csv", "student,name\ns1,A\ns9,B\n");
    const Run late = run("pipegrade print class --roster late.csv");
    assert_status(late, 2);
    assert_text(late.out, "");
    assert_has(late.err, "s9");
}

Test(teaching, a_quiz_takes_a_share_that_never_ends_in_percent_too) {
    scratch_write("third.yaml", "format: 1\nkind: occupancy\nask: all\nmachine: sm_20\n"
                                "threads_per_block: 64\nregisters_per_thread: 8\n");
    write_set("third.yaml");
    assert_has(run("pipegrade quiz set.yaml").out,
               "=0.333333333333333:0.0099~=33.3333333333333:0.99");
}

Test(teaching, a_quiz_refuses_a_problem_with_many_right_answers) {
    write_set("pipeline-trace/loop");
    const Run done = run("pipegrade quiz set.yaml --count 2");
    assert_status(done, 2);
    assert_text(done.out, "");
    assert_has(done.err, "`p` is left out");
}
