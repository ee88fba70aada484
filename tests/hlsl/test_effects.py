"""Effects, and what reflection reports."""

import json
from pathlib import Path

import slangpy

GLOW = Path(__file__).parents[2] / "examples" / "glow.fx"

XNA = """
int ShaderIndex = 0;
float4 Tint : register(ps, c3) : register(vs, c7);
float4 VS(float4 p : POSITION) : POSITION { return p; }
float4 PS(uniform int n, uniform float4 tint) : COLOR { return n * tint; }
float4 Unused(uint n : TEXCOORD) : COLOR { return n << 1; }
PixelShader Shaders[3] = { compile ps_2_0 PS(1, 2), compile ps_2_0 PS(1 + 2, Tint), NULL };
int Indices[2] = { 1, 0 };
Technique Basic < int order = 2; > {
    Pass { VertexShader = compile vs_2_0 VS(); PixelShader = (Shaders[Indices[ShaderIndex]]); }
}
Technique Fixed { Pass P { pixelshader = <Shaders[0]>; ZEnable = FALSE; FogColor = 0xFF; } }
"""

DIRECT3D_10 = """
Texture2D Image : register(t1);
SamplerState Smooth { filter = MIN_MAG_MIP_LINEAR; ADDRESSU = Clamp; BorderColor = float4(1, 0, 0, 1); };
BlendState Add { BlendEnable[0] = TRUE; };
cbuffer Frame : register(b2) { float3 a; float2 b; float4x3 m; float c[2]; float d; row_major float2x4 r; }
cbuffer Chosen { float2 e : packoffset(c1.z); float f : packoffset(c0) < string n = "a" "b"; >= 2; }
struct V { float4 p : SV_Position; };
float4 PS() : SV_Target { return Image.Sample(Smooth, b); }
[maxvertexcount(1)] void GS(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }
technique10 A { pass { SetGeometryShader(NULL); SetPixelShader(CompileShader(ps_4_0, PS()));
                       SetBlendState(Add, float4(0, 0, 0, 0), 0xFFFFFFFF); } }
technique11 B { pass { SetGeometryShader(CompileShader(gs_4_0, GS())); } }
"""  # noqa: E501


def uniforms_of(program):
    return {uniform["name"]: uniform for uniform in program.reflection["uniforms"]}


def test_every_named_shader_is_compiled_with_its_arguments(compiled):
    programs = compiled(XNA, "a.fx")
    assert [(p.stage, p.entry) for p in programs] == [
        ("frag", "PS"),
        ("frag", "PS"),
        ("vert", "VS"),
    ]
    colors = [slangpy.run(p, {}, {"Tint": [1, 2, 3, 4]})["gl_FragColor"] for p in programs[:2]]
    assert [color.tolist() for color in colors] == [[2, 2, 2, 2], [3, 6, 9, 12]]
    assert programs[1].reflection["arguments"] == {"n": 3, "tint": "Tint"}


def test_technique_stage_and_entry_choose_among_them(compiled):
    assert [p.reflection["shader"] for p in compiled(XNA, technique="Fixed")] == [0]
    assert [p.entry for p in compiled(XNA, stage="vert")] == ["VS"]
    assert len(compiled(XNA, technique="Basic", entry="PS")) == 2
    [unbound] = compiled(XNA, entry="PS")
    assert {parameter.name for parameter in unbound.parameters} >= {"n", "tint"}


def test_direct3d_9_reflection(compiled):
    program = compiled(XNA)[0]
    basic, fixed = program.reflection["techniques"]
    assert basic["annotations"] == {"order": 2}
    choice = {"pixel_index": "Indices[ShaderIndex]", "pixel": [0, 1, None]}
    assert basic["passes"] == [{"name": "", "vertex": [2], "states": {}, **choice}]
    assert fixed["passes"][0]["states"] == {"ZEnable": False, "FogColor": 255}
    tint = {"name": "Tint", "type": "float4", "register_ps": "c3", "register_vs": "c7"}
    assert uniforms_of(program)["Tint"] == tint
    assert uniforms_of(program)["Indices"]["default"] == [1, 0]


