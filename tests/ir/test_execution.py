"""Functions are compiled in every way and run. Each has a twin in Python that gives the values."""

import numpy as np
import pytest

import slangpy

XS = list(range(-2, 7))


def case(name, source, twin, domain=XS):
    return pytest.param(source, twin, domain, id=name)


def first_square_above(x):
    return next((n for n in range(5) if n * n > x), -1)


def nested_exits(x):
    total = 0
    for i in range(3):
        for j in range(3):
            if j == x:
                break
            if i == 1:
                continue
            if total > x + 2:
                return total + 100
            total += j + 1
    return total


def rotated(x):
    a, b, c = 1, 2, 3
    for _ in range(min(max(x, 0), 6)):
        a, b, c = b, c, a
    return 100 * a + 10 * b + c


def histogram(x):
    bins = [0] * 7
    bins[x] += 5
    bins[(x + 2) % 7] -= 1
    return sum(n * count for n, count in enumerate(bins, 1))


CASES = [
    case(
        "early returns",
        "int f(int x) { if (x < 0) return 7; if (x == 3) { return 8; } x *= 2; return x; }",
        lambda x: 7 if x < 0 else 8 if x == 3 else 2 * x,
    ),
    case(
        "return from a nested branch",
        "int f(int x) { if (x > 0) { if (x > 3) return 1; x += 10; } return x; }",
        lambda x: 1 if x > 3 else x + 10 if x > 0 else x,
    ),
    case(
        "return from a loop",
        "int f(int x) { for (int n = 0; n < 5; n++) if (n * n > x) return n; return -1; }",
        first_square_above,
    ),
    case(
        "break, continue and return in nested loops",
        """int f(int x) {
            int total = 0;
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++) {
                    if (j == x) break;
                    if (i == 1) continue;
                    if (total > x + 2) return total + 100;
                    total += j + 1;
                }
            return total;
        }""",
        nested_exits,
    ),
    case(
        "a while loop that ends in its step",
        "int f(int x) { int n = 0; while (n < 4) { if (n == x) break; n++; } return n; }",
        lambda x: x if 0 <= x < 4 else 4,
    ),
    case(
        "continue in a do loop reaches the test",
        "int f(int x) { int n = 0, s = 0; do { if (++n == x) continue; s += n; } while (n < 4);"
        "return s; }",
        lambda x: 10 - (x if 1 <= x <= 4 else 0),
    ),
    case(
        "variables that change places in a loop",
        """int f(int x) {
            int a = 1, b = 2, c = 3;
            for (int n = 0; n < 6 && n < x; n++) { int t = a; a = b; b = c; c = t; }
            return 100 * a + 10 * b + c;
        }""",
        rotated,
    ),
    case(
        "short circuits",
        """int calls;
        bool note(bool b) { calls++; return b; }
        int f(int x) {
            calls = 0;
            bool r = note(x > 0) && note(x > 2) || note(x == -1);
            return 10 * calls + int(r) + (x > 4 ? calls++ : 0) * 100;
        }""",
        lambda x: 221 if x > 4 else 21 if x > 2 or x == -1 else 30 if x > 0 else 20,
    ),
    case(
        "arguments are copied in and out",
        """int g;
        void step(inout int a, out int b, int c) { g = 50; c++; b = a + c; a = -a; }
        int f(int x) { g = x; int b; step(g, b, g); return 100 * g + b; }""",
        lambda x: -100 * x + 2 * x + 1,
    ),
    case(
        "an index is evaluated once",
        "int f(int x) { ivec4 v = ivec4(1, 2, 3, 4); v[x++] += 10;"
        "return v.x + 2 * v.z + 100 * x; }",
        lambda x: 7 + {0: 10, 2: 20}.get(x, 0) + 100 * (x + 1),
        range(4),
    ),
    case(
        "run-time index into a swizzle",
        "int f(int x) { ivec4 v = ivec4(1, 2, 3, 4); v.wyx[x] = 9; return v.zwxy[x + 1]; }",
        lambda x: [9, 1, 2][x],
        range(3),
    ),
    case(
        "run-time index into an array",
        """int f(int x) {
            int bins[7];
            for (int n = 0; n < 7; n++) bins[n] = 0;
            bins[x] += 5;
            bins[x + 2 - (x + 2) / 7 * 7]--;
            int sum = 0;
            for (int n = 0; n < 7; n++) sum += (n + 1) * bins[n];
            return sum;
        }""",
        histogram,
        range(7),
    ),
    case(
        "arrays inside an array of structs",
        """struct Cell { int tag; ivec2 pairs[3]; };
        int f(int x) {
            Cell blank = Cell(1, ivec2[](ivec2(2), ivec2(3), ivec2(4)));
            Cell cells[2] = Cell[](blank, blank);
            cells[x / 3].pairs[x - x / 3 * 3].y = 50;
            return cells[1].pairs[1].y + cells[0].pairs[2].y + cells[1].tag
                + int(cells[0] == blank);
        }""",
        lambda x: (50 if x == 4 else 3) + (50 if x == 2 else 4) + 1 + (x >= 3),
        range(6),
    ),
    case(
        "run-time column and row of a matrix",
        "int f(int x) { mat3x2 m = mat3x2(1, 2, 3, 4, 5, 6); m[x / 2][x - x / 2 * 2] = 0.0;"
        "return int(dot(m * vec3(1, 10, 100), vec2(1))); }",
        lambda x: 1173 - [1, 2, 30, 40, 500, 600][x],
        range(6),
    ),
    case(
        "a table of constants",
        "const int primes[6] = int[](2, 3, 5, 7, 11, 13); int f(int x) { return primes[x]; }",
        lambda x: [2, 3, 5, 7, 11, 13][x],
        range(6),
    ),
    case(
        "a chain of matrices",
        "int f(int x) { mat2 a = mat2(x, 1, 2, 3); mat3x2 b = mat3x2(1, x, 0, 1, 2, 0);"
        "return int((a * b * vec3(1, 2, x)).y); }",
        lambda x: (1 + 2 * x) + 3 * (x + 2),
    ),
    case(
        "a loop's bound shares a struct with an array that is indexed at run time",
        """struct List { int count; int items[6]; };
        int f(int x) {
            List list = List(3, int[](x, 2, 3, 4, 5, 6));
            int sum = 0;
            for (int n = 0; n < list.count; n++) sum += list.items[x];
            return sum;
        }""",
        lambda x: 3 * (x + 1) if x else 0,
        range(6),
    ),
    case(
        "a loop changes some components and leaves others",
        """int f(int x) {
            ivec3 v = ivec3(1, 2, 3);
            for (int n = 0; n < 20; n++) {
                if (n >= x) break;
                if (n == 1) { v.z += v.y; continue; }
                v.x += v.y;
            }
            return 100 * v.x + 10 * v.y + v.z;
        }""",
        lambda x: 123 + 200 * max(x - (x > 1), 0) + 2 * (x > 1),
    ),
    case(
        "a multiple of a difference of large ints is exact",
        "int g(int a, int b, int t) { return (a - b) * t + b; }"
        "int f(int x) { return g(x * x + 9001, x * x * x + 9001, x * 3 + 50001); }",
        lambda x: 9001 + x,
        range(2),
    ),
    case(
        "division by a power of two is exact at any size",
        "int f(int x) { return (4000000 + x) / 2; }",
        lambda x: (4000000 + x) // 2,
    ),
    case(
        "a global is initialised before the function runs",
        "int base = 3; int twice = base * 2; int f(int x) { base += x; return base * twice; }",
        lambda x: (3 + x) * 6,
    ),
]


