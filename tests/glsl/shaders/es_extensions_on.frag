// check: 100 quiet
#extension GL_OES_standard_derivatives : warn
#extension GL_OES_texture_3D : require
#extension GL_EXT_frag_depth : warn
#extension GL_EXT_shader_texture_lod : enable
#extension GL_EXT_shadow_samplers : enable
#extension GL_EXT_draw_buffers : warn
#if GL_ES != 1 || !GL_FRAGMENT_PRECISION_HIGH || !GL_EXT_frag_depth || defined GL_ARB_draw_buffers
#error the macros are those of ES
#endif
precision mediump float;
uniform sampler2D image;
uniform sampler2DShadow depths;
uniform lowp sampler3D volume;
uniform sampler3D noDefault;                // error: missing-precision
void main() {
    vec3 p;
    float lit = shadow2DEXT(depths, p) + texture3D(volume, p, 1.0).x;
    gl_FragDepthEXT = lit;                  // warning: extension-use
    dFdx(p);                                // warning: extension-use
    texture3DLod(volume, p, 1.0);           // error: unavailable "only in vertex shaders"
    gl_FragData[0] = texture2DLodEXT(image, p.xy, 0.0);
    gl_FragData[1] = texture2DGradEXT(image, p.xy, p.xy, p.xy);     // warning: extension-use
}
