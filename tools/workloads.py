"""Shaders that the benchmark makes for itself."""

from collections.abc import Callable
from typing import Final

SMALL: Final = """\
#version 110
uniform sampler2D image;
uniform vec4 tint;
varying vec2 uv;
void main() {
    gl_FragColor = texture2D(image, uv) * tint;
}
"""

LIT_VERTEX: Final = """\
varying vec3 normal;
varying vec2 uv;
void main() {
    normal = vec3(gl_Vertex.xy, 1.0);
    uv = gl_Vertex.xy * 0.5 + 0.5;
    gl_Position = gl_Vertex;
}
"""
LIT_FRAGMENT: Final = """\
uniform sampler2D image;
uniform vec3 light;
varying vec3 normal;
varying vec2 uv;
void main() {
    vec3 n = normalize(normal), l = normalize(light);
    float diffuse = max(dot(n, l), 0.0);
    float specular = pow(max(reflect(-l, n).z, 0.0), 24.0);
    gl_FragColor = vec4(texture2D(image, uv).rgb * (0.2 + 0.8 * diffuse) + specular, 1.0);
}
"""


def _shader(count: int, line: str, ending: str = "", function: str = "") -> str:
    """Each template is repeated `count` times, with # replaced by the number of the round."""

    def repeated(template: str) -> str:
        return "".join(template.replace("#", str(number)) + "\n" for number in range(count))

    return (
        f"uniform vec4 u;\n{function and repeated(function)}"
        f"void main() {{\nvec4 c = gl_Color;\n{repeated(line)}{ending and repeated(ending)}"
        "gl_FragColor = c;\n}\n"
    )


# Programs of a given size. Every value reaches the output, so nothing can be optimised away.
GROWING: Final[dict[str, Callable[[int], str]]] = {
    "statements": lambda count: _shader(count, "c = c.yzwx * u + #.5;"),
    "live variables": lambda count: _shader(
        count, "vec4 v# = c = fract(c.yzwx * u);", "c = c.wxyz * v# + u;"
    ),
    "branches": lambda count: _shader(
        count, "if (c.x > u.y) c = fract(c.yzwx * #.5); else c += sin(c.wzyx * u);"
    ),
    "functions": lambda count: _shader(
        count, "c = f#(c);", function="vec4 f#(vec4 v) { return v.yzwx * u + #.5; }"
    ),
}
