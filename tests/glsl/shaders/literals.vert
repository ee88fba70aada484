// Numbers (GLSL 1.20, 4.1.3 and 4.1.4).
// check: 110 120 100 quiet
void main() {
    int i = 0 + 17 + 017 + 0x1F + 0X1e;
    float x = 1. + .5 + 1.5e3 + 1E-3 + 1.e+2 + 00.5;
    x = 1.5f;           // warning(110): non-portable "write 1.5"  error(100): unavailable
    x = 1e3F;           // warning(110): non-portable  error(100): unavailable
    x = 1f;             // error: invalid-number "write 1.0"
    x = 1.0lf;          // error: invalid-number
    x = 1e;             // error: invalid-number
    x = 1.0_0;          // error: invalid-number
    i = 1u;             // error: invalid-number
    i = 09;             // error: invalid-number "octal"
    i = 0x;             // error: invalid-number
    i = 0b1;            // error: invalid-number
    i = 4294967296;     // warning: undefined-result
}
