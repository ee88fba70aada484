// Arrays as values (GLSL 1.20, 4.1.9 and 5.4.4).
// check: 120 quiet
struct S { int x; };
const float weights[] = float[](1, 2.0, 3.0);
uniform S records[2] = S[2](S(1), S(2));
float sized[weights.length()];
float[3] copy(float[3] from) { return from; }
float[] open();                             // error: array-size
float[2] nested[2];                         // error: bad-type
float few[3] = float[3](1.0, 2.0);          // error: bad-constructor
float wrong[2] = float[2](1.0, true);       // error: bad-constructor
float other[2] = float[](1.0, 2.0, 3.0);    // error: type-mismatch
float ints[2] = int[2](1, 2);               // error: type-mismatch
uniform int n;
uniform int m = n;                          // error: not-constant
float implicit[];

void main() {
    float all[] = copy(weights);
    all[2] = copy(all)[n];
    all[3];                                 // error: index-out-of-range
    implicit = weights;                     // error: type-mismatch
    implicit == implicit;                   // error: array-size
    implicit.length();                      // error: array-size
    weights.length(1);                      // error: no-matching-function
    weights.length;                         // error: no-such-field "write .length()"
    weights.size();                         // error: no-such-field
    vec3(1.0).length();                     // error: no-such-field "length(v)"
}
