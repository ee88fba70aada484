"""Mesa inside this process, through OSMesa: the reference for verdicts, pixels and ARB assembly.

    pipeline = Glsl(vertex_text, fragment_text)        # or Arb(programs)
    pixels = draw(pipeline, (8, 8), uniforms={"gain": 2.0}, textures={"image": array})

Importing this module raises ModuleNotFoundError without libOSMesa, so that tests can skip. The
driver is llvmpipe, unless GALLIUM_DRIVER names another: softpipe draws divergent loops wrongly.
For state that is not covered here, call `GL` directly.
"""

import ctypes
import ctypes.util
import os
from collections.abc import Mapping, Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slangpy.base.options import FRAGMENT, VERTEX
from slangpy.program.model import UNIFORM, Program
from slangpy.program.slots import FIRST_GENERIC_ATTRIBUTE

if (_LIBRARY_NAME := ctypes.util.find_library("OSMesa")) is None:
    raise ModuleNotFoundError("libOSMesa is not installed (Debian: libosmesa6)", name="OSMesa")
os.environ["PYOPENGL_PLATFORM"] = "osmesa"
os.environ.setdefault("GALLIUM_DRIVER", "llvmpipe")
os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"

from OpenGL import GL, osmesa
from OpenGL.GL.ARB import fragment_program, vertex_program

Floats = NDArray[np.float32]

QUAD: Final = ((-1, -1, 0, 1), (1, -1, 0, 1), (-1, 1, 0, 1), (1, 1, 0, 1))
"""A triangle strip that covers the whole picture."""

_SHADER_KINDS: Final = {VERTEX: GL.GL_VERTEX_SHADER, FRAGMENT: GL.GL_FRAGMENT_SHADER}
_ARB_TARGETS: Final = {
    VERTEX: vertex_program.GL_VERTEX_PROGRAM_ARB,
    FRAGMENT: fragment_program.GL_FRAGMENT_PROGRAM_ARB,
}
_TEXTURE_TARGETS: Final = {
    "1D": GL.GL_TEXTURE_1D,
    "2D": GL.GL_TEXTURE_2D,
    "3D": GL.GL_TEXTURE_3D,
    "CUBE": GL.GL_TEXTURE_CUBE_MAP,
    "RECT": GL.GL_TEXTURE_RECTANGLE,
}
_CONVENTIONAL_SETTERS: Final = {
    "gl_Vertex": "glVertex4fv",
    "gl_Normal": "glNormal3fv",
    "gl_Color": "glColor4fv",
    "gl_SecondaryColor": "glSecondaryColor3fv",
    "gl_FogCoord": "glFogCoordfv",
}

# Drawing goes to a framebuffer object, so the context's own buffer is a single pixel.
_WINDOW: Final = (ctypes.c_ubyte * 4)()
osmesa.OSMesaMakeCurrent(
    osmesa.OSMesaCreateContextExt(osmesa.OSMESA_RGBA, 0, 0, 0, None),
    _WINDOW,
    GL.GL_UNSIGNED_BYTE,
    1,
    1,
)


class MesaError(Exception):
    """Mesa refused a shader or a program. The message is its log."""


class Texture:
    """Texels with the last axis RGBA, or plain depths for a shadow sampler. Row 0 is t = 0.

    A cube has its six faces on the first axis. Coordinates are clamped to the edge.
    """

    def __init__(
        self, texels: ArrayLike, target: str = "2D", linear: bool = False, shadow: bool = False
    ) -> None:
        self.texels = _floats(texels)
        self.target = target
        self.linear = linear
        self.shadow = shadow


class Glsl:
    """A linked GLSL program. Fixed function stands in for a stage that is None."""

    def __init__(
        self, vertex: str | None = None, fragment: str | None = None, separable: bool = False
    ) -> None:
        self._id = GL.glCreateProgram()
        GL.glProgramParameteri(self._id, GL.GL_PROGRAM_SEPARABLE, separable)
        for stage, text in ((VERTEX, vertex), (FRAGMENT, fragment)):
            if text is not None:
                shader = compile_shader(stage, text)
                GL.glAttachShader(self._id, shader)
                GL.glDeleteShader(shader)
        GL.glLinkProgram(self._id)
        if not GL.glGetProgramiv(self._id, GL.GL_LINK_STATUS):
            raise MesaError(GL.glGetProgramInfoLog(self._id).decode(errors="replace"))

    def delete(self) -> None:
        GL.glDeleteProgram(self._id)

    def bind(self, uniforms: Mapping[str, ArrayLike]) -> None:
        GL.glUseProgram(self._id)
        for index in range(GL.glGetProgramiv(self._id, GL.GL_ACTIVE_UNIFORMS)):
            raw_name, length, kind = GL.glGetActiveUniform(self._id, index)
            first = bytes(raw_name).rstrip(b"\0").decode()
            for element in range(length):
                name = f"{first[:-3]}[{element}]" if first.endswith("[0]") else first
                value = _look_up(uniforms, name)
                if value is not None:
                    _set_uniform(GL.glGetUniformLocation(self._id, name), int(kind), value)

    def unbind(self) -> None:
        GL.glUseProgram(0)

    def texture_units(self, names: Sequence[str]) -> list[int | None]:
        for unit, name in enumerate(names):
            GL.glUniform1i(GL.glGetUniformLocation(self._id, name), unit)
        return list(range(len(names)))

    def attribute(self, name: str) -> int | None:
        location: int = GL.glGetAttribLocation(self._id, name)
        return None if location < 0 else location


