#include "tests/support/support.h"

TestSuite(sim, .timeout = 300);

Test(sim, a_bare_program_is_traced_on_either_machine) {
    scratch_write("p.s", "ld r1,0(r2)\nadd r1,r1,r1\n");
    const Run cpu = run("pipegrade sim p.s --format csv --machine '{forwarding: false}'");
    assert_status(cpu, 0);
    assert_has(cpu.out, "add r1,r1,r1;2;3-5;6;7\n\nTotal;Value\ncycles;7\n");
    scratch_write("g.s", "ld r1, b\nadd r1,r1,r1\n");
    const Run gpu = run("pipegrade sim g.s --warps 2 --misses '[b]' --format csv --show trace");
    assert_status(gpu, 0);
    assert_has(gpu.out, ";w2;2;3;4-23;24\n");
    assert_lacks(gpu.out, "Total");
}

Test(sim, a_loops_code_is_run_with_values) {
    scratch_write("p.yaml",
                  "format: 1\nkind: swp\nn: 3\nkernel: \"for i in range(N): v[i] = v[i] / a\"\n");
    scratch_write("a.py", "for i in range(N):\n    x = v[i]\n    x = x / a\n    v[i] = x\n");
    const Run done = run("pipegrade sim p.yaml a.py --show totals --format csv");
    assert_status(done, 0);
    assert_has(done.out, "instructions;15\n");
    assert_has(done.out, "v[];1.5 2.5 3.5\n");
    const Run outside = run("sed -i 's/x = v.i./x = v[i+1]/' a.py; pipegrade sim p.yaml a.py");
    assert_status(outside, 2);
    assert_has(outside.err, "a.py:2:5: error: this goes outside the arrays");
}

Test(sim, a_bad_program_or_option_is_status_2_with_its_place) {
    scratch_write("p.s", "nop\nld f1\n");
    const Run program = run("pipegrade sim p.s");
    assert_status(program, 2);
    assert_has(program.err, "p.s:2:1: error:");
    assert_has(run("echo nop > p.s; pipegrade sim p.s --machine '{forwardin: true}'").err,
               "--machine:1:2: error: unknown key `forwardin`");
}
