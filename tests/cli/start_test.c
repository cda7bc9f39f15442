#include "tests/support/support.h"

TestSuite(start, .timeout = 300);

static const char SET[] = "format: 1\nname: hw1\npublic: true\nproblems:\n"
                          "  - {id: cpu, exercise: pipeline-trace/loop}\n"
                          "  - {id: alu, exercise: pipeline-trace/straight}\n";

static void must_run(const char *command) {
    const Run done = run("%s", command);
    assert_status(done, 0);
}

Test(start, a_student_derives_what_the_instructor_generates_and_no_key) {
    scratch_write("set.yaml", SET);
    scratch_write("roster.csv", "student\nAna\n");
    must_run("pipegrade generate set.yaml --roster roster.csv --out class && "
             "pipegrade start set.yaml Ana --out own && diff -r own class/students/Ana");
    must_run("pipegrade start set.yaml @aNA --out typed && diff -r typed/problems own/problems");
}

Test(start, a_secret_set_is_refused) {
    scratch_write("set.yaml", replaced(SET, "public: true", "seed: x"));
    const Run done = run("pipegrade start set.yaml ana");
    assert_status(done, 2);
    assert_has(done.err, "not marked `public: true`");
    assert_text(run("ls").out, "set.yaml\n");
}

Test(start, the_template_and_the_students_work_are_kept) {
    scratch_write("set.yaml", SET);
    scratch_write("README.md", "The template's own.\n");
    must_run("pipegrade start set.yaml mistyped && grep -q mistyped HANDOUT.md");
    scratch_write("answers/cpu.csv", "my work\n");
    must_run("pipegrade start set.yaml mistyped");
    const Run refused = run("pipegrade start set.yaml ana");
    assert_status(refused, 2);
    assert_has(refused.err, "holds another problem");
    must_run("pipegrade start set.yaml ana --force && pipegrade start set.yaml ana --out fresh && "
             "diff -r problems fresh/problems && cmp answers/alu.csv fresh/answers/alu.csv && "
             "cmp HANDOUT.md fresh/README.md");
    assert_text(scratch_read("answers/cpu.csv"), "my work\n");
    assert_text(scratch_read("README.md"), "The template's own.\n");
}

Test(start, workflows_stay_at_the_root_of_a_repository_with_a_subfolder) {
    scratch_write("set.yaml", text_of("%ssubfolder: hw/1\n", SET));
    must_run("pipegrade start set.yaml ana && test -f .github/workflows/pipegrade-hw-1.yml && "
             "test -f .gitlab/pipegrade-hw-1.yml && test -f hw/1/problems/cpu.yaml");
}
