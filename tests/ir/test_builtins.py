"""Each built-in function against NumPy: run on the machine, and folded as a constant."""

import numpy as np
import pytest

import slangpy


def unit(v):
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def dot(a, b):
    return (a * b).sum(-1, keepdims=True)


def smoothstep(a, b, x):
    t = np.clip((x - a) / (b - a), 0, 1)
    return t * t * (3 - 2 * t)


def refract(i, n, eta):
    k = 1 - eta * eta * (1 - dot(n, i) ** 2)
    return np.where(k < 0, 0, eta * i - (eta * dot(n, i) + np.sqrt(abs(k))) * n)


# Of vectors a, b and c, whose components lie between -1 and 1.
FORMULAS = {
    "radians(a) + degrees(b)": lambda a, b, c: np.radians(a) + np.degrees(b),
    "sin(9.0 * a) + cos(9.0 * b) + tan(c)": lambda a, b, c: (
        np.sin(9 * a) + np.cos(9 * b) + np.tan(c)
    ),
    "asin(a)": lambda a, b, c: np.arcsin(a),
    "acos(a)": lambda a, b, c: np.arccos(a),
    "atan(a, b)": lambda a, b, c: np.arctan2(a, b),
    "atan(a / b)": lambda a, b, c: np.arctan(a / b),
    "pow(abs(a), b) + exp(c) + exp2(b)": lambda a, b, c: abs(a) ** b + np.exp(c) + 2**b,
    "log(abs(a)) - log2(abs(b))": lambda a, b, c: np.log(abs(a)) - np.log2(abs(b)),
    "sqrt(abs(a)) + inversesqrt(abs(b))": lambda a, b, c: abs(a) ** 0.5 + abs(b) ** -0.5,
    "sign(a) + floor(3.0 * b) * ceil(3.0 * c)": lambda a, b, c: (
        np.sign(a) + np.floor(3 * b) * np.ceil(3 * c)
    ),
    "fract(3.0 * a) + mod(b, c)": lambda a, b, c: 3 * a % 1 + b % c,
    "min(a, b) + max(a, c.x)": lambda a, b, c: np.minimum(a, b) + np.maximum(a, c[:, :1]),
    "clamp(a, -0.5, 0.25) + clamp(b, 0.0, 1.0)": lambda a, b, c: a.clip(-0.5, 0.25) + b.clip(0, 1),
    "mix(a, b, c)": lambda a, b, c: a * (1 - c) + b * c,
    "step(a, b) + step(c.x, a)": lambda a, b, c: 1.0 * (b >= a) + (a >= c[:, :1]),
    "smoothstep(a - 1.5, b + 1.5, c)": lambda a, b, c: smoothstep(a - 1.5, b + 1.5, c),
    "smoothstep(-0.5, 0.5, c)": lambda a, b, c: smoothstep(-0.5, 0.5, c),
    "a * length(b) + distance(a, c)": lambda a, b, c: (
        a * dot(b, b) ** 0.5 + dot(a - c, a - c) ** 0.5
    ),
    "cross(a, b) + normalize(c)": lambda a, b, c: np.cross(a, b) + unit(c),
    "vec3(normalize(a.xy), normalize(b.x))": lambda a, b, c: np.c_[
        unit(a[:, :2]), np.sign(b[:, 0])
    ],
    "faceforward(a, b, c)": lambda a, b, c: np.where(dot(c, b) < 0, a, -a),
    "reflect(a, b)": lambda a, b, c: a - 2 * dot(b, a) * b,
    "refract(normalize(a), normalize(b), 1.3)": lambda a, b, c: refract(unit(a), unit(b), 1.3),
    "vec3(lessThan(a, b)) + 2.0 * vec3(not(greaterThanEqual(a, c)))": lambda a, b, c: (
        (a < b) + 2.0 * (a < c)
    ),
    "vec3(any(lessThanEqual(a, b)), all(greaterThan(a, c)), equal(a, a) == notEqual(a, b))": (
        lambda a, b, c: np.c_[(a <= b).any(1), (a > c).all(1), np.ones(len(a))]
    ),
    "outerProduct(a, b) * c": lambda a, b, c: a * dot(b, c),
    "transpose(mat3(a, b, c)) * a": lambda a, b, c: np.c_[dot(a, a), dot(b, a), dot(c, a)],
    "matrixCompMult(mat2x3(a, b), mat2x3(c, c)) * vec2(1, 2)": lambda a, b, c: (a + 2 * b) * c,
}
A, B, C = np.random.default_rng(7).uniform(-1, 1, (3, 200, 3)).astype(np.float32).astype(float)


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("level", [0, 1])
def test_at_run_time(formula, level):
    source = f"#version 120\nvec3 f(vec3 a, vec3 b, vec3 c) {{ return {formula}; }}"
    values = slangpy.call(source, "f", A, B, C, options=slangpy.Options(optimize=level))
    np.testing.assert_allclose(values, FORMULAS[formula](A, B, C), rtol=1e-5, atol=2e-5)


@pytest.mark.parametrize("formula", FORMULAS)
def test_as_a_constant(formula):
    given = [
        f"const vec3 {n} = vec3{tuple(v[0].tolist())};"
        for n, v in zip("abc", (A, B, C), strict=True)
    ]
    source = f"#version 120\n{' '.join(given)} const vec3 k = {formula}; vec3 f() {{ return k; }}"
    expected = FORMULAS[formula](A, B, C)[0]
    np.testing.assert_allclose(slangpy.call(source, "f"), expected, rtol=1e-5, atol=2e-5)


def test_edges_of_the_domains():
    source = """vec4 f(float zero, float one) {
        return vec4(sqrt(zero), atan(one, zero), atan(zero, -one), asin(one) + acos(one));
    }"""
    expected = [0, np.pi / 2, np.pi, np.pi / 2]
    np.testing.assert_allclose(slangpy.call(source, "f", 0.0, 1.0), expected, atol=1e-6)
