// check: webgl quiet
precision mediump float;
uniform int count;
const int N = 4;
uniform vec4 tints[N];
void change(inout int i) { i++; }
void main() {
    int k = 0;
    float a[N];
    for (int i = 0; i < N; i++) { if (i >= count) break; k += i; }
    for (int i = N - 1; i >= 0; --i) continue;
    for (float x = 0.0; x != 1.0; x += 0.25) for (int j = 8; j > 0; j -= N / 2) k++;
    for (int i = 0; i < int(min(2.0, 3.0)); ++i) { { int i = 1; i++; } }
    for (int i = 0; i < N; i++) gl_FragColor = tints[i];

    gl_FragColor = tints[count];                // error: webgl-index
    while (k < 4) k++;                          // error: webgl-loop "'while'"
    do k++; while (k < 4);                      // error: webgl-loop "'do'"
    for (;;) break;                             // error: webgl-loop
    for (k = 0; k < N; k++) a[k] = 1.0;         // error: webgl-loop "declare exactly one"
    for (int i = 0, j = 0; i < N; i++) a[j]++;  // error: webgl-loop
    for (vec2 v = vec2(0); v.x < 1.0; v++) {}   // error: webgl-loop "int or a float"
    for (int i; i < N; i++) {}                  // error: webgl-loop "start at a constant"
    for (int i = count; i < N; i++) {}          // error: webgl-loop
    for (int i = 0; i < count; i++) {}          // error: webgl-loop "bound"
    for (int i = 0; N > i; i++) {}              // error: webgl-loop
    for (int i = 0; i < N && k < 2; i++) {}     // error: webgl-loop
    for (int i = 0; ; i++) break;               // error: webgl-loop
    for (int i = 0; i < N; ) {}                 // error: webgl-loop
    for (int i = 1; i < N; i *= 2) {}           // error: webgl-loop
    for (int i = 0; i < N; i = i + 1) {}        // error: webgl-loop
    for (int i = 0; i < N; k++) {}              // error: webgl-loop
    for (int i = 0; i < N; i += count) {}       // error: webgl-loop "step"
    for (int i = 0; i < N; i++) i = 2;          // error: webgl-loop "cannot change"
    for (int i = 0; i < N; i++) change(i);      // error: webgl-loop
    for (int i = 0; i < N; i++) for (int j = 0; j < i; j++) {}  // error: webgl-loop
}
