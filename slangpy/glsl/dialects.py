"""The three dialects of GLSL and their extensions, as data that the rules consult."""

from typing import Final

from slangpy.tree.types import NAMED_TYPES

_RESERVED: Final = (
    "asm class union enum typedef template this packed goto switch default inline noinline "
    "volatile public static extern external interface long short double half fixed unsigned "
    "input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler2DRect "
    "sampler3DRect sampler2DRectShadow sizeof cast namespace using"
)
_DESKTOP_SAMPLERS: Final = "sampler1D sampler3D sampler1DShadow sampler2DShadow"
PRECISIONS: Final = ("lowp", "mediump", "highp")
RESERVED: Final = "reserved"


class Dialect:
    def __init__(self, version: int) -> None:
        es = version == 100
        modern = version == 120
        self.version = version
        self.is_es = es
        self.name = "GLSL ES 1.00" if es else f"GLSL 1.{version % 100}"
        # What the built-in library's conditions can ask for.
        self.features = ["es"] if es else ["desktop", str(version)]

        self.implicit_conversions = modern
        self.arrays_as_values = modern  # array types, constructors, =, ==, .length()
        self.unsized_arrays = not es
        self.array_out_parameters = version != 110
        self.uniform_initializers = modern
        self.float_suffix = modern
        self.matrix_from_matrix = version != 110
        self.constant_builtin_calls = version != 110
        self.constant_sequences = version != 120
        self.constant_global_initializers = es
        self.local_prototypes = version == 110
        self.embedded_structs = version == 110
        self.functions_have_own_names = version == 110  # a variable does not hide a function
        self.functions_hide_builtins = not es
        self.unnamed_parameters = version != 110  # in a definition
        self.repeated_prototypes = not es
        self.precisions = es

        # Each keyword's terminal in the grammar, or RESERVED.
        self.keywords: dict[str, str] = {}
        self._add(RESERVED, _RESERVED)
        self._add("QUALIFIER", "attribute const uniform varying in out inout")
        self._add("JUMP", "break continue discard")
        self._add("BOOLEAN", "true false")
        for word in ("do", "for", "while", "if", "else", "return", "struct"):
            self._add(word.upper(), word)
        for name in NAMED_TYPES:
            if not name.startswith("sampler") and (modern or name[4:5] != "x"):
                self._add("TYPE", name)
        self._add("TYPE", "sampler2D samplerCube")
        self._add(RESERVED if es else "TYPE", _DESKTOP_SAMPLERS)
        if version != 110:
            self._add("QUALIFIER", "invariant lowp mediump highp")
            self._add("PRECISION", "precision")
        if modern:
            self._add("QUALIFIER", "centroid")
        if es:
            self._add(RESERVED, "flat superp")

    def _add(self, terminal: str, words: str) -> None:
        for word in words.split():
            self.keywords[word] = terminal


DIALECTS: Final = {version: Dialect(version) for version in (110, 120, 100)}


class Extension:
    """Its built-ins are marked with its name in the library."""

    def __init__(self, is_es: bool, types: str = "", on_by_default: bool = False) -> None:
        self.is_es = is_es
        self.keywords = dict.fromkeys(types.split(), "TYPE")
        self.on_by_default = on_by_default


DRAW_BUFFERS: Final = "GL_EXT_draw_buffers"
FRAGMENT_COORD_CONVENTIONS: Final = "GL_ARB_fragment_coord_conventions"

EXTENSIONS: Final = {
    "GL_ARB_texture_rectangle": Extension(False, "sampler2DRect sampler2DRectShadow", True),
    "GL_ARB_draw_buffers": Extension(False),
    "GL_ARB_shader_texture_lod": Extension(False),
    FRAGMENT_COORD_CONVENTIONS: Extension(False),
    "GL_EXT_texture_array": Extension(
        False, "sampler1DArray sampler2DArray sampler1DArrayShadow sampler2DArrayShadow"
    ),
    "GL_OES_standard_derivatives": Extension(True),
    "GL_OES_texture_3D": Extension(True, "sampler3D"),
    "GL_EXT_frag_depth": Extension(True),
    "GL_EXT_shader_texture_lod": Extension(True),
    "GL_EXT_shadow_samplers": Extension(True, "sampler2DShadow"),
    DRAW_BUFFERS: Extension(True),
}
EXTENSIONS[FRAGMENT_COORD_CONVENTIONS].keywords["layout"] = "LAYOUT"