def test_direct3d_10_reflection(compiled):
    [program] = compiled(DIRECT3D_10, technique="A")
    reflection = json.loads(json.dumps(program.reflection, allow_nan=False))
    uniforms = uniforms_of(program)
    offsets = [uniforms[name]["offset"] for name in "abmcdref"]
    assert offsets == [0, 16, 32, 80, 100, 112, 24, 0]
    assert reflection["buffers"][0] == {"name": "Frame", "register": "b2", "size": 144}
    assert (uniforms["f"]["annotations"], uniforms["f"]["default"]) == ({"n": "ab"}, 2)
    states = {"Filter": "MIN_MAG_MIP_LINEAR", "AddressU": "Clamp", "BorderColor": [1, 0, 0, 1]}
    assert uniforms["Smooth"]["states"] == states
    assert uniforms["Add"]["states"] == {"BlendEnable[0]": True}
    assert reflection["samplers"] == [{"name": "Image", "texture": "Image", "sampler": "Smooth"}]
    blend = reflection["techniques"][0]["passes"][0]["states"]["SetBlendState"]
    assert blend == ["Add", [0, 0, 0, 0], 0xFFFFFFFF]


def test_a_geometry_shader_is_checked_but_not_compiled(errors):
    assert not errors(DIRECT3D_10, slangpy.check)
    [error] = errors(DIRECT3D_10)
    assert (error.code, error.line) == ("inexpressible", 12)


def test_the_example_links_and_emits_everything():
    for emit in ("listing", "arb", "glsl", "essl"):
        options = slangpy.Options(technique="Glow", emit=emit)
        vertex, pixel = slangpy.link([GLOW], options).programs
        assert vertex.text != pixel.text != ""
    sampler = {"name": "SurfaceSampler", "texture": "Surface", "sampler": "SurfaceSampler"}
    assert pixel.reflection["samplers"] == [sampler]
    assert uniforms_of(pixel)["WorldViewProjection"]["semantic"] == "WORLDVIEWPROJECTION"


def test_the_spellings_of_old_effects(compiled):
    text = """
        string Category = "Effects\\\\Old";
        float Script : STANDARDSGLOBAL < string Order = "standard"; int3 Range = {0, 1, 2}; > = 1;
        shared uniform extern row_major half4x4 World : World;
        texture Texture < string ResourceName = "a.dds"; >;
        textureCUBE Sky;
        sampler2D A : register(s0) = sampler_state { texture = (Texture); magfilter = linear; };
        samplerCUBE B = sampler_state { Texture = <Sky>; MipMapLodBias = -0.5; };
        typedef struct { float4 c : COLOR0; } Out;
        struct Light { float4 c; };
        Light Light;
        layout(binding = 1) cbuffer { unsigned int count; Buffer<vector<float, 2>> list; };
        inline Out main(in float3 uv : TEXCOORD0_centroid, bool flag) {
            Out o = { tex2D(A, uv.xy) + texCUBE(B, uv) * Light.c * flag };
            return (o);
        };
        fxgroup G { technique11 Empty {} }
        technique Default < string Script = "Pass=p0;"; > {
            pass p0 < > {
                ColorWriteEnable = RED | GREEN; Sampler[0] = (A); Texture[1] = <Sky>;
                VertexShader = null; PixelShader = compile ps_1_1 main(TRUE);
            };
        };"""
    [program] = compiled(text)
    uniforms = uniforms_of(program)
    assert uniforms["Category"]["default"] == "Effects\\Old"
    assert uniforms["Script"]["annotations"] == {"Order": "standard", "Range": [0, 1, 2]}
    assert uniforms["A"]["states"] == {"Texture": "Texture", "MagFilter": "linear"}
    assert uniforms["B"]["states"] == {"Texture": "Sky", "MipMapLodBias": -0.5}
    assert [slot.name for slot in program.inputs] == ["gl_TexCoord[0]"]
    states = program.reflection["techniques"][1]["passes"][0]["states"]
    assert states == {"ColorWriteEnable": "RED | GREEN", "Sampler[0]": "A", "Texture[1]": "Sky"}
