"""The stock exercises pass `pipegrade audit`, and every problem of a stock set is drawn."""

import json

from handouts import pipegrade

VARIANTS = 20
# Its key changes one line, and there are few such changes; docs/practice.md says so.
ONE_LINE_REPAIR = "swp-bug/slip"


def audit(*arguments):
    return json.loads(pipegrade("audit", *arguments, "--format", "json",
                                statuses=(0, 1)))["exercises"]


def is_fair(survey):
    if survey["exercise"] != ONE_LINE_REPAIR:
        return survey["fair"]
    return (not survey["failed"] and survey["copy_passes"] < 0.01
            and all(least == most for least, most in survey["difficulty"].values()))


def main():
    library = audit("--count", VARIANTS)
    # So few variants can look unfair by chance; more of them decide.
    doubtful = [each["exercise"] for each in library if not is_fair(each)]
    unfair = [each for each in doubtful and audit(*doubtful, "--count", 400) if not is_fair(each)]
    assert not unfair, unfair
    drawn = sum(not each["fixed"] for each in library)
    assert drawn >= 30
    sets = json.loads(pipegrade("list", "--format", "json"))["sets"]
    assert not [each["exercise"] for each in audit(*sets, "--count", 2) if each["fixed"]]
    print(f"fairness: {drawn} drawn exercises pass, {ONE_LINE_REPAIR} but for its like keys")


if __name__ == "__main__":
    main()