@pytest.mark.parametrize(("source", "twin", "domain"), CASES)
def test_function_matches_its_twin(source, twin, domain, options):
    results = slangpy.call(source, "f", np.array(domain), options=options)
    assert results.tolist() == [twin(x) for x in domain]


def test_integer_division_is_exact_over_seventeen_bits(options):
    random = np.random.default_rng(1)
    divisors = random.integers(1, 400, 30_000) * random.choice([-1, 1], 30_000)
    multiples = random.integers(-65_536, 65_537, 30_000) // divisors * divisors
    dividends = multiples + random.integers(-1, 2, 30_000)
    source = "int f(int a, int b) { return a / b; }"
    quotients = slangpy.call(source, "f", dividends, divisors, options=options)
    assert np.array_equal(quotients, np.trunc(dividends / divisors))


@pytest.mark.parametrize("divisor", ["y", "41.0", "7.0", "3.0"])
def test_a_multiple_leaves_no_remainder(divisor, options):
    y = 41.0 if divisor == "y" else float(divisor)
    x = np.arange(-2000.0, 2000.0)
    source = f"float f(float x, float y) {{ return mod(x, {divisor}); }}"
    assert np.array_equal(slangpy.call(source, "f", x, y, options=options), x % y)


@pytest.mark.parametrize(
    ("formula", "x", "expected"),
    [("1.0 / (1.0 - x + 1e-8)", 1.0, 1e8), ("x - 0.5 + 12582912.0 - 12582912.0", 1.75, 1.0)],
)
def test_a_small_addend_is_not_lost_in_a_large_one(formula, x, expected, options):
    source = f"float f(float x) {{ return {formula}; }}"
    assert slangpy.call(source, "f", x, options=options) == pytest.approx(expected)


