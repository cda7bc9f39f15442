"""Reads the quiz with an XML parser, and compares each gap with that question's own statement."""

import html
import re
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from handouts import pipegrade

GAP = re.compile(r"<code>([^<]*)</code> = \{1:NUMERICAL:([^}]*)\}")
SET = """format: 1
name: a/b <&>
seed: for a check
problems:
  - {id: trace, exercise: pipeline-trace/loop}
  - {id: drawn, exercise: memory-access/banks}
  - {id: fixed, problem: fixed.yaml}
"""
FIXED = """format: 1
kind: occupancy
statement: "Not a gap: {1:NUMERICAL:=7} ]]> <b>"
ask: all
machine: sm_75
threads_per_block: 96
registers_per_thread: 80
shared_per_block: 0
"""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "set.yaml").write_text(SET)
        (folder / "fixed.yaml").write_text(FIXED)
        quiz = ElementTree.fromstring(pipegrade("quiz", folder / "set.yaml", "--count", 3))
        assert [each.get("type") for each in quiz] == \
            ["category", "cloze", "cloze", "cloze", "category", "cloze"]
        assert quiz[0].findtext("category/text") == "$course$/top/a//b <&>/drawn"
        texts = [each.findtext("questiontext/text") for each in quiz if each.get("type") == "cloze"]
        assert len(set(texts)) == 4
        for text in texts:
            assert text.count("{") == len(GAP.findall(text)) > 0 and "<b>" not in text
        assert "Not a gap: {1:NUMERICAL:=7} ]]> <b>" in html.unescape(texts[-1])

        # By hand: 16384 / 2560 = 6 warps in each of 4 parts, so 8 blocks of 3 warps, of 32.
        gaps = dict(GAP.findall(texts[-1]))
        assert (gaps["blocks_per_sm"], gaps["warps_per_sm"], gaps["occupancy"]) == \
            ("=8:0", "=24:0", "=0.75:0~=75:0"), gaps
    print("Moodle XML: well formed, with the right gaps and no others")


if __name__ == "__main__":
    main()
