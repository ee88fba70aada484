"""The back end: linked stages to programs, and to the text that the options ask for."""

from typing import Final

from slangpy.base.codes import Code
from slangpy.base.log import Log, Stop
from slangpy.base.options import FRAGMENT, Options
from slangpy.base.source import Span, make_span
from slangpy.ir.lower import Wanted, lower
from slangpy.ir.nodes import Module
from slangpy.ir.pipeline import passes_for
from slangpy.ir.settings import ALTERNATIVES, NO_UNROLLING, UNOPTIMIZED, Settings, changed
from slangpy.linker.matching import FEEDERS
from slangpy.linker.stage import Stage
from slangpy.program.assembly.assemble import assemble
from slangpy.program.listing import format_listing
from slangpy.program.model import Instruction, Program
from slangpy.program.resources import check_resources
from slangpy.tree.operations import Storage

_MOST_SEARCHED: Final = 30_000  # nodes; a larger program could be pushed past the limits
_RASTERIZER_READS: Final = ("gl_Position", "gl_PointSize", "gl_ClipVertex")


def generate_programs(
    stages: list[Stage], options: Options, log: Log, linked: bool
) -> list[Program]:
    """The programs of one stage, or of a pair. The fragment stage goes first, to tell the vertex
    stage which varyings to keep and where to put them."""
    programs: list[Program] = []
    wanted: Wanted | None = None
    varyings: dict[str, int] = {}
    for stage in reversed(stages):
        module, program = _best_program(stage, options, wanted, varyings, log)
        check_resources(module, program, linked, log)
        if stage.name == FRAGMENT and len(stages) > 1:
            wanted = _wanted_by(module)
        _describe(program, stage)
        programs.insert(0, program)
    if log.errors:
        raise Stop
    _write_text(stages, programs, options, log)
    if options.limits is not None:
        _check_budget(stages, programs, options.limits, log)
    return programs


def _settings(stage: Stage, options: Options) -> Settings:
    flat = options.emit == "arb"
    if options.limits is not None:
        from slangpy.program.budgets import load_budget

        flat = flat or not load_budget(options.limits).has_flow_control(stage.name)
    optimize = options.optimize > 0 and all([unit.optimize for unit in stage.units])
    outputs = [v for v in stage.globals.values() if v.storage is Storage.OUTPUT]
    settings = Settings(optimize, flat, any([variable.invariant for variable in outputs]))
    if settings.invariant:
        settings = changed(settings, NO_UNROLLING)
    return settings if optimize else changed(settings, UNOPTIMIZED)


def _best_program(
    stage: Stage, options: Options, wanted: Wanted | None, varyings: dict[str, int], log: Log
) -> tuple[Module, Program]:
    settings = _settings(stage, options)
    best = _build(stage, settings, wanted, log)
    may_search = settings.optimize and not settings.invariant and best.node_count < _MOST_SEARCHED
    if options.optimize == 2 and may_search:
        # A greedy search: each change of the settings is kept if it shortens the program.
        length = _length(best, log)
        for changes in ALTERNATIVES:
            trial = changed(settings, changes)
            module = _build(stage, trial, wanted, log)
            trial_length = _length(module, log)
            if trial_length < length:
                best, settings, length = module, trial, trial_length
    program = assemble(best, settings.optimize, varyings, log)
    if settings.flat and options.emit != "arb" and program.samplers:
        from slangpy.program.arb.registers import allocate_temporaries, split_temporaries

        # Hardware without flow control also counts texture indirections, which this keeps low.
        split_temporaries(program)
        allocate_temporaries(program)
    return best, program


def _build(stage: Stage, settings: Settings, wanted: Wanted | None, log: Log) -> Module:
    module = lower(stage, settings, wanted, log)
    for _, run in passes_for(settings):
        run(module)
    return module


def _length(module: Module, log: Log) -> int:
    return len(assemble(module, True, {}, log).instructions)


def trace_ir(stage: Stage, options: Options, log: Log) -> list[tuple[str, str]]:
    """The IR as text, with a title, as it is built and after each pass."""
    from slangpy.ir.printer import format_module

    settings = _settings(stage, options)
    module = lower(stage, settings, None, log)
    texts = [("as built", format_module(module))]
    for name, run in passes_for(settings):
        run(module)
        texts.append((f"after {name}", format_module(module)))
    return texts


def _wanted_by(fragment: Module) -> Wanted:
    wanted: Wanted = {(name, 0): 0b1111 for name in _RASTERIZER_READS}
    for memory in fragment.memories:
        if memory.storage is not Storage.INPUT:
            continue
        masks = dict.fromkeys(range(memory.type.registers if memory.is_indexed else 0), 0b1111)
        for register, read in memory.reads.items():
            masks.setdefault(register, sum([1 << lane.index for lane in read.lanes if lane.uses]))
        for name in FEEDERS.get(memory.name, [memory.name]):
            wanted.update({(name, register): mask for register, mask in masks.items()})
    return wanted


def _describe(program: Program, stage: Stage) -> None:
    program.reflection = dict(stage.units[0].reflection)
    program.entry = str(program.reflection.pop("entry", stage.entry.name))
    program.origin_upper_left = any([unit.origin_upper_left for unit in stage.units])
    program.pixel_center_integer = any([unit.pixel_center_integer for unit in stage.units])


def _write_text(stages: list[Stage], programs: list[Program], options: Options, log: Log) -> None:
    if options.emit == "listing":
        for program in programs:
            program.text = format_listing(program)
    elif options.emit == "arb":
        from slangpy.program.arb import emit_arb
        from slangpy.program.arb.refusals import InexpressibleError

        try:
            emit_arb(programs)
        except InexpressibleError as refusal:
            span = _span_of(refusal.instruction, stages[-1], log)
            log.fatal(Code.INEXPRESSIBLE, span, refusal.message, refusal.help)
    else:
        from slangpy.writer.glsl import write_glsl

        for program, text in zip(
            programs, write_glsl(stages, options.emit == "essl", log), strict=True
        ):
            program.text = text


def _check_budget(stages: list[Stage], programs: list[Program], name: str, log: Log) -> None:
    from slangpy.program.budgets import load_budget, over_budget

    budget = load_budget(name)
    for stage, program in zip(stages, programs, strict=True):
        for excess in over_budget(program, budget):
            report = log.error(
                Code.OVER_BUDGET, _span_of(excess.instruction, stage, log), excess.message
            )
            report.help("for the lines that cost most, compile with --stats and without --limits")


def _span_of(instruction: Instruction, stage: Stage, log: Log) -> Span:
    for file in log.sources.files:
        if file.name == instruction.file and instruction.line:
            address = file.address_of(instruction.line, instruction.column)
            return make_span(address, address + 1)
    return stage.entry.span
