"""Puts pipegrade's MIPS64 code into a program for spim, which is a 32-bit machine with no numbers
as float operands and no predicate registers."""

import re

POINTERS = ["$s1", "$s3", "$s4", "$s5", "$s6"]


def translate(code, floats):
    """`floats` gains the even register that each float register gets."""
    def operand(text):
        if text[0] == "F":
            return floats.setdefault(text, f"$f{2 * len(floats) + 2}")
        if text[0] == "P":
            return f"$t{text[1:]}"
        return re.sub(r"R(\d)", r"$s\1", text).lstrip("#")

    out = []
    for line in code.splitlines():
        found = re.fullmatch(r"(\w+:)?\s+(\S+)\s*(\S*)", line)
        if not found:
            continue
        label, name, written = found[1] or "", found[2].lower(), found[3].split(",")
        args = [operand(text) for text in written]
        out.append(label)
        for index, text in enumerate(written):
            if text[0] == "#" and name != "daddui":
                out.append(f"li.d $f0,{float(args[index])}")
                args[index] = "$f0"
        if name.startswith("c."):
            test = name.replace("gt", "lt").replace("ge", "le")
            pair = args[1:] if test == name else args[:0:-1]
            out += [f"{test} {','.join(pair)}", f"li {args[0]},1", f"movf {args[0]},$zero,0"]
        elif written[0][0] == "P":
            out.append(f"move {args[0]},{args[1]}")
        elif name == "sel":
            out += [f"movn.d {args[0]},{args[2]},{args[1]}",
                    f"movz.d {args[0]},{args[3]},{args[1]}"]
        else:
            out.append(f"{name.replace('daddui', 'addiu')} {','.join(args)}")
    return out


def program(code, arrays, scalars, n, shown):
    """`arrays` holds lists of numbers or sizes, and `scalars` maps registers to numbers. It prints
    the first `shown` elements of each array, then each scalar."""
    floats = {}
    body = translate(code, floats)
    lines = [".data", ".align 3"]
    for index, values in enumerate(arrays):
        lines.append(f"a{index}: .space {8 * values}" if isinstance(values, int) else
                     f"a{index}: .double {','.join(str(float(value)) for value in values)}")
    lines += [".text", "main:"] + [f"la {POINTERS[i]},a{i}" for i in range(len(arrays))]
    lines += [f"li $s2,{8 * n}", "addu $s2,$s2,$s1"]
    lines += [f"li.d {floats[name]},{float(value)}" for name, value in scalars.items()] + body
    lines += [f"s.d {floats[name]},{-8 - 8 * i}($sp)" for i, name in enumerate(scalars)]
    places = [f"a{index}+{8 * element}" for index, values in enumerate(arrays)
              for element in range(min(shown, len(values)) if shown else 0)]
    for place in places + [f"{-8 - 8 * i}($sp)" for i in range(len(scalars))]:
        lines += [f"l.d $f12,{place}", "li $v0,3", "syscall", "li $a0,10", "li $v0,11", "syscall"]
    return "\n".join(lines + ["li $v0,10", "syscall", ""])
