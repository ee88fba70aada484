// Arrays in every dialect (GLSL 1.20, 4.1.9 and 5.7).
// check: 110 120 100 quiet
const int N = 2;
uniform int n;
float a[N + 1], b[3];
float zero[0];                      // error: array-size
float negative[-1];                 // error: array-size
float real[2.0];                    // error: array-size
float varies[n];                    // error: not-constant
float grid[2][2];                   // error: bad-type
void voids[2];                      // error: bad-type
float open[];                       // error(100): array-size
float[2] typed;                     // error(110): unavailable
float made[2] = float[2](1.0, 2.0); // error(110 100): unavailable
void unsized(float p[]) {}          // error: array-size
void three(float p[3]) {}
void fill(out float p[3]) {}        // error(110): unavailable
float[3] give();                    // error(110 100): unavailable

void main() {
    a[n] = a[N];
    three(a);
    a[3];                           // error: index-out-of-range "3 elements"
    a[-1];                          // error: index-out-of-range
    a[1.0];                         // error: bad-index "write int(1.0)"
    a[true];                        // error: bad-index
    n[0];                           // error: bad-index
    float two[2];
    three(two);                     // error: no-matching-function
    a = b;                          // error(110 100): unavailable
    a == b;                         // error(110 100): unavailable
    true ? a : b;                   // error(110 100): unavailable
    a.length();                     // error(110 100): unavailable
    a = two;                        // error: type-mismatch
    a + b;                          // error: operand-types
    -a;                             // error: operand-types
}
