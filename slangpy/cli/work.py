"""Carries out tasks, in this process or in a worker. Nothing here prints or raises."""

import gc
import os
import signal
from typing import Final

from slangpy import compiler
from slangpy.base.codes import Code
from slangpy.base.diagnostics import ERROR
from slangpy.base.log import Log, Stop
from slangpy.base.options import Options, Source, language_of, stage_of
from slangpy.base.source import read_text
from slangpy.base.stack import with_deep_stack
from slangpy.cli.tasks import (
    CRASHED,
    FAILED,
    OK,
    SKIPPED,
    UNREADABLE,
    Outcome,
    Part,
    Product,
    Request,
    Task,
    title_of,
)
from slangpy.lint.outputs import lint_program
from slangpy.program.model import Program
from slangpy.tree.unit import Unit

# Few enough that they are still in the processor's cache.
_OBJECTS_BETWEEN_COLLECTIONS: Final = 4_000


class Group:
    """Tasks that go to a worker together. If the worker dies, its report holds their `str`."""

    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = tasks

    def __str__(self) -> str:
        return title_of(self.tasks[0])

    def __reduce__(self) -> tuple[object, ...]:
        return Group, (self.tasks,)


def perform_group(request: Request, group: Group) -> list[Outcome]:
    if os.getpid() != request.parent:
        # Ctrl-C ends the parent before it can end its workers.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The collector is off. Between files, all that is young is garbage or lives for good.
    if gc.get_count()[0] > _OBJECTS_BETWEEN_COLLECTIONS:
        gc.collect(0)
    return with_deep_stack(lambda: [_perform(request, task) for task in group.tasks])


def without_result(request: Request, task: Task, status: str, failure: str) -> Outcome:
    return _finish(request, task, Outcome(status, [], [], [], failure), [])


def _perform(request: Request, task: Task) -> Outcome:
    try:
        sources = [_read(part) for part in task.parts]
    except OSError as unreadable:
        name = unreadable.filename or title_of(task)
        return without_result(request, task, UNREADABLE, f"{name}: {unreadable.strerror}")
    for source, part in zip(sources, task.parts, strict=True):
        options = part.recipe.options
        if not stage_of(source, options) and language_of(source, options) == "glsl":
            message = "the name does not tell the stage; pass --stage vert or --stage frag"
            return without_result(request, task, UNREADABLE, f"{source.name}: {message}")
    try:
        return _judge(request, task, sources)
    except Exception as failure:
        from slangpy.cli.bugs import describe_bug

        return without_result(request, task, CRASHED, describe_bug(failure, title_of(task)))


def _read(part: Part) -> Source:
    text = read_text(part.path) if part.text is None else part.text
    return Source(text, part.path, part.recipe.options.stage)


def _judge(request: Request, task: Task, sources: list[Source]) -> Outcome:
    recipe = task.parts[0].recipe
    if task.is_linked:
        result = _link(sources, [part.recipe.options for part in task.parts])
    elif request.wants_programs or recipe.options.limits is not None:
        result = compiler.compile(sources[0], recipe.options)
    else:
        result = compiler.check(sources[0], recipe.options)

    if not result.ok and recipe.skips_unsupported:
        errors = {each.code for each in result.diagnostics if each.severity == ERROR}
        if errors == {Code.UNSUPPORTED_VERSION.value}:
            return without_result(request, task, SKIPPED, "")
    products: list[Product] = []
    if request.wants_programs and result.ok:
        from slangpy.cli.products import make_products

        products = make_products(request, recipe.options.emit, result, sources)
    outcome = Outcome(
        OK if result.ok else FAILED, result.diagnostics, result.dependencies, products
    )
    return _finish(request, task, outcome, result.programs)


def _link(sources: list[Source], each_options: list[Options]) -> compiler.Result:
    if len(set(each_options)) == 1:
        return compiler.link(sources, each_options[0])

    def steps(sources: list[Source], shared: Options, log: Log) -> list[Program]:
        """A configuration can give each file its own macros, preambles and dialect."""
        from slangpy.linker.program import link_program

        units: list[Unit] = []
        for source, options in zip(sources, each_options, strict=True):
            try:
                units += compiler.read_units([source], options, log, True)
            except Stop:
                continue
        if log.errors:
            raise Stop
        stages = link_program(units, log)
        lint_program(stages, log)
        return compiler.generate(stages, shared, log, True)

    return compiler.attempt(sources, each_options[0]._replace(stage=None), steps)


def _finish(request: Request, task: Task, outcome: Outcome, programs: list[Program]) -> Outcome:
    if not request.wants_json:
        return outcome
    from slangpy.cli.json_report import encode_result

    return outcome._replace(json=encode_result(request, task, outcome, programs), products=[])
