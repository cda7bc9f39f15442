// Right answers of every shape must be proved, and wrong ones caught, however they hide.
#include "tests/support/support.h"

TestSuite(proof, .timeout = 300);

static const Problem *loop_problem(const char *kernel, const char *keys) {
    return problem_from(text_of("format: 1\nkind: swp\nkernel: \"%s\"\n%s", kernel, keys));
}

// "all-n 2", "tested 1" or "wrong": the verdict and the stages.
static const char *verdict(const char *kernel, const char *answer) {
    const ProblemReport report = judged(loop_problem(kernel, ""), answer);
    cr_assert(report.status != STATUS_UNREADABLE, "%s", shown(&report.findings));
    if (!metric_of(&report.metrics, "equivalent")) {
        assert_has(shown(&report.findings), "N = ");
        return "wrong";
    }
    return text_of("%s %g", metrics_find(&report.metrics, "verified")->text,
                   metric_of(&report.metrics, "stages"));
}

#define TRIPLE "for i in range(N): v[i] = 3 * v[i]"
#define START "a = v[0]\nb = 3 * a\n"
#define LOOP "for i in range(N-1):\n a = v[i+1]\n v[i] = b\n b = 3 * a\n"
#define END "v[N-1] = b\n"

Test(proof, python_in_its_many_forms) {
    assert_text(verdict(TRIPLE, START LOOP END), "all-n 2");
    assert_text(verdict(TRIPLE, START LOOP "v[-1] = b"), "all-n 2");
    assert_text(
        verdict(
            TRIPLE,
            "k = 3\n" START
            "i = 0\nwhile i < len(v) - 1:\n a = v[i+1]\n v[i] = b\n b = k * a\n i += 1\nv[i] = b"),
        "all-n 2");
    assert_text(
        verdict(
            TRIPLE, START
            "i = 1\nwhile True:\n v[i-1] = b\n if i == N: break\n a = v[i]\n b = 3 * a\n i += 1"),
        "all-n 2");
    assert_text(
        verdict(TRIPLE,
                "for i in range(N+1):\n if i > 0: v[i-1] = b\n if i < N:\n  a = v[i]\n  b = a * 3"),
        "all-n 2");
    assert_text(verdict(TRIPLE, "a = v[N-1]\nfor i in range(N-1, 0, -1):\n b = 3 * a\n a = "
                                "v[i-1]\n v[i] = b\nb = 3 * a\nv[0] = b"),
                "all-n 2");
}

Test(proof, an_epilogue_may_do_its_work_afresh) {
    assert_text(verdict(TRIPLE, START LOOP "a = v[N-1]\nb = a + a\nb = b + a\n" END), "all-n 2");
}

Test(proof, unrolling_with_a_remainder_and_a_guard_for_small_n) {
    const char *unrolled =
        START "m = (N - 1) // 3 * 3\nfor i in range(0, m, 3):\n"
              " a = v[i+1]\n v[i] = b\n b = 3 * a\n a = v[i+2]\n v[i+1] = b\n b = 3 * a\n a = "
              "v[i+3]\n v[i+2] = b\n b = 3 * a\n"
              "for i in range(m, N-1):\n a = v[i+1]\n v[i] = b\n b = 3 * a\n" END;
    assert_text(verdict(TRIPLE, unrolled), "all-n 2");
    assert_text(verdict(TRIPLE, replaced(unrolled, "range(m, N-1)", "range(m, min(m + 1, N-1))")),
                "wrong");
    const char *guarded =
        "if N < 20:\n for i in range(N):\n  a = v[i]\n  a = a * 3\n  v[i] = a\nelse:\n a = v[0]\n "
        "b = 3 * a\n"
        " for i in range(N-1):\n  a = v[i+1]\n  v[i] = b\n  b = 3 * a\n v[N-1] = b\n";
    assert_text(verdict(TRIPLE, guarded), "all-n 2");
    assert_text(verdict(TRIPLE, replaced(guarded, "a = a * 3", "a = a * 3 if N != 17 else a")),
                "wrong");
}

