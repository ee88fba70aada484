// Implicit conversions, and matrices that are not square (GLSL 1.20, 4.1.10, 5.9 and 6.1).
// check: 120 quiet
void exact(int x) {}
void exact(float x) {}
void either(float x, int y) {}
void either(int x, float y) {}
void count(out int n) { n = 1; }
void measure(out float x) { x = 1.0; }
void scale(inout float x) {}
float one() { return 1; }               // error: bad-return "write 1.0"
void main() {
    float f = 1; int i; vec2 p = ivec2(1); vec3 v; mat2x3 tall; mat3x2 wide;
    exact(1); either(1.0, 1); count(f); f = pow(2, 3);
    either(1, 1);                       // error: ambiguous-call
    measure(i);                         // error: no-matching-function
    scale(i);                           // error: no-matching-function
    f = true;                           // error: type-mismatch
    p = 1;                              // error: type-mismatch "write vec2(1)"
    v = tall * p; p = v * tall; mat3 big = tall * wide; mat2x2 small = wide * tall; tall *= small;
    tall * v;                           // error: operand-types
    tall * tall;                        // error: operand-types
    tall + wide;                        // error: operand-types
    v *= tall;                          // error: type-mismatch
}
