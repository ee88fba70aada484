import numpy as np
import pytest

import slangpy
from slangpy import Options, Source
from slangpy.base.render import render


@pytest.fixture(scope="session")
def compiled():
    """The programs of an HLSL text."""

    def compiled(text, name="a.hlsl", **options):
        result = slangpy.compile(Source(text, name), Options(**options))
        assert result.ok, "".join(map(render, result.diagnostics))
        return result.programs

    return compiled


@pytest.fixture(scope="session")
def outputs(compiled):
    """Runs an entry point as it is and by way of its GLSL, which must give the same."""

    def outputs(text, inputs=None, uniforms=None, **options):
        [program] = compiled(text, emit="glsl", **options)
        [again] = compiled(program.text, f"a.{program.stage}")
        found = slangpy.run(program, inputs, uniforms)
        for name, value in slangpy.run(again, inputs, uniforms).items():
            np.testing.assert_allclose(value, found[name], 1e-4, 1e-5, err_msg=program.text)
        return found

    return outputs


@pytest.fixture(scope="session")
def color(outputs):
    """What the body of a pixel shader returns, given the inputs a = (1, 2, 3, 4) and b."""

    def color(body, before="", b=(-1.5, 0.5, 2.5, -0.25), **uniforms):
        head = "float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR"
        inputs = {"gl_TexCoord[0]": [1.0, 2.0, 3.0, 4.0], "gl_TexCoord[1]": list(b)}
        found = outputs(f"{before}\n{head} {{ {body} }}", inputs, uniforms)
        return pytest.approx(found["gl_FragColor"].tolist(), rel=2e-5, abs=2e-5)

    return color


@pytest.fixture(scope="session")
def errors():
    """The errors of a compile, or of a check."""

    def errors(text, step=slangpy.compile, **options):
        result = step(Source(text, "a.hlsl"), Options(**options))
        return [d for d in result.diagnostics if d.severity == "error"]

    return errors