Test(proof, assembly_with_a_second_pointer_a_counter_or_a_downward_walk) {
    assert_text(verdict(TRIPLE, "ld f1,0(r1)\nli f9,3\naddi r5,r1,4\nl: mul f2,f1,f9\nld "
                                "f1,0(r5)\nsd f2,0(r1)\naddi r1,r1,4\naddi r5,r5,4\n"
                                "blt r5,r2,l\nmul f2,f1,f9\nsd f2,0(r1)"),
                "all-n 2");
    assert_text(verdict(TRIPLE, "sub r4,r2,r1\nsrl r4,r4,2\nsubi r4,r4,1\nld f1,0(r1)\nl: mul "
                                "f2,f1,3\nld f1,4(r1)\nsd f2,0(r1)\naddi r1,r1,4\n"
                                "subi r4,r4,1\nbnez r4,l\nmul f2,f1,3\nsd f2,0(r1)"),
                "all-n 2");
    assert_text(verdict(TRIPLE, "subi r2,r2,4\nld f1,0(r2)\nl: mul f2,f1,3\nld f1,-4(r2)\nsd "
                                "f2,0(r2)\nsubi r2,r2,4\nbne r2,r1,l\n"
                                "mul f2,f1,3\nsd f2,0(r1)"),
                "all-n 2");
    assert_text(verdict(TRIPLE, "ld f1,0(r1)\nsubi r2,r2,4\nl: beq r1,r2,out\nmul f2,f1,3\nld "
                                "f1,4(r1)\nsd f2,0(r1)\naddi r1,r1,4\nj l\n"
                                "out: mul f2,f1,3\nsd f2,0(r1)"),
                "all-n 2");
}

Test(proof, going_down_is_wrong_where_the_order_matters) {
    const char *downwards =
        "for i in range(N-1, 0, -1):\n a = v[i-1]\n b = v[i]\n b = a + b\n v[i] = b";
    assert_text(verdict("for i in range(1, N): v[i] = v[i-1] + v[i]", downwards), "wrong");
    assert_text(verdict("for i in range(N): s += v[i]",
                        "for i in range(N-1, -1, -1):\n a = v[i]\n s = s + a"),
                "all-n 1");
}

Test(proof, a_fault_at_one_large_n_or_one_late_pass_is_found) {
    assert_text(verdict(TRIPLE, START LOOP "if N != 777: v[N-1] = b"), "wrong");
    assert_text(
        verdict(TRIPLE,
                START "for i in range(min(N-1, 5000)):\n a = v[i+1]\n v[i] = b\n b = 3 * a\n" END),
        "wrong");
    assert_text(verdict(TRIPLE, START LOOP " if i == 150: b = a\n" END), "wrong");
    assert_text(verdict(TRIPLE, START LOOP "if N % 37 != 36: v[N-1] = b"), "wrong");
}

Test(proof, what_cannot_be_proved_is_tested_and_loses_nothing) {
    const char *alternating = START "for i in range(N-1):\n a = v[i+1]\n v[i] = b\n if i % 2: b = "
                                    "3 * a\n else: b = a * 3\n" END;
    assert_text(verdict(TRIPLE, alternating), "tested 2");
    cr_assert(judged(loop_problem(TRIPLE, ""), alternating).status == STATUS_CORRECT);
    assert_text(verdict(TRIPLE, START LOOP "if N < 100000000: v[N-1] = b"), "tested 2");
}

Test(proof, recurrences_and_sums_may_live_in_registers) {
    assert_text(verdict("for i in range(2, N): v[i] = v[i-2] * w[i]",
                        "a = v[0]\nb = v[1]\nx = w[2]\nfor i in range(2, N-1):\n c = a * x\n x = "
                        "w[i+1]\n a = b\n b = c\n v[i] = c\nc = a * x\nv[N-1] = c"),
                "all-n 2");
    assert_text(
        verdict(
            "for i in range(0, N, 2): s += v[i] + v[i+1]",
            "t = 0\nfor i in range(0, N, 2):\n a = v[i]\n b = v[i+1]\n s += a\n t += b\ns += t"),
        "all-n 1");
}

