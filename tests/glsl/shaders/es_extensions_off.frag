// check: 100 quiet
#extension GL_ARB_texture_rectangle : enable    // warning: unknown-extension
precision mediump float;
uniform sampler2D image;
uniform lowp sampler3D volume;              // error: reserved-name
uniform sampler2DShadow depths;             // error: reserved-name "GL_EXT_shadow_samplers"
void main() {
    fwidth(1.0);                            // error: unavailable "GL_OES_standard_derivatives"
    texture2DLodEXT(image, vec2(0.0), 0.0); // error: unavailable "GL_EXT_shader_texture_lod"
    gl_FragDepthEXT = 0.5;                  // error: unavailable "GL_EXT_frag_depth"
    gl_FragData[0] = vec4(1.0);
    gl_FragData[1] = vec4(1.0);             // warning: non-portable "GL_EXT_draw_buffers"
}
