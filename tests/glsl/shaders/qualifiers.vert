// Storage qualifiers and initialisers (GLSL 1.20, 4.3 and 4.7).
// check: 110 120 100 quiet
struct S { float f; };
attribute mat4 transform;
varying vec2 coordinates[2];
uniform S settings[2];
uniform float u;
const S origin = S(0.0);
attribute int index;            // error: bad-type
attribute bvec2 flags;          // error: bad-type
attribute float weights[2];     // error: bad-type
attribute S record;             // error: bad-type
varying int count;              // error: bad-type
varying S passed;               // error: bad-type
void nothing;                   // error: bad-type
attribute float a = 1.0;        // error: bad-initializer
varying float v = 1.0;          // error: bad-initializer
uniform float w = 1.0;          // error(110 100): unavailable
const float c;                  // error: bad-initializer
const float d = u;              // error: not-constant "'u' is not a const variable"
const float e = sin(1.0);       // error(110): not-constant "#version 120"
float g = u;                    // error(100): not-constant
float h = true;                 // error: type-mismatch
const uniform float i = 1.0;    // error: bad-qualifier
uniform varying float j;        // error: bad-qualifier
in vec4 position;               // error: bad-qualifier "write 'attribute'"
out vec4 color;                 // error: bad-qualifier "write 'varying'"
inout vec4 both;                // error: bad-qualifier
float one() { return 1.0; }
const float k = one();          // error: not-constant "never constant"

void main() {
    uniform float l;            // error: bad-qualifier "outside all functions"
    attribute float m;          // error: bad-qualifier
    varying float n;            // error: bad-qualifier
    in float o;                 // error: bad-qualifier
    u = 1.0;                    // error: not-assignable "a uniform is read-only"
    transform[0].x++;           // error: not-assignable "an attribute is read-only"
    origin.f = 1.0;             // error: not-assignable "const"
    gl_MaxVertexAttribs = 1;    // error: not-assignable
    coordinates[0] = coordinates[1];
}