Test(proof, a_stencil_that_only_keeps_its_elements_is_not_pipelined) {
    assert_text(verdict("for i in range(1, N-1): w[i] = v[i-1] + v[i+1]",
                        "a = v[0]\nb = v[1]\nfor i in range(1, N-1):\n c = v[i+1]\n d = a + c\n "
                        "w[i] = d\n a = b\n b = c"),
                "all-n 1");
    assert_text(
        verdict("for i in range(N): v[i] = (a + 1) * v[i]",
                "k = a + 1\nfor i in range(N):\n x = v[i]\n x = k * x\n v[i] = x\n k = a + 1"),
        "all-n 1");
}

#define CLAMP "for i in range(N): v[i] = 2 * w[i] if v[i] * w[i] > 391 else v[i]"
#define TEST "for i in range(N):\n a = v[i]\n b = w[i]\n c = a * b\n p = c > 391\n"

Test(proof, a_condition_may_be_a_select_a_guard_or_its_opposite) {
    assert_text(verdict(CLAMP, TEST " d = 2 * b\n e = d if p else a\n v[i] = e"), "all-n 1");
    assert_text(verdict(CLAMP, TEST " if p:\n  d = b + b\n  v[i] = d"), "all-n 1");
    assert_text(verdict(CLAMP, TEST " p = c <= 391\n if p: d = a\n if not p: d = 2 * b\n v[i] = d"),
                "all-n 1");
    assert_text(verdict(CLAMP, TEST " h = a / 2\n d = b if p else h\n d = 2 * d\n v[i] = d"),
                "all-n 1");
    assert_text(
        verdict(
            "for i in range(N): v[i] = v[i] ** 2 if v[i] > 0 else 1",
            "for i in range(N):\n a = v[i]\n p = a > 0\n a = a if p else 1\n a = a * a\n v[i] = a"),
        "all-n 1");
    assert_text(verdict("for i in range(N): m = max(m, v[i])",
                        "for i in range(N):\n a = v[i]\n p = a >= m\n if p: m = a"),
                "all-n 1");
}

Test(proof, a_tie_or_a_forgotten_guard_is_found) {
    assert_text(verdict(CLAMP, TEST " p = c >= 391\n d = 2 * b\n e = d if p else a\n v[i] = e"),
                "wrong");
    assert_text(
        verdict("for i in range(N): v[i] = 1 if v[i] > 0 else 2",
                "for i in range(N):\n a = v[i]\n p = a >= 1\n a = 1 if p else 2\n v[i] = a"),
        "wrong");
    assert_text(verdict("for i in range(N): v[i] = 1 / v[i] if v[i] != 0 else 0",
                        "for i in range(N):\n a = v[i]\n a = 1 / a\n v[i] = a"),
                "wrong");
}

Test(proof, a_division_that_the_kernel_lacks_may_have_no_value) {
    assert_text(verdict(TRIPLE, "for i in range(N):\n a = v[i]\n a = 1 / a\n a = 3 / a\n v[i] = a"),
                "wrong");
    assert_text(
        verdict("for i in range(N): v[i] = v[i] / w[i] / 2",
                "for i in range(N):\n a = v[i]\n b = w[i]\n b = b + b\n a = a / b\n v[i] = a"),
        "all-n 1");
}

Test(proof, carrying_nothing_along_makes_no_stages) {
    assert_text(
        verdict(
            TRIPLE,
            "z = 0\nfor i in range(N):\n a = v[i]\n b = 3 * a\n b = b + z\n v[i] = b\n z = a * 0"),
        "all-n 1");
    assert_text(verdict(TRIPLE, "z = 0\nfor i in range(N):\n a = v[i]\n b = 3 * a\n b = b + z\n b "
                                "= b - z\n v[i] = b\n z = a * 5"),
                "all-n 1");
}

Test(proof, work_outside_the_loop_is_not_free) {
    const Problem *problem = loop_problem("for i in range(N): v[i] = (v[i] + v[i]) ** 2",
                                          "target: {cycles_per_iteration: 7}");
    const ProblemReport report =
        judged(problem, "for i in range(N-1):\n a = v[i]\n a = a + a\n a = a * a\n v[i] = a\na = "
                        "v[N-1]\na = a + a\na = a * a\nv[N-1] = a\n"
                        "a = v[0]\nfor i in range(N-1):\n v[i] = a\n a = v[i+1]\n a = a + 0\n");
    cr_assert(metric_of(&report.metrics, "equivalent") && metric_of(&report.metrics, "speed") == 0);
}