def test_a_swizzle_of_a_chosen_component_can_be_indexed(options):
    source = """float4 main(float4 v : TEXCOORD0, int2 n : TEXCOORD1) : COLOR {
        return float4(v[n.x].xx[n.y], v[n.x].xxx[1], 0, 0); }"""
    program = slangpy.compile(slangpy.Source(source, "a.hlsl", stage="frag"), options).programs[0]
    first, second = [slot.name for slot in program.inputs]
    outputs = slangpy.run(
        program, {first: np.array([5.0, 6, 7, 8]), second: np.array([3, 0, 0, 0])}
    )
    assert outputs[program.outputs[0].name].tolist() == [8, 8, 0, 0]


def test_a_step_declared_in_the_body_is_not_taken_from_an_earlier_call():
    source = """int rounds(int size) {
            int n = 0, count = 0;
            while (n < 6) { int step = size; count++; n += step; }
            return count;
        }
        int f(int x) { int first = rounds(3); return 10 * first + 100 * rounds(2) + rounds(x); }"""
    assert slangpy.call(source, "f", [1, 2, 6]).tolist() == [326, 323, 321]


def test_a_block_left_early_keeps_its_values_in_scope(ir):
    texts = ir(
        """varying vec4 v; void main() {
            gl_FragColor = v;
            do { if (v.x > 2.0) break; vec4 t = pow(sin(v), cos(v)) + log2(v); gl_FragColor += t; }
            while (false);
        }"""
    )
    assert "pow" in texts["widen"]


def test_calls_that_double_become_subroutines(build):
    functions = ["void f0(inout float x) { x += 1.0; count += 2.0; }"]
    functions += [f"void f{n + 1}(inout float x) {{ f{n}(x); f{n}(x); }}" for n in range(40)]
    source = f"float count; {' '.join(functions)} uniform bool all_of_them;"
    source += """void main() {
        float x = 1.0;
        count = 0.0;
        if (all_of_them) f40(x); else f12(x);
        gl_FragColor = vec4(x, count, 0, 0);
    }"""
    program = build(source)
    assert "CAL" in {instruction.opcode for instruction in program.instructions}
    assert slangpy.run(program)["gl_FragColor"].tolist() == [4097, 8192, 0, 0]


def test_discard_follows_its_conditions(options):
    source = """varying float x;
        void reject(float limit) { if (x > limit) discard; }
        void main() {
            gl_FragColor = vec4(1);
            if (x < 0.0) { if (x < -1.0) discard; return; }
            if (x != 5.0) reject(3.0);
        }"""
    program = slangpy.compile(source, options._replace(stage="frag")).programs[0]
    discarded = slangpy.run(program, {"x": np.array(XS, float)})["discard"]
    assert discarded.tolist() == [x < -1 or (x > 3 and x != 5) for x in XS]


def test_samplers_in_arrays_and_structs_are_chosen_at_run_time(options):
    source = """struct Layer { float gain; sampler2D images[2]; };
        uniform Layer layers[2];
        float fetch(sampler2D image) { return texture2D(image, vec2(0.5)).r; }
        float f(int n) {
            return layers[n / 2].gain * fetch(layers[n / 2].images[n - n / 2 * 2]);
        }"""
    uniforms = {"layers[0].gain": 1.0, "layers[1].gain": 10.0}
    for n in range(4):
        uniforms[f"layers[{n // 2}].images[{n % 2}]"] = np.full((1, 1, 4), (n + 1) / 8)
    values = slangpy.call(source, "f", np.arange(4), uniforms=uniforms, options=options)
    assert values.tolist() == [0.125, 0.25, 3.75, 5.0]


@pytest.mark.parametrize(
    ("lookup", "opcode"),
    [("textureCube(cube, p, 2.0)", "TXB"), ("texture2DLod(plane, p.xy, 2.0)", "TXL")],
)
def test_a_lookup_keeps_its_bias_or_level(lookup, opcode, build):
    program = build(
        "#extension GL_ARB_shader_texture_lod : enable\n"
        "uniform samplerCube cube; uniform sampler2D plane; varying vec3 p;"
        f"void main() {{ gl_FragColor = {lookup}; }}"
    )
    *moves, instruction, _ = program.instructions
    assert instruction.opcode == opcode
    level = next(move for move in moves if move.sources[0].file == "CONST")
    assert instruction.sources[0].swizzle[3] in level.destination.mask
    assert program.parameters[0].values[0] == 2.0


def test_a_loop_of_unknown_length_cannot_be_flat():
    source = "uniform int n; void main() {\n for (int i = 0; i < n; i++) gl_FragColor += 0.1; }"
    (error,) = slangpy.compile(
        source, slangpy.Options("frag", emit="arb", warnings=False)
    ).diagnostics
    assert (error.code, error.line) == ("inexpressible", 2)
