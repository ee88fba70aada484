"""Types and precisions as the target spells them, and the structs that this takes.

Every struct is defined at the top of the text. Two kinds of type that the target lacks become
structs too: an array that is the element of another, and in ES a matrix that is not square.

    float[2][3]    struct float_3 { float at[3]; };  float_3[2]
    mat2x3         struct mat2x3_ { vec3 c0; vec3 c1; };
"""

from collections import Counter
from typing import Final

from slangpy.base.source import Span
from slangpy.tree.operations import Variable
from slangpy.tree.types import (
    ArrayType,
    Base,
    Field,
    SamplerType,
    StructType,
    Type,
    element_of,
    without_arrays,
)
from slangpy.writer.module import Module
from slangpy.writer.names import BUILT_IN, INTERFACE, Name, legal
from slangpy.writer.text import INDENT

INNER_ARRAY: Final = "at"

# How the names of the structs that the targets have already end.
_STATE: Final = ("Parameters", "Products")
_ES_STATE: Final = ("DepthRangeParameters",)
_DESKTOP_SAMPLERS: Final = {
    "RECT": "GL_ARB_texture_rectangle",
    "1D_ARRAY": "GL_EXT_texture_array",
    "2D_ARRAY": "GL_EXT_texture_array",
}
_ES_SAMPLERS: Final = {
    "sampler2D": "",
    "samplerCube": "",
    "sampler3D": "GL_OES_texture_3D",
    "sampler2DShadow": "GL_EXT_shadow_samplers",
}


class Struct:
    def __init__(self, name: Name, fields: list[str]) -> None:
        self.name = name
        self.fields = fields


class Types:
    def __init__(self, module: Module) -> None:
        self.definitions: list[str] = []  # of the structs, each after those that it holds
        self._module = module
        self._structs: dict[Type, Struct] = {}
        self._defined: set[Name] = set()
        self._defaults = _usual_precisions(module)
        self._classes = ["float", "int"]  # the kinds of type that need a default precision

    def declaration(self, type: Type, name: str, precision: str, span: Span) -> str:
        """'lowp vec4 colors[2]'."""
        stem = self._precision(type, precision)
        if isinstance(type, ArrayType):
            return f"{stem}{self.single(type.element, span)} {name}[{type.length}]"
        return f"{stem}{self.single(type, span)} {name}"

    def whole(self, type: Type, precision: str, span: Span) -> str:
        """'lowp vec4[2]', as a constructor or a function's result has it."""
        return self.declaration(type, "?", precision, span).replace(" ?", "")

    def single(self, type: Type, span: Span) -> str:
        """The one word for a type. For an array, that is the struct that wraps it."""
        module = self._module
        if type.base is Base.STRUCT or type.base is Base.ARRAY or module.lacks_matrix(type):
            return module.scopes.use(self._struct(type, span).name)
        if isinstance(type, SamplerType):
            self._need_sampler(type, span)
        elif type.base is Base.OPAQUE:
            module.refuse(span, f"type like '{type}'")
        return type.name

    def field(self, type: Type, number: int, span: Span) -> str:
        return self._struct(type, span).fields[number]

    def _need_sampler(self, type: SamplerType, span: Span) -> None:
        module = self._module
        if type.name not in self._classes:
            self._classes.append(type.name)
        if module.es and type.name not in _ES_SAMPLERS:
            module.refuse(span, f"'{type}'")
        elif needed := _ES_SAMPLERS[type.name] if module.es else _DESKTOP_SAMPLERS.get(type.target):
            module.extensions.add(needed)

    def _struct(self, type: Type, span: Span) -> Struct:
        known = self._structs.get(type)
        if known is not None:
            return known
        title, fields = _as_struct(type)
        if not fields:
            self._module.refuse(span, "structs without fields")
        names = _field_names(fields)
        if title.startswith("gl_") and title.endswith(_ES_STATE if self._module.es else _STATE):
            built_in = self._module.names.shared(title, title, BUILT_IN)
            return self._structs.setdefault(type, Struct(built_in, names))
        body = ""
        key = f"struct {title}"
        for name, field in zip(names, fields, strict=True):
            body += f"{INDENT}{self.declaration(field.type, name, field.precision, span)};\n"
            key += f"; {field.precision} {self.declaration(field.type, name, '', span)}"
        # Units and stages each have their own type for what is one struct.
        struct = Struct(self._module.names.shared(key, title, INTERFACE - 1), names)
        self._structs[type] = struct
        if struct.name not in self._defined:
            self._defined.add(struct.name)
            self.definitions.append(f"struct {struct.name.mark} {{\n{body}}};")
        return struct

    def _precision(self, type: Type, precision: str) -> str:
        if not self._module.es or not precision or self._module.lacks_matrix(type):
            return ""
        return "" if precision == self._defaults.get(_class_of(type)) else precision + " "

    def default_precisions(self) -> list[str]:
        """The `precision` statements. A source that has no precisions gets the highest there is."""
        if not self._module.es:
            return []
        if self._module.stage.units[0].is_es:
            defaults = self._defaults
            return [f"precision {defaults.get(kind, 'mediump')} {kind};" for kind in self._classes]
        high = [f"precision highp {kind};" for kind in self._classes]
        if self._module.is_vertex:
            return high
        medium = [line.replace("highp", "mediump") for line in high]
        return ["#ifdef GL_FRAGMENT_PRECISION_HIGH", *high, "#else", *medium, "#endif"]


def _as_struct(type: Type) -> tuple[str, list[Field]]:
    if isinstance(type, StructType):
        return type.name, type.fields
    if isinstance(type, ArrayType):
        return type.name.replace("[", "_").replace("]", ""), [Field(INNER_ARRAY, type)]
    return type.name, [Field(f"c{column}", element_of(type)) for column in range(type.columns)]


def _field_names(fields: list[Field]) -> list[str]:
    taken = {field.name for field in fields}
    names: list[str] = []
    for field in fields:
        name = legal(field.name)
        while name != field.name and name in taken:
            name += "1"
        taken.add(name)
        names.append(name)
    return names


def _class_of(type: Type) -> str:
    """What a `precision` statement calls a type."""
    type = without_arrays(type)
    return "float" if type.base is Base.FLOAT else "int" if type.base is Base.INT else type.name


def _usual_precisions(module: Module) -> dict[str, str]:
    """For each kind of type, the precision that most of the source's variables have."""
    unit = module.stage.units[0]
    if not (module.es and unit.is_es):
        return {}
    counts: Counter[tuple[str, str]] = Counter()
    for scope in unit.scopes:
        for symbol in scope.symbols.values():
            if isinstance(symbol, Variable) and symbol.precision:
                counts[_class_of(symbol.type), symbol.precision] += 1
    usual = {"float": "highp", "int": "highp"} if module.is_vertex else {}
    for (kind, precision), _ in counts.most_common()[::-1]:
        usual[kind] = precision
    return usual
