"""HLSL through the preprocessor alone, for the dumps."""

from slangpy.base.log import Log
from slangpy.base.options import Options, Source
from slangpy.hlsl.frontend import TABLES, HlslPreprocessor
from slangpy.hlsl.words import Words
from slangpy.preprocessor.printer import Transcript
from slangpy.preprocessor.tokens import NAME, Token


def transcribe_hlsl(source: Source, options: Options, log: Log) -> Transcript:
    reader = HlslPreprocessor(source, options, log)
    tokens = reader.run()
    directives = [
        (position, f"#pragma pack_matrix({'column' if number % 2 else 'row'}_major)")
        for number, position in enumerate(reader.packing_changes)
    ]
    # Whether a word is a keyword depends on its neighbours. Finding out changes the tokens.
    copies = [Token(token.kind, token.atom, token.span, token.spaced) for token in tokens]
    classified = Words(reader.pool, TABLES.terminals).classify(copies)
    keywords = {token.span for token in classified if token.kind != NAME or token.atom.keyword}
    return Transcript(tokens[:-1], directives, keywords)
