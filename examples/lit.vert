#version 120
// Hands the position, normal and texture coordinate to lit.frag, in the eye's space.

uniform vec2 repeats = vec2(4.0, 2.0);

varying vec3 position;
varying vec3 normal;
varying vec2 uv;

void main()
{
    position = (gl_ModelViewMatrix * gl_Vertex).xyz;
    normal = gl_NormalMatrix * gl_Normal;
    uv = gl_MultiTexCoord0.xy * repeats;
    gl_Position = ftransform();
}
