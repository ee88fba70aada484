// Precision (GLSL ES 1.00, 4.5 and 4.7).
// check: 100 quiet
uniform int count;
uniform sampler2D image;
uniform highp sampler2D depth;
varying lowp vec4 color;
struct S { mediump float f; };
highp float f(const in lowp float x) { precision lowp float; float y = x; return y; }
float noDefault;                        // error: missing-precision "precision mediump float;"
precision highp int;
precision mediump samplerCube;
precision mediump vec2;                 // error: bad-precision
precision mediump bool;                 // error: bad-precision
precision mediump S;                    // error: bad-precision
precision const float;                  // error: bad-precision
lowp bool flag;                         // error: bad-precision
lowp S record;                          // error: bad-precision
lowp highp int twice;                   // error: bad-qualifier
lowp uniform int early;                 // error: bad-qualifier
void g(lowp in int x) {}                // error: bad-qualifier
lowp int h();
highp int h() { return 1; }             // error: bad-function
