// What only a fragment shader may do, and may not (GLSL 1.20, 4.3 and 7.2).
// check: 110 120 100 quiet
#ifdef GL_ES
precision mediump float;
#endif
varying vec2 uv;
uniform sampler2D image;
attribute vec4 position;                    // error: bad-qualifier
void main() {
    uv.x = 1.0;                             // error: not-assignable
    gl_FragCoord.z = 1.0;                   // error: not-assignable
    gl_FrontFacing = true;                  // error: not-assignable
    gl_Position = vec4(1.0);                // error: unavailable "only in vertex shaders"
    vec2 p = gl_PointCoord;                 // error(110): unavailable "#version 120"
    gl_FragDepth = 0.5;                     // error(100): unavailable
    vec4 c = gl_Color;                      // error(100): unavailable
    p = dFdx(p);                            // error(100): unavailable "GL_OES_standard_derivatives"
    c = texture2DLod(image, uv, 1.0);       // error: unavailable
    c = texture2D(image, uv, 1.0);
    gl_FragData[gl_MaxDrawBuffers];         // error: index-out-of-range
    if (c.a < 0.5) discard;
    gl_FragColor = c;
    gl_FragData[0] = c;                     // error: conflicting-outputs
}
