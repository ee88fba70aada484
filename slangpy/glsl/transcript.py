"""GLSL through the preprocessor alone, for the dumps."""

from slangpy.base.log import Log
from slangpy.base.options import Options, Source
from slangpy.glsl.dialects import EXTENSIONS
from slangpy.glsl.directives import GlslPreprocessor
from slangpy.preprocessor.printer import Transcript
from slangpy.preprocessor.tokens import Token, spell


class _Transcriber(GlslPreprocessor):
    def __init__(self, source: Source, stage: str, options: Options, log: Log) -> None:
        super().__init__(source, stage, options, log)
        self.directives: list[tuple[int, str]] = []

    def other_directive(self, name: Token, line: list[Token]) -> None:
        super().other_directive(name, line)
        self.directives.append((len(self.output), f"#{name.text} {spell(line)}"))

    def pragma(self, line: list[Token]) -> None:
        super().pragma(line)
        self.directives.append((len(self.output), f"#pragma {spell(line)}"))


def transcribe_glsl(source: Source, stage: str, options: Options, log: Log) -> Transcript:
    reader = _Transcriber(source, stage, options, log)
    tokens = reader.run()[:-1]
    words = set(reader.dialect.keywords)
    for name in reader.extensions:
        words.update(EXTENSIONS[name].keywords)
    keywords = {token.span for token in tokens if token.text in words}
    version = (0, f"#version {reader.dialect.version}")
    return Transcript(tokens, [version, *reader.directives], keywords)
