"""Where each built-in uniform lives in GL state, under the names of ARB_vertex_program.

Two values have no name in ARB and get one here: `state.normalScale` and
`state.light[n].spot.cutoff`, each in x.
"""

from typing import Final

# A part of a built-in uniform, with its array index left out: its register, and the component
# that it starts at.
_BINDINGS: Final[dict[str, tuple[str, int]]] = {}


def _bind_vectors(variable: str, state: str, fields: str) -> None:
    for field in fields.split():
        _BINDINGS[f"{variable}.{field}"] = (f"{state}.{field}", 0)


def _bind_scalars(variable: str, state: str, fields: str) -> None:
    for component, field in enumerate(fields.split()):
        _BINDINGS[f"{variable}.{field}"] = (state, component)


def _bind_matrices() -> None:
    # ARB names rows, and a register holds a column: a row of the transpose.
    forms = {"": ".transpose", "Transpose": "", "Inverse": ".invtrans"}
    forms["InverseTranspose"] = ".inverse"
    for variable, state in (
        ("ModelView", "modelview"),
        ("Projection", "projection"),
        ("ModelViewProjection", "mvp"),
        ("Texture", "texture[{index}]"),
    ):
        for suffix, form in forms.items():
            _BINDINGS[f"gl_{variable}Matrix{suffix}"] = (f"matrix.{state}{form}.row[{{column}}]", 0)
    _BINDINGS["gl_NormalMatrix"] = _BINDINGS["gl_ModelViewMatrixInverseTranspose"]
    _BINDINGS["gl_NormalScale"] = ("normalScale", 0)


def _bind_lighting() -> None:
    light = "light[{index}]"
    _bind_vectors("gl_LightSource", light, "ambient diffuse specular position")
    _BINDINGS["gl_LightSource.halfVector"] = (f"{light}.half", 0)
    _BINDINGS["gl_LightSource.spotDirection"] = (f"{light}.spot.direction", 0)
    _BINDINGS["gl_LightSource.spotCosCutoff"] = (f"{light}.spot.direction", 3)
    _BINDINGS["gl_LightSource.spotCutoff"] = (f"{light}.spot.cutoff", 0)
    attenuation = "constantAttenuation linearAttenuation quadraticAttenuation spotExponent"
    _bind_scalars("gl_LightSource", f"{light}.attenuation", attenuation)
    _bind_vectors("gl_LightModel", "lightmodel", "ambient")
    for side in ("Front", "Back"):
        face = side.lower()
        colors = "ambient diffuse specular"
        _bind_vectors(f"gl_{side}Material", f"material.{face}", f"{colors} emission shininess")
        _bind_vectors(f"gl_{side}LightProduct", f"lightprod[{{index}}].{face}", colors)
        _BINDINGS[f"gl_{side}LightModelProduct.sceneColor"] = (f"lightmodel.{face}.scenecolor", 0)


def _bind_the_rest() -> None:
    _bind_scalars("gl_DepthRange", "depth.range", "near far diff")
    _bind_scalars("gl_Point", "point.size", "size sizeMin sizeMax fadeThresholdSize")
    _bind_scalars(
        "gl_Point",
        "point.attenuation",
        "distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation",
    )
    _bind_vectors("gl_Fog", "fog", "color")
    _bind_scalars("gl_Fog", "fog.params", "density start end scale")
    _BINDINGS["gl_ClipPlane"] = ("clip[{index}].plane", 0)
    _BINDINGS["gl_TextureEnvColor"] = ("texenv[{index}].color", 0)
    for space in ("Eye", "Object"):
        for axis in "STRQ":
            state = f"texgen[{{index}}].{space}.{axis}".lower()
            _BINDINGS[f"gl_{space}Plane{axis}"] = (state, 0)


_bind_matrices()
_bind_lighting()
_bind_the_rest()


def state_binding(name: str, column: int) -> tuple[str, int]:
    """The register and first component of a part such as 'gl_LightSource[1].spotExponent'."""
    variable, _, rest = name.partition("[")
    index, _, field = rest.partition("]")
    pattern, component = _BINDINGS[variable + field]
    return "state." + pattern.format(index=index, column=column), component
