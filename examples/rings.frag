#version 100
#extension GL_OES_standard_derivatives : require
// GLSL ES: rings cut out with discard, their edges smoothed over one pixel by a derivative.

precision mediump float;

uniform vec2 resolution;
uniform float time;

void main()
{
    vec2 point = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    float wave = sin(24.0 * length(point) - time);
    float coverage = clamp(wave / fwidth(wave) + 0.5, 0.0, 1.0);
    if (coverage == 0.0 || length(point) > 0.95)
        discard;
    gl_FragColor = vec4(0.5 + 0.5 * point, 0.8, coverage);
}
