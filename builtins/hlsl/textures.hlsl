// Direct3D 9's lookups. A primitive takes its coordinates in a float4, with the divisor, the bias
// or the level in w, which is where these functions have them too.

float4 tex1D(sampler1D s, float t) { return __tex(s, float4(t, 0, 0, 0)); }
float4 tex2D(sampler2D s, float2 t) { return __tex(s, float4(t, 0, 0)); }
float4 tex3D(sampler3D s, float3 t) { return __tex(s, float4(t, 0)); }
float4 texCUBE(samplerCUBE s, float3 t) { return __tex(s, float4(t, 0)); }

float4 tex1Dbias(sampler1D s, float4 t) { return __txb(s, t); }
float4 tex2Dbias(sampler2D s, float4 t) { return __txb(s, t); }
float4 tex3Dbias(sampler3D s, float4 t) { return __txb(s, t); }
float4 texCUBEbias(samplerCUBE s, float4 t) { return __txb(s, t); }

float4 tex1Dlod(sampler1D s, float4 t) { return __txl(s, t); }
float4 tex2Dlod(sampler2D s, float4 t) { return __txl(s, t); }
float4 tex3Dlod(sampler3D s, float4 t) { return __txl(s, t); }
float4 texCUBElod(samplerCUBE s, float4 t) { return __txl(s, t); }

float4 tex1Dproj(sampler1D s, float4 t) { return __txp(s, t); }
float4 tex2Dproj(sampler2D s, float4 t) { return __txp(s, t); }
float4 tex3Dproj(sampler3D s, float4 t) { return __txp(s, t); }
float4 texCUBEproj(samplerCUBE s, float4 t) { return __tex(s, float4(t.xyz / t.w, 0)); }

float4 tex1Dgrad(sampler1D s, float t, float dx, float dy) {
    return __txd(s, float4(t, 0, 0, 0), dx, dy);
}
float4 tex2Dgrad(sampler2D s, float2 t, float2 dx, float2 dy) {
    return __txd(s, float4(t, 0, 0), dx, dy);
}
float4 tex3Dgrad(sampler3D s, float3 t, float3 dx, float3 dy) {
    return __txd(s, float4(t, 0), dx, dy);
}
float4 texCUBEgrad(samplerCUBE s, float3 t, float3 dx, float3 dy) {
    return __txd(s, float4(t, 0), dx, dy);
}

float4 tex1D(sampler1D s, float t, float dx, float dy) { return tex1Dgrad(s, t, dx, dy); }
float4 tex2D(sampler2D s, float2 t, float2 dx, float2 dy) { return tex2Dgrad(s, t, dx, dy); }
float4 tex3D(sampler3D s, float3 t, float3 dx, float3 dy) { return tex3Dgrad(s, t, dx, dy); }
float4 texCUBE(samplerCUBE s, float3 t, float3 dx, float3 dy) { return texCUBEgrad(s, t, dx, dy); }

// hlslparser's comparison, with the reference in z.
float4 tex2Dcmp(sampler2DShadow s, float4 t) { return __tex(s, t).x; }

// The methods of textures. The checker makes one argument of the texture and the sampler.
#pragma when hidden

float4 Sample(sampler1D s, float t) { return __tex(s, float4(t, 0, 0, 0)); }
float4 Sample(sampler2D s, float2 t) { return __tex(s, float4(t, 0, 0)); }
float4 Sample(sampler3D s, float3 t) { return __tex(s, float4(t, 0)); }
float4 Sample(samplerCUBE s, float3 t) { return __tex(s, float4(t, 0)); }
float4 Sample(sampler1DArray s, float2 t) { return __tex(s, float4(t, 0, 0)); }
float4 Sample(sampler2DArray s, float3 t) { return __tex(s, float4(t, 0)); }

float4 SampleBias(sampler1D s, float t, float bias) { return __txb(s, float4(t, 0, 0, bias)); }
float4 SampleBias(sampler2D s, float2 t, float bias) { return __txb(s, float4(t, 0, bias)); }
float4 SampleBias(sampler3D s, float3 t, float bias) { return __txb(s, float4(t, bias)); }
float4 SampleBias(samplerCUBE s, float3 t, float bias) { return __txb(s, float4(t, bias)); }
float4 SampleBias(sampler1DArray s, float2 t, float bias) { return __txb(s, float4(t, 0, bias)); }
float4 SampleBias(sampler2DArray s, float3 t, float bias) { return __txb(s, float4(t, bias)); }

float4 SampleLevel(sampler1D s, float t, float lod) { return __txl(s, float4(t, 0, 0, lod)); }
float4 SampleLevel(sampler2D s, float2 t, float lod) { return __txl(s, float4(t, 0, lod)); }
float4 SampleLevel(sampler3D s, float3 t, float lod) { return __txl(s, float4(t, lod)); }
float4 SampleLevel(samplerCUBE s, float3 t, float lod) { return __txl(s, float4(t, lod)); }
float4 SampleLevel(sampler1DArray s, float2 t, float lod) { return __txl(s, float4(t, 0, lod)); }
float4 SampleLevel(sampler2DArray s, float3 t, float lod) { return __txl(s, float4(t, lod)); }

float4 SampleGrad(sampler1D s, float t, float dx, float dy) { return tex1Dgrad(s, t, dx, dy); }
float4 SampleGrad(sampler2D s, float2 t, float2 dx, float2 dy) { return tex2Dgrad(s, t, dx, dy); }
float4 SampleGrad(sampler3D s, float3 t, float3 dx, float3 dy) { return tex3Dgrad(s, t, dx, dy); }
float4 SampleGrad(samplerCUBE s, float3 t, float3 dx, float3 dy) {
    return texCUBEgrad(s, t, dx, dy);
}
float4 SampleGrad(sampler1DArray s, float2 t, float dx, float dy) {
    return __txd(s, float4(t, 0, 0), dx, dy);
}
float4 SampleGrad(sampler2DArray s, float3 t, float2 dx, float2 dy) {
    return __txd(s, float4(t, 0), dx, dy);
}

float SampleCmp(sampler1DShadow s, float t, float z) { return __tex(s, float4(t, 0, z, 0)).x; }
float SampleCmp(sampler2DShadow s, float2 t, float z) { return __tex(s, float4(t, z, 0)).x; }
float SampleCmp(sampler1DArrayShadow s, float2 t, float z) { return __tex(s, float4(t, z, 0)).x; }
float SampleCmp(sampler2DArrayShadow s, float3 t, float z) { return __tex(s, float4(t, z)).x; }

float SampleCmpLevelZero(sampler1DShadow s, float t, float z) {
    return __txl(s, float4(t, 0, z, 0)).x;
}
float SampleCmpLevelZero(sampler2DShadow s, float2 t, float z) {
    return __txl(s, float4(t, z, 0)).x;
}
float SampleCmpLevelZero(sampler1DArrayShadow s, float2 t, float z) {
    return __txl(s, float4(t, z, 0)).x;
}
// Here w holds the reference, so gradients of zero pick the level.
float SampleCmpLevelZero(sampler2DArrayShadow s, float3 t, float z) {
    return __txd(s, float4(t, z), (float2)0, (float2)0).x;
}
