"""Measurements that the benchmark must take inside another process. Each prints JSON.

    python tools/probes.py PROBE FILE...

The benchmark runs this file by its path, with the interpreter that belongs to the build under test.
So it imports only what a probe needs, inside that probe.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final

COMPILES: Final = 10_000
PICTURE_SIDE: Final = 512
LIGHT: Final = (0.3, 0.5, 1.0)


def mesa_compile(files: list[Path]) -> dict[str, float]:
    """Seconds in Mesa's compile and link calls, each shader a separable program."""
    from tools import mesa

    seconds, refused = 0.0, 0
    for file in files:
        text = file.read_text(encoding="utf-8")
        vertex, fragment = (text, None) if file.suffix == ".vert" else (None, text)
        start = time.perf_counter()
        try:
            mesa.Glsl(vertex, fragment, separable=True)
        except mesa.MesaError:
            refused += 1
        seconds += time.perf_counter() - start
    return {"seconds": seconds, "refused": refused}


def mesa_draw(files: list[Path]) -> dict[str, float]:
    """Seconds to draw a linked pair with a texture, and read the pixels back."""
    import numpy as np
    from PIL import Image

    from tools import mesa

    pipeline = mesa.Glsl(files[0].read_text(), files[1].read_text())
    image = mesa.Texture(np.asarray(Image.open(files[2]).convert("RGBA")) / 255, linear=True)
    start = time.perf_counter()
    mesa.draw(pipeline, (PICTURE_SIDE, PICTURE_SIDE), {"light": LIGHT}, {"image": image})
    return {"seconds": time.perf_counter() - start}


def draw(files: list[Path]) -> dict[str, float]:
    """The same as `mesa_draw`, on our machine."""
    import numpy as np
    from PIL import Image

    import slangpy
    from slangpy.machine.binding import bind
    from slangpy.machine.framebuffer import Framebuffer
    from slangpy.machine.glstate import GLState
    from slangpy.machine.pipeline import Pipeline, Settings
    from slangpy.machine.scene import Scene
    from slangpy.machine.shader import Shader
    from slangpy.machine.texture import Texture

    vertex, fragment = map(Shader, slangpy.link(files[:2]).programs)
    texels = np.asarray(Image.open(files[2]).convert("RGBA")) / 255
    start = time.perf_counter()
    image = Texture(texels, min_filter="linear", mag_filter="linear", wrap="clamp_to_edge")
    state, frame = GLState(), Framebuffer(PICTURE_SIDE, PICTURE_SIDE, 1)
    bind([vertex, fragment], state, {"light": LIGHT, "image": image})
    scene = Scene("quad", PICTURE_SIDE, PICTURE_SIDE)
    attributes = {slot.index: scene.attribute(slot) for slot in vertex.program.inputs}
    pipeline = Pipeline(vertex, fragment, frame, state, Settings())
    pipeline.draw("triangles", attributes, scene.vertices)
    frame.colors(0)
    return {"seconds": time.perf_counter() - start}


def residence(files: list[Path]) -> dict[str, float]:
    """Resident megabytes after each tenth of many compiles, going round the files."""
    import resource

    import slangpy

    sizes = {}
    for done in range(1, COMPILES + 1):
        slangpy.compile(files[done % len(files)])
        if done % (COMPILES // 10) == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            sizes[str(done)] = pages * resource.getpagesize() / 1e6
    return sizes


PROBES: Final[dict[str, Callable[[list[Path]], dict[str, float]]]] = {
    probe.__name__: probe for probe in (mesa_compile, mesa_draw, draw, residence)
}

if __name__ == "__main__":
    print(json.dumps(PROBES[sys.argv[1]]([Path(word) for word in sys.argv[2:]])))
