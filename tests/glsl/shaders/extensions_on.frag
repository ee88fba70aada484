// check: 110 120 quiet
#extension GL_ARB_draw_buffers : require
#extension GL_ARB_shader_texture_lod : enable
#extension GL_EXT_texture_array : warn
#extension GL_ARB_fragment_coord_conventions : require
#if !GL_ARB_texture_rectangle || !GL_EXT_texture_array || defined GL_OES_texture_3D
#error the macros are those of the desktop
#endif
uniform sampler2D image;
uniform sampler2DRectShadow screen;
uniform sampler2DArray layers;              // warning: extension-use
layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
layout(pixel_center_integer, origin_upper_left) varying vec4 gl_FragCoord;
in vec4 gl_FragCoord;                       // error: redeclared "another layout"
in vec3 gl_FragCoord;                       // error: bad-type
layout(sideways) in vec4 gl_FragCoord;      // error: bad-qualifier
layout(origin_upper_left) varying vec4 v;   // error: bad-qualifier
void main() {
    vec2 p;
    gl_FragData[1] = texture2DLod(image, p, 0.0) + texture2DGradARB(image, p, p, p);
    shadow2DRect(screen, p.xyx);
    shadow2DRect(screen, p.xyx, 1.0);       // error: no-matching-function
    texture2DArray(layers, p.xyx, 1.0);     // warning: extension-use
}
