"""docs/findings.md has an entry for every code in the source, as `pipegrade explain` tells it."""

import re
from pathlib import Path

from handouts import pipegrade

ROOT = Path(__file__).resolve().parents[2]
DEFINITION = re.compile(r'\bCode \w+ = \{\s*(?:\.name = )?"([^"]+)"')


def main():
    page = (ROOT / "docs/findings.md").read_text(encoding="utf-8")
    defined = {name for part in ("base", "sim", "checker") for path in (ROOT / part).rglob("*.c")
               for name in DEFINITION.findall(path.read_text(encoding="utf-8"))}
    assert page == pipegrade("explain", "--format", "markdown", "--lang", "en"), \
        "docs/findings.md is out of date; run `make findings`"
    entries = set(re.findall(r"^## (.*)", page, re.MULTILINE))
    assert defined == entries, f"in no judge's list, or defined nowhere: {defined ^ entries}"
    print(f"findings: each of {len(entries)} codes has its entry")


if __name__ == "__main__":
    main()
