"""Exits with 1 unless a conformance report fails exactly the tests that the manual explains."""

import json
import re
import sys
from pathlib import Path


def main(report: str) -> int:
    manual = (Path(__file__).resolve().parent.parent / "docs" / "conformance.md").read_text()
    table = manual.partition("| Failing test |")[2].partition("\n\n")[0]
    explained = {Path(name).name for name in re.findall(r"^\| `(.+?)`", table, re.MULTILINE)}
    results = json.loads(Path(report).read_text())["results"]
    failed = {Path(result["file"]).stem for result in results if result["status"] == "fail"}
    for name in sorted(failed ^ explained):
        print(f"{name}: {'a new failure' if name in failed else 'listed, but it does not fail'}")
    return int(failed != explained)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
