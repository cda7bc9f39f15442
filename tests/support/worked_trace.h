// A small problem with its table worked out by hand, for tests of how answers are found and read.
#pragma once

static const char WORKED_PROBLEM[] =
    "format: 1\nkind: pipeline-trace\nid: cpu\npoints: 10\nanswer_file: cpu.csv\n"
    "template: \"Inst;F;D;E;W\\n\"\ninstructions: 7\nprogram: |\n"
    "  top: ld f1,0(r1)\n  mul f2,f1,f1\n  add f3,f2,f1\n  sd f3,0(r1)\n  addi r1,r1,4\n"
    "  bne r1,r2,top\n";

static const char WORKED_TABLE[] = "Inst;F;D;E;W\n"
                                   "ld f1,0(r1);1;2;3-4;5\n"
                                   "mul f2,f1,f1;2;3-4;5-9;10\n"
                                   "add f3,f2,f1;3-4;5-9;10-12;13\n"
                                   "sd f3,0(r1);5-9;10-12;13-14;\n"
                                   "addi r1,r1,4;10-12;13;14;15\n"
                                   "bne r1,r2,top;13;14;;\n"
                                   "ld f1,0(r1);15;16;17-18;19\n";
