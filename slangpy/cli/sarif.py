"""Diagnostics as a SARIF 2.1.0 log, which code-scanning services and editors read."""

import json
import os
from pathlib import Path
from urllib.parse import quote

import slangpy
from slangpy.base.diagnostics import Diagnostic, Excerpt
from slangpy.cli.explain import explanation_of, summary_of
from slangpy.cli.inputs import short_path


def encode_sarif(diagnostics: list[Diagnostic], failures: list[str]) -> str:
    """`failures` kept the tool from judging some file."""
    codes = sorted({diagnostic.code for diagnostic in diagnostics})
    driver = {"name": "slangc", "version": slangpy.__version__, "rules": list(map(_rule, codes))}
    invocation = {
        "executionSuccessful": not failures,
        "toolExecutionNotifications": [
            {"level": "error", "message": {"text": failure}} for failure in failures
        ],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, codes.index(each.code)) for each in diagnostics],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(code: str) -> dict[str, object]:
    return {
        "id": code,
        "shortDescription": {"text": summary_of(code)},
        "help": {"text": explanation_of(code)},
    }


def _result(diagnostic: Diagnostic, rule: int) -> dict[str, object]:
    lines = [diagnostic.message]
    related: list[dict[str, object]] = []
    for note in diagnostic.notes:
        if note.excerpt is None:
            lines.append(f"{note.kind}: {note.message}")
        else:
            place = _location(note.excerpt)
            related.append({"id": len(related), "message": _message(note.message), **place})
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": rule,
        "level": diagnostic.severity,
        "message": _message("\n".join(lines)),
        "locations": [_location(diagnostic.excerpt or _point(diagnostic))],
        "relatedLocations": related,
    }


def _point(diagnostic: Diagnostic) -> Excerpt:
    columns = (diagnostic.column, diagnostic.column)
    return Excerpt(diagnostic.file, diagnostic.line, "", (columns,))


def _message(text: str) -> dict[str, str]:
    """'[text](place)' would be a link, and a shader's words must stay words."""
    return {"text": text.replace("](", "] (")}


def _location(excerpt: Excerpt) -> dict[str, object]:
    start, end = excerpt.ranges[0]
    region = {"startLine": excerpt.line, "startColumn": start, "endColumn": end}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(excerpt.file)}, "region": region}}


def _uri(name: str) -> str:
    """Relative to the working folder where it can be, as services expect of a repository's file."""
    path = short_path(os.path.abspath(name))
    if os.path.isabs(path):
        return Path(path).as_uri()
    return quote(os.fsencode(path.replace(os.sep, "/")))
