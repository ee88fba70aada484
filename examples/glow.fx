// A Direct3D 9 effect: a textured surface, with a rim of light in the second technique.

float4x4 WorldViewProjection : WORLDVIEWPROJECTION = {
    0.8, 0, 0, 0,   0, 0.8, 0, 0,   0, 0, -0.5, 0,   0, 0, 0, 1
};
float3 RimColor < string UIName = "Rim colour"; > = { 1, 0.6, 0.2 };

texture Surface;
sampler SurfaceSampler : register(s0) = sampler_state {
    Texture = <Surface>;
    MinFilter = Linear;
    AddressU = Wrap;
};

struct Pixel {
    float4 position : POSITION;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
};

Pixel Transform(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    Pixel pixel = { mul(position, WorldViewProjection), uv, normal };
    return pixel;
}

float4 Shade(Pixel pixel, uniform bool withRim) : COLOR {
    float facing = saturate(normalize(pixel.normal).z);
    float3 color = tex2D(SurfaceSampler, pixel.uv).rgb * facing;
    if (withRim)
        color += RimColor * pow(1 - facing, 2);
    return float4(color, 1);
}

technique Plain {
    pass {
        VertexShader = compile vs_2_0 Transform();
        PixelShader = compile ps_2_0 Shade(false);
    }
}

technique Glow {
    pass {
        CullMode = None;
        VertexShader = compile vs_2_0 Transform();
        PixelShader = compile ps_2_0 Shade(true);
    }
}
