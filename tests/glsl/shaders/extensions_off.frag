// check: 110 120 quiet
#extension GL_EXT_texture_array : enable
#extension all : disable
uniform sampler2D image;
uniform sampler2DRect screen;               // error: reserved-name "GL_ARB_texture_rectangle"
uniform sampler2DArray layers;              // error: undeclared "GL_EXT_texture_array"
layout(origin_upper_left) in vec4 gl_FragCoord;     // error: unavailable
void main() {
    vec2 p;
    texture2DLod(image, p, 0.0);            // error: unavailable "GL_ARB_shader_texture_lod"
    texture2DGradARB(image, p, p, p);       // error: unavailable
}
