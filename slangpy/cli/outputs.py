"""Where programs and the JSON report go: standard output, a file, or a folder of files.

Files are written only at the end, each all at once, so that a run that fails or is interrupted
leaves them as they were.
"""

import os
import sys
from argparse import Namespace
from typing import Final

from slangpy.base.files import replace_file
from slangpy.base.text import comment_line
from slangpy.cli.arguments import UsageError
from slangpy.cli.tasks import OK, Outcome, Product, Task, files_of, title_of
from slangpy.cli.workers import write
from slangpy.preprocessor.includes import is_below

_SUFFIXES: Final = {"listing": ".txt", "arb": ".arb", "glsl": ".glsl", "essl": ".glsl"}


class Outputs:
    def __init__(self, arguments: Namespace, tasks: list[Task]) -> None:
        path: str | None = None if arguments.output == "-" else arguments.output
        is_folder = path is not None and (path.endswith(("/", os.sep)) or os.path.isdir(path))
        self._file = None if is_folder else path
        self._folder = path if is_folder else None
        self._root = _common_folder(arguments.paths, tasks) if is_folder else ""
        self._form: str = arguments.format
        self._emit: str = arguments.emit
        self._depfile: str | None = arguments.depfile
        self._target: str | None = arguments.target
        self._is_several = len(tasks) > 1
        self._results = 0
        self._held: list[str] = []
        self._files: dict[str, str] = {}
        # What each target was made from. Kept only if a file is to be written.
        self._inputs: dict[str, dict[str, None]] = {}
        if self._target is not None and self._depfile is None:
            raise UsageError("-MT names the target in a dependency file; give one with --depfile")

    def add(self, tasks: list[Task], outcomes: list[Outcome]) -> None:
        for task, outcome in zip(tasks, outcomes, strict=True):
            targets = [self._file or self._depfile or ""]
            if self._folder is not None:
                targets = self._add_files(self._folder, task, outcome)
            if self._form == "json":
                self._add_result(outcome.json)
            elif self._folder is None and (self._form == "text" or self._file is not None):
                for product in outcome.products:
                    self._put(self._heading(task, outcome, product) + product.text)
            for target in targets:
                if target:
                    inputs = self._inputs.setdefault(self._target or target, {})
                    inputs.update(dict.fromkeys(files_read(task, outcome)))

    def finish(self, succeeded: bool) -> None:
        if self._form == "json":
            from slangpy.cli.json_report import CLOSING, OPENING

            self._put(CLOSING if self._results else OPENING + CLOSING)
        if self._file is not None and succeeded and self._held:
            self._files[self._file] = "".join(self._held)
        elif self._form == "json":
            write("".join(self._held))
        if self._depfile is not None and succeeded:
            from slangpy.cli.depfile import make_rules

            self._files[self._depfile] = make_rules(self._inputs)
        if self._files:
            self._write_files()

    def _put(self, text: str) -> None:
        if self._file is None:
            write(text)
        else:
            self._held.append(text)

    def _add_result(self, result: str) -> None:
        from slangpy.cli.json_report import OPENING, SEPARATOR

        self._put((SEPARATOR if self._results else OPENING) + result)
        self._results += 1

    def _heading(self, task: Task, outcome: Outcome, product: Product) -> str:
        """A comment that tells programs apart, where there are several."""
        if not self._is_several and len(outcome.products) == 1:
            return ""
        from slangpy.cli.products import comment_mark

        which = f": {product.stage} {product.entry}" if len(outcome.products) > 1 else ""
        return comment_line(comment_mark(self._emit), title_of(task) + which)

    def _add_files(self, folder: str, task: Task, outcome: Outcome) -> list[str]:
        first, *others = files_of(task)
        stem = "+".join([os.path.relpath(first, self._root), *map(os.path.basename, others)])
        stem = os.path.join(folder, f"{stem}.{task.variant}" if task.variant else stem)
        files: dict[str, str] = {}
        if self._form == "json" and outcome.status == OK:
            from slangpy.cli.json_report import CLOSING, OPENING

            files[stem + ".json"] = OPENING + outcome.json + CLOSING
        for label, product in zip(_labels(outcome.products), outcome.products, strict=True):
            files[stem + label + _SUFFIXES[self._emit]] = product.text
        self._files.update(files)
        return list(files)

    def _write_files(self) -> None:
        inputs = {path for paths in self._inputs.values() for path in paths}
        _refuse_inputs(list(self._files), list(inputs))
        for name in self._files if self._folder is not None else {}:
            # The caller chose the folder, but its names and its links can be a stranger's.
            if name != self._depfile and not is_below(name, [self._folder or ""]):
                raise UsageError(f"{name} leads outside {self._folder}, so it is not written")
        for path, text in self._files.items():
            if self._folder is not None:
                os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            replace_file(path, text.encode("utf-8", "surrogateescape"))


def write_output(path: str, data: bytes, inputs: list[str]) -> None:
    """The one file of -o, or standard output for '-'."""
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
    elif not path:
        raise UsageError("-o needs the name of a file")
    else:
        _refuse_inputs([path], inputs)
        replace_file(path, data)


def _refuse_inputs(paths: list[str], inputs: list[str]) -> None:
    real_inputs = {os.path.realpath(path) for path in inputs}
    for path in paths:
        if os.path.isfile(path) and os.path.realpath(path) in real_inputs:
            raise UsageError(f"{path} is an input, so it is not overwritten")


def files_read(task: Task, outcome: Outcome) -> list[str]:
    paths = [part.path for part in task.parts if part.text is None] + outcome.dependencies
    for part in task.parts:
        settings = [part.recipe.configuration, part.recipe.options.limits or ""]
        paths += [path for path in settings if os.path.isfile(path)]
    return paths


def _common_folder(paths: list[str], tasks: list[Task]) -> str:
    """The output folder mirrors the tree below this one."""
    folders = [path for path in paths if os.path.isdir(path)]
    folders += [os.path.dirname(part.path) for task in tasks for part in task.parts]
    return os.path.commonpath([os.path.abspath(folder) for folder in set(folders) or {"."}])


def _labels(products: list[Product]) -> list[str]:
    """The least that tells the programs of one result apart in their files' names."""
    if len(products) == 1:
        return [""]
    stages = [f".{product.stage}" for product in products]
    if len(set(stages)) == len(products):
        return stages
    entries = [f".{product.entry}.{product.stage}" for product in products]
    if len(set(entries)) == len(products):
        return entries
    return [f".{number}{entry}" for number, entry in enumerate(entries)]
