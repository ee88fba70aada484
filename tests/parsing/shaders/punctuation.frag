// One mistake gives one error, and the parse goes on.
// check: quiet
uniform float a                             // error: syntax "expected ';' after 'a'"
uniform tint;                               // error: syntax "expected a type before 'tint'"
struct S { float x; }                       // error: syntax "expected ';' after '}'"
struct T { float x; float y };              // error: syntax "expected ';' after 'y'"
struct U { float x, int y; };               // error: syntax "write ';' here"
unifrom float b;                            // error: syntax "did you mean 'uniform'"
a = 1.0;                                    // error: syntax "outside a function"
float untyped(n) { return n; }              // error: syntax "expected a type before 'n'"
resultless(float x) { return x; }           // error: syntax "needs a result type"
void bare { }                               // error: syntax "expected '()'"
float cut(float x); { return x; }           // error: syntax "cuts the function off"
#define SCALE 2.0;
#define BIAS = 0.5

void main() {
    vec4 c = vec4(a, b, tint, 1.0)          // error: syntax "expected ';' after ')'"
    c = vec4(1.0, 0.0, 0.0, 1.0;            // error: syntax "expected ')' after '1.0'"
    c = max(c, min(c, c, c);                // error: syntax "expected ')'"
    c = vec4(1.0));                         // error: syntax "closes nothing"
    c = vec4(1.0 0.0, 0.0, 1.0);            // error: syntax "expected ','"
    c = vec4(1.0,, 0.0, 0.0, 1.0);          // error: syntax "one too many"
    c.r = c[0;                              // error: syntax "expected ']'"
    c.r = c.g +;                            // error: syntax "expected an expression"
    c.r = 2.0 c.g;                          // error: syntax "or an operator"
    c.r = ((c.g c.b c.a) + 1.0);            // error: syntax
    c.r = c.g > 0.5 ? 1.0;                  // error: syntax "both of its values"
    c.r = SCALE * c.g;                      // error: syntax "take it out of the macro"
    c.r = BIAS;                             // error: syntax "starts with '='"
    if (c.a < 0.5 { discard; }              // error: syntax "expected ')'"
    if c.a < 0.5 { discard; }               // error: syntax "expected '('"
    if (c.a < 0.5); { c++; } else { c--; }  // error: syntax "has no 'if'"
    for (int i = 0, i < 4, i++) { c++; }    // error: syntax "separated by ';'"
    for (int i = 0; i < 4) { c++; }         // error: syntax "expected ';' after '4'"
    for (int i = 0; i < ; i++) c++;         // error: syntax "expected an expression"
    do { c *= 0.5; } while (c.r > 0.5)      // error: syntax "expected ';'"
    float in = 1.0;                         // error: syntax "a keyword cannot be a name"
    c *= in;
    float 2d = 1.0;                         // error: syntax "cannot start with a digit"
    float inner(float x) { return x; }      // error: syntax "inside another"
    float distance = 1.0 +* 2.0;            // error: syntax
    c *= distance + resultless(1.0);
    gl_FragColor = d;                       // error: undeclared
}
