// A declaration may leave out its first name, or have none (GLSL 1.20, chapter 9).
// check: 110 120 100 quiet
float;
float, first, second = 2.0;
uniform vec2, scale;
struct Pair { float a, b; }, pair;
struct Loose { float, a; };                 // error: syntax

void main() {
    int;
    const int, count = 2;
    for (int, i = 0; i < count; i++) first = second + pair.a;
    scale = vec2(first);                    // error: not-assignable
}
