"""The grammar, the loop that drives it, and its recovery from errors."""

import random
import re
from enum import Enum
from pathlib import Path
from types import SimpleNamespace

import pytest

import slangpy
from slangpy import Options, Source
from slangpy.base.log import Log
from slangpy.glsl.directives import GlslPreprocessor
from slangpy.glsl.frontend import TABLES, mark_keywords
from slangpy.glsl.grammar import GlslGrammar
from slangpy.parsing.driver import parse
from slangpy.parsing.generate import Grammar, GrammarError
from slangpy.parsing.recovery import Advisor
from slangpy.parsing.trials import kind_of
from slangpy.preprocessor.tokens import Token

SHADERS = Path(__file__).parent.parent / "glsl" / "shaders"
# The fields of tokens and of the nodes of the syntax tree. Native classes have no __dict__.
FIELDS = (
    "kind span point children name names size qualifiers members specifier declarators "
    "initializer result parameters body precision"
)

VALID = """\
uniform sampler2D image;
uniform vec4 tints[2];
varying vec2 uv;
struct Light { vec3 direction; float power; };
uniform Light sun;

float shade(in vec3 normal, Light light) {
    if (light.power <= 0.0) {
        return 0.0;
    }
    return max(dot(normal, -light.direction), 0.0) * light.power;
}

void main() {
    vec4 color = texture2D(image, ((uv + 1.0) * 0.5));
    for (int i = 0; i < 2; i++) {
        color.rgb += i == 0 ? tints[i].rgb : vec3(0.5);
    }
    do {
        color *= 0.5;
    } while (color.r > 1.0);
    if (color.a < 0.1)
        discard;
    else
        gl_FragColor = color * shade(vec3(0.0, 0.0, 1.0), sun);
}
"""


def test_the_grammar_has_no_conflicts():
    table = GlslGrammar._lrtable
    assert (table.sr_conflicts, table.rr_conflicts) == ([], [])


def test_a_grammar_with_a_conflict_is_refused():
    with pytest.raises(GrammarError, match="conflict"):

        class Ambiguous(Grammar):
            tokens = frozenset(["NAME"])

            @_("sum '+' sum", "NAME")  # noqa: F821
            def sum(self, p):
                return None


def shape(node):
    if isinstance(node, list):
        return [shape(item) for item in node]
    if node is None or isinstance(node, int | Enum):
        return node
    fields = {name: shape(getattr(node, name)) for name in FIELDS.split() if hasattr(node, name)}
    return type(node).__name__, node.text if isinstance(node, Token) else "", fields


@pytest.mark.parametrize(
    "name", ["operators", "functions", "array_values", "scopes", "invariance", "components"]
)
def test_slys_own_loop_gives_the_same_tree(name):
    options = Options(std=120)
    log = Log(options)
    reader = GlslPreprocessor(
        Source((SHADERS / f"{name}.vert").read_text() + VALID), "vert", options, log
    )
    tokens = reader.run()
    mark_keywords(tokens, reader.pool, reader.dialect, reader.extensions, log)
    ours = parse(TABLES, tokens, log, Advisor())
    assert log.errors == 0

    stream = [SimpleNamespace(type=TABLES.terminals[kind_of(t)], value=t) for t in tokens[:-1]]
    theirs = GlslGrammar(SimpleNamespace(**TABLES.actions)).parse(iter(stream))
    assert len(ours) > 5
    assert shape(ours) == shape(theirs)


def errors_of(text):
    diagnostics = slangpy.check(Source(text, "a.frag")).diagnostics
    return [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]


WORDS = list(re.finditer(r"[\d.]+\d|\w+|[+*<=]=|\+\+|\S", VALID))


def replaced(word, text):
    return f"{VALID[: word.start()]} {text}{VALID[word.end() :]}"


def test_a_missing_mark_gives_one_error_at_its_place():
    assert errors_of(VALID) == []
    for word in WORDS:
        if word[0] in ";,()[]{}":
            lines = [error.line for error in errors_of(replaced(word, ""))]
            line = VALID.count("\n", 0, word.start()) + 1
            assert lines in ([line], [line - 1]), (word, line)


def test_any_wrong_token_mostly_gives_one_error():
    chance = random.Random(1)
    counts = [
        len(errors_of(replaced(chance.choice(WORDS), chance.choice(WORDS)[0]))) for _ in range(400)
    ]
    assert counts.count(1) > 0.75 * len(counts)
    assert sum(count > 2 for count in counts) < 0.03 * len(counts)


def test_recovery_ends_on_a_jumble():
    chance = random.Random(2)
    for _ in range(150):
        words = [chance.choice(WORDS)[0] + chance.choice("  \n") for _ in range(30)]
        assert errors_of(chance.choice(["", "void main() { "]) + "".join(words))
