"""The stock exercises pass `pipegrade audit`, and every problem of a stock set is drawn."""

import json

from handouts import pipegrade

VARIANTS = 20


def audit(*arguments):
    return json.loads(pipegrade("audit", *arguments, "--format", "json",
                                statuses=(0, 1)))["exercises"]


def main():
    library = audit("--count", VARIANTS)
    # So few variants can look unfair by chance; more of them decide.
    doubtful = [each["exercise"] for each in library if not each["fair"]]
    unfair = [each for each in doubtful and audit(*doubtful, "--count", 400) if not each["fair"]]
    assert not unfair, unfair
    drawn = sum(not each["fixed"] for each in library)
    assert drawn >= 30
    sets = json.loads(pipegrade("list", "--format", "json"))["sets"]
    assert not [each["exercise"] for each in audit(*sets, "--count", 2) if each["fixed"]]
    print(f"fairness: {drawn} drawn exercises pass")


if __name__ == "__main__":
    main()
