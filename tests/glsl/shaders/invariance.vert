// invariant and centroid (GLSL 1.20, 4.3.6, 4.6 and 4.7).
// check: 120 100 quiet
invariant gl_Position;
invariant varying vec3 color;
varying vec2 a, b, used;
invariant a, b;
uniform float u;
invariant u;                            // error: bad-invariant
invariant attribute vec4 position;      // error: bad-invariant
invariant float plain;                  // error: bad-invariant
varying invariant vec2 late;            // error: bad-qualifier "write 'invariant varying'"
invariant missing;                      // error: undeclared
void f() { used = vec2(1.0); }
invariant used;                         // error: bad-invariant "before it is used"
invariant f;                            // error: bad-invariant
void g() { invariant gl_PointSize; }    // error: bad-invariant "outside all functions"
void h(invariant float x) {}            // error: bad-qualifier
#ifndef GL_ES
invariant centroid varying vec2 c;
centroid float d;                       // error(120): bad-qualifier
varying centroid vec2 e;                // error(120): bad-qualifier
centroid invariant varying vec2 i;      // error(120): bad-qualifier
#endif