class Arb:
    """Programs that were compiled with emit="arb", used through their text and their tables."""

    def __init__(self, programs: Sequence[Program]) -> None:
        self._programs = programs
        self._ids = [load_arb(program.stage, program.text) for program in programs]

    def delete(self) -> None:
        vertex_program.glDeleteProgramsARB(len(self._ids), self._ids)

    def bind(self, uniforms: Mapping[str, ArrayLike]) -> None:
        for program, identifier in zip(self._programs, self._ids, strict=True):
            target = _ARB_TARGETS[program.stage]
            GL.glEnable(target)
            vertex_program.glBindProgramARB(target, identifier)
            for index, parameter in enumerate(program.parameters):
                if parameter.file != UNIFORM:
                    continue
                value = _look_up(uniforms, parameter.name)
                if value is None:
                    value = _floats(parameter.values)
                elif parameter.type.startswith("mat"):
                    value = value.reshape(int(parameter.type[3]), -1)[parameter.column]
                vertex_program.glProgramLocalParameter4fARB(target, index, *_padded(value.ravel()))

    def unbind(self) -> None:
        for program in self._programs:
            GL.glDisable(_ARB_TARGETS[program.stage])

    def texture_units(self, names: Sequence[str]) -> list[int | None]:
        units = {sampler.name: unit for unit, sampler in enumerate(self._programs[-1].samplers)}
        return [units.get(name) for name in names]

    def attribute(self, name: str) -> int | None:
        for slot in self._programs[0].inputs:
            if self._programs[0].stage == VERTEX and slot.name == name:
                return slot.index - FIRST_GENERIC_ATTRIBUTE
        return None


def compile_shader(stage: str, text: str) -> int:
    shader: int = GL.glCreateShader(_SHADER_KINDS[stage])
    GL.glShaderSource(shader, text.encode())
    GL.glCompileShader(shader)
    if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
        raise MesaError(GL.glGetShaderInfoLog(shader).decode(errors="replace"))
    return shader


def load_arb(stage: str, text: str) -> int:
    identifier = int(vertex_program.glGenProgramsARB(1))
    target, data = _ARB_TARGETS[stage], text.encode()
    vertex_program.glBindProgramARB(target, identifier)
    try:
        ascii_format = vertex_program.GL_PROGRAM_FORMAT_ASCII_ARB
        vertex_program.glProgramStringARB(target, ascii_format, len(data), data)
    except GL.GLError:
        log = GL.glGetString(vertex_program.GL_PROGRAM_ERROR_STRING_ARB)
        raise MesaError(log.decode(errors="replace")) from None
    return identifier


def draw(
    pipeline: Glsl | Arb,
    size: tuple[int, int],
    uniforms: Mapping[str, ArrayLike] | None = None,
    textures: Mapping[str, Texture | ArrayLike] | None = None,
    attributes: Mapping[str, ArrayLike] | None = None,
    points: bool = False,
    background: float = 0.0,
) -> Floats:
    """Unclamped RGBA pixels, indexed [y, x] with y = 0 at the bottom.

    Each attribute has a row for each vertex of a triangle strip, or for each point. gl_Vertex is
    QUAD unless given. A matrix uniform lists its columns. An array is given whole, or element by
    element, and a struct field by field: 'lights[1].color'.
    """
    width, height = size
    framebuffer, renderbuffer = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(1)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, renderbuffer)
    GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_RGBA32F, width, height)
    GL.glFramebufferRenderbuffer(
        GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, renderbuffer
    )
    GL.glViewport(0, 0, width, height)
    GL.glClearColor(background, background, background, background)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)

    textures = textures or {}
    uploaded: list[int] = []
    try:
        pipeline.bind(uniforms or {})
        for name, unit in zip(textures, pipeline.texture_units(list(textures)), strict=True):
            given = textures[name]
            if unit is not None:
                uploaded.append(
                    _upload(unit, given if isinstance(given, Texture) else Texture(given))
                )
        _send_vertices(pipeline, {"gl_Vertex": QUAD, **(attributes or {})}, points)
        pixels = GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_FLOAT)
    finally:
        pipeline.unbind()
        GL.glDeleteTextures(uploaded)
        GL.glDeleteFramebuffers(1, [framebuffer])
        GL.glDeleteRenderbuffers(1, [renderbuffer])
    return _floats(pixels).reshape(height, width, 4)


