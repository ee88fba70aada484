"""Run piglit's compile tests and .shader_test files. Without a path, run the installed piglit's
tests of the GLSL versions and extensions that slangc supports."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import partial
from typing import Final

from slangpy.base.files import replace_file
from slangpy.base.text import printable
from slangpy.cli.arguments import INTERNAL_ERROR, UsageError, add_jobs_option, add_optimize_option
from slangpy.cli.bugs import describe_bug
from slangpy.cli.startup import quick_imports
from slangpy.cli.workers import WorkerError, default_jobs, ordered_map, write
from slangpy.conformance.verdicts import FAIL, SKIP, Verdict

USAGE: Final = "slangc conformance [options] [PATH...]"

_TESTS_FOR_A_WORKER: Final = 8
_BUG: Final = "slangc: internal error"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a test file, or a folder of them")
    add("--format", choices=("text", "json", "junit"), default="text", help="the report's form")
    add("-o", dest="output", metavar="FILE", help="write the report here, and print the table")
    add("-v", dest="verbose", action="store_true", help="give the reason for each skip too")
    add("--round-trip", action="store_true", help="run the shaders that --emit glsl writes")
    add_optimize_option(parser)
    add_jobs_option(parser)


def run(arguments: Namespace) -> int:
    with quick_imports():
        from slangpy.conformance import reports

    files = _find_files(arguments.paths)
    jobs = arguments.jobs or max(1, min(default_jobs(), len(files) // _TESTS_FOR_A_WORKER))
    narrates = arguments.format == "text" or arguments.output is not None
    explained = (FAIL, SKIP) if arguments.verbose or files == arguments.paths else (FAIL,)
    verdicts: list[Verdict] = []
    lines: list[str] = []
    try:
        work = partial(_run_guarded, arguments.optimize, arguments.round_trip)
        with closing(ordered_map(work, files, jobs, "test")) as outcomes:
            for verdict in map(Verdict._make, outcomes):
                verdicts.append(verdict)
                if verdict.status in explained:
                    lines.append(
                        f"{verdict.status}: {printable(verdict.file)}\n  {verdict.reason}\n"
                    )
                    if narrates:
                        write(lines[-1])
    except WorkerError as failure:
        print(f"slangc: error: {printable(str(failure))}", file=sys.stderr)
        return INTERNAL_ERROR

    if narrates:
        sys.stdout.write(reports.as_table(verdicts))
    if arguments.format == "text":
        report = "".join(lines) + reports.as_table(verdicts)
    else:
        report = (reports.as_json if arguments.format == "json" else reports.as_junit)(verdicts)
    if arguments.output is not None:
        replace_file(arguments.output, report.encode())
    elif not narrates:
        sys.stdout.write(report)
    if any(verdict.reason.startswith(_BUG) for verdict in verdicts):
        return INTERNAL_ERROR
    return int(any(verdict.status == FAIL for verdict in verdicts))


def _find_files(paths: list[str]) -> list[str]:
    from slangpy.conformance.suite import find_tests, installed_folders

    places = paths or installed_folders()
    if not places:
        raise UsageError("piglit is not installed; name its test files, or set PIGLIT_SOURCE_DIR")
    files = [file for place in places for file in find_tests(place)]
    if not files:
        raise UsageError(f"no piglit tests in {', '.join(places)}")
    return files


def _run_guarded(optimize: int, round_trip: bool, path: str) -> tuple[str, ...]:
    """A bug that one test meets fails that test, and the others still run."""
    from slangpy.conformance.suite import run_test

    try:
        return tuple(run_test(path, optimize, round_trip))
    except Exception as failure:
        return path, FAIL, " ".join(describe_bug(failure).split("\n")[:2])
