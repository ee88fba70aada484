"""The text that `compile` gives for each program, with the comments that were asked for."""

from slangpy.base.options import Source
from slangpy.base.source import SourceFile, read_text
from slangpy.cli.tasks import Product, Request
from slangpy.compiler import Result
from slangpy.program.listing import format_listing
from slangpy.program.statistics import measure


def comment_mark(emit: str) -> str:
    return "//" if emit in ("glsl", "essl") else "#"


def make_products(
    request: Request, emit: str, result: Result, sources: list[Source]
) -> list[Product]:
    lines = _source_lines(sources, result.dependencies) if request.wants_source_lines else None
    products: list[Product] = []
    for program in result.programs:
        text = program.text if lines is None else format_listing(program, lines)
        if request.wants_statistics and not request.wants_json:
            for line in measure(program).as_text().splitlines(keepends=True):
                text += comment_mark(emit) + line.removeprefix("#")
        products.append(Product(program.stage, program.entry, text))
    return products


def _source_lines(sources: list[Source], included: list[str]) -> dict[str, list[str]]:
    files = [Source(read_text(path), path) for path in included] + sources
    return {file.name: SourceFile(file.name, file.text).written.split("\n") for file in files}
