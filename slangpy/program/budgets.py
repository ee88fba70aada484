"""The limits of a piece of hardware, and where a program crosses them."""

import os
from typing import Final

from slangpy.base.options import FRAGMENT, STAGE_NAMES, VERTEX
from slangpy.base.text import either
from slangpy.program.model import PARAMETER_FILES, TEMP, Instruction, Program
from slangpy.program.statistics import (
    counted_instructions,
    indirection_starts,
    is_alu_instruction,
    is_texture_instruction,
)

# Each resource's key in a budget file, and its name in a message.
_RESOURCES: Final = {
    "instructions": "instructions",
    "alu_instructions": "ALU instructions",
    "texture_instructions": "texture instructions",
    "texture_indirections": "texture indirections",
    "temporaries": "temporaries",
    "parameters": "parameters",
}
_FLOW_CONTROL: Final = "flow_control"
_LARGEST_FILE: Final = 64 * 1024


class Budget:
    """For each stage, the most that it allows of each resource. One left out has no limit."""

    def __init__(self, name: str, stages: dict[str, dict[str, int]]) -> None:
        self.name = name
        self.stages = stages

    def has_flow_control(self, stage: str) -> bool:
        return bool(self.stages[stage].get(_FLOW_CONTROL, True))


class Excess:
    """A resource is over budget, from `instruction` on."""

    def __init__(self, message: str, instruction: Instruction) -> None:
        self.message = message
        self.instruction = instruction


def _vertex(instructions: int, parameters: int, temporaries: int, flow: bool) -> dict[str, int]:
    return {
        "instructions": instructions,
        "parameters": parameters,
        "temporaries": temporaries,
        _FLOW_CONTROL: flow,
    }


def _fragment(alu: int, texture: int, parameters: int, temporaries: int) -> dict[str, int]:
    return {
        "alu_instructions": alu,
        "texture_instructions": texture,
        "parameters": parameters,
        "temporaries": temporaries,
    }


_IN_ROUNDS: Final[dict[str, int]] = {"texture_indirections": 4, _FLOW_CONTROL: False}
# The vertex and fragment stages. 'arb' is the least that the two specifications allow a driver.
_HARDWARE: Final = {
    "arb": (_vertex(128, 96, 12, False), _fragment(48, 24, 24, 16) | _IN_ROUNDS),
    "r300": (_vertex(256, 256, 32, False), _fragment(64, 32, 32, 32) | _IN_ROUNDS),
    "r400": (_vertex(256, 256, 32, False), _fragment(512, 512, 32, 64) | _IN_ROUNDS),
    "r500": (_vertex(1024, 256, 32, True), _fragment(512, 512, 256, 128)),
}


def load_budget(name_or_path: str) -> Budget:
    """A built-in budget or a TOML file. A ValueError says what is wrong, and quotes no file."""
    if name_or_path in _HARDWARE:
        vertex, fragment = _HARDWARE[name_or_path]
        return Budget(name_or_path, {VERTEX: vertex, FRAGMENT: fragment})
    if not os.path.isfile(name_or_path):
        choices = either(list(_HARDWARE) + ["a TOML file"])
        raise ValueError(f"unknown limits '{name_or_path}': give {choices}")
    tables = _read_toml(name_or_path)
    if not tables or not set(tables) <= set(STAGE_NAMES.values()):
        raise ValueError(f"{name_or_path}: expected only a [vertex] table, a [fragment] or both")
    stages = {
        stage: _read_stage(tables.get(name, {}), f"{name_or_path}: [{name}]")
        for stage, name in STAGE_NAMES.items()
    }
    return Budget(name_or_path, stages)


def _read_toml(path: str) -> dict[str, object]:
    import re
    import tomllib

    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_LARGEST_FILE + 1)
    except OSError as unreadable:
        raise ValueError(f"{path}: {unreadable.strerror}") from None
    if len(text) > _LARGEST_FILE:
        raise ValueError(f"{path}: a limits file is at most {_LARGEST_FILE // 1024} KiB")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as failure:
        # The parser's own words may quote the file, so only their position is kept.
        place = re.search(r" \(at line \d+, column \d+\)$", str(failure))
        raise ValueError(f"{path}: not valid TOML{place[0] if place else ''}") from None


def _read_stage(table: object, place: str) -> dict[str, int]:
    if not isinstance(table, dict):
        raise ValueError(f"{place} must be a table")
    limits: dict[str, int] = {}
    for key, value in table.items():
        if key == _FLOW_CONTROL:
            if not isinstance(value, bool):
                raise ValueError(f"{place} {key} must be true or false")
        elif key not in _RESOURCES:
            keys = either(list(_RESOURCES) + [_FLOW_CONTROL])
            raise ValueError(f"{place} has a key that is not one of {keys}")
        elif type(value) is not int or value < 0:
            raise ValueError(f"{place} {key} must be a whole number, 0 or more")
        limits[key] = value
    return limits


def over_budget(program: Program, budget: Budget) -> list[Excess]:
    limits = budget.stages[program.stage]
    excesses: list[Excess] = []
    for resource, noun in _RESOURCES.items():
        if resource not in limits:
            continue
        claims, limit = _claims(resource, program), limits[resource]
        if len(claims) > limit:
            message = (
                f"the {STAGE_NAMES[program.stage]} program needs {len(claims)} {noun}, "
                f"and the limit of {budget.name} is {limit}"
            )
            excesses.append(Excess(message, claims[limit]))
    return excesses


def _claims(resource: str, program: Program) -> list[Instruction]:
    """For each unit of a resource, the instruction that first needs it, in program order."""
    if resource == "temporaries":
        return _register_claims(program, (TEMP,), program.temporaries)
    if resource == "parameters":
        return _register_claims(program, PARAMETER_FILES, len(program.parameters))
    if resource == "texture_indirections":
        return [] if program.stage == VERTEX else indirection_starts(program.instructions)
    counted = counted_instructions(program)
    if resource == "alu_instructions":
        return [each for each in counted if is_alu_instruction(each)]
    if resource == "texture_instructions":
        return [each for each in counted if is_texture_instruction(each)]
    return counted


def _register_claims(program: Program, files: tuple[str, ...], count: int) -> list[Instruction]:
    claims: dict[int, Instruction] = {}
    indexing: Instruction | None = None
    for instruction in program.instructions:
        destination = instruction.destination
        if destination is not None and destination.file in files:
            claims.setdefault(destination.index, instruction)
        for source in instruction.sources:
            if source.file in files:
                claims.setdefault(source.index, instruction)
                if source.relative:
                    indexing = instruction
    named = list(claims.values())
    # Registers that no instruction names are array elements, reached through an index.
    blamed = indexing or (named or program.instructions)[-1]
    return named + [blamed] * (count - len(named))