def _floats(value: ArrayLike) -> Floats:
    return np.ascontiguousarray(value, dtype=np.float32)


def _padded(value: Floats) -> Floats:
    return _floats([*value, *(0, 0, 0, 1)[len(value) :]])


def _look_up(uniforms: Mapping[str, ArrayLike], name: str) -> Floats | None:
    if name in uniforms:
        return _floats(uniforms[name])
    array, _, index = name.rpartition("[")
    if name.endswith("]") and array in uniforms:
        return _floats(_floats(uniforms[array])[int(index[:-1])])
    return None


def _set_uniform(location: int, kind: int, value: Floats) -> None:
    for shape in ("2", "3", "4", "2x3", "2x4", "3x2", "3x4", "4x2", "4x3"):
        if kind == getattr(GL, f"GL_FLOAT_MAT{shape}"):
            getattr(GL, f"glUniformMatrix{shape}fv")(location, 1, False, value)
            return
    if kind in (GL.GL_INT, GL.GL_INT_VEC2, GL.GL_INT_VEC3, GL.GL_INT_VEC4):
        getattr(GL, f"glUniform{value.size}iv")(location, 1, value.astype(np.int32))
    else:
        getattr(GL, f"glUniform{value.size}fv")(location, 1, value)


def _upload(unit: int, texture: Texture) -> int:
    identifier = int(GL.glGenTextures(1))
    target = _TEXTURE_TARGETS[texture.target]
    GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
    GL.glBindTexture(target, identifier)
    stored, layout = GL.GL_RGBA32F, GL.GL_RGBA
    if texture.shadow:
        stored, layout = GL.GL_DEPTH_COMPONENT32F, GL.GL_DEPTH_COMPONENT
        GL.glTexParameteri(target, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_R_TO_TEXTURE)
    images: list[tuple[Any, Floats]] = [(target, texture.texels)]
    if texture.target == "CUBE":
        images = list(enumerate(texture.texels, GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X))
    for face, texels in images:
        sizes = (texels.shape if texture.shadow else texels.shape[:-1])[::-1]
        define = getattr(GL, f"glTexImage{len(sizes)}D")
        define(face, 0, stored, *sizes, 0, layout, GL.GL_FLOAT, texels)
    for setting in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
        GL.glTexParameteri(target, setting, GL.GL_LINEAR if texture.linear else GL.GL_NEAREST)
    for setting in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T, GL.GL_TEXTURE_WRAP_R):
        GL.glTexParameteri(target, setting, GL.GL_CLAMP_TO_EDGE)
    return identifier


def _send_vertices(pipeline: Glsl | Arb, attributes: dict[str, ArrayLike], points: bool) -> None:
    rows = {name: _floats(values) for name, values in attributes.items()}
    generic = {name: pipeline.attribute(name) for name in rows if not name.startswith("gl_")}
    # Position, or generic attribute 0 in its place, ends a vertex and so comes last.
    last = next((name for name, number in generic.items() if number == 0), "gl_Vertex")
    names = [name for name in rows if name not in (last, "gl_Vertex")] + [last]
    # Errors cannot be asked for between glBegin and glEnd, so these calls bypass PyOpenGL's checks.
    library = ctypes.CDLL(_LIBRARY_NAME)
    library.glBegin(GL.GL_POINTS if points else GL.GL_TRIANGLE_STRIP)
    for vertex in range(len(rows[last])):
        for name in names:
            value = _padded(rows[name][vertex].ravel())
            pointer = value.ctypes.data_as(ctypes.c_void_p)
            if name.startswith("gl_MultiTexCoord"):
                library.glMultiTexCoord4fv(GL.GL_TEXTURE0 + int(name[-1]), pointer)
            elif name.startswith("gl_"):
                getattr(library, _CONVENTIONAL_SETTERS[name])(pointer)
            elif generic[name] is not None:
                library.glVertexAttrib4fv(generic[name], pointer)
    library.glEnd()
