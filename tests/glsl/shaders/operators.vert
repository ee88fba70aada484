// Operand types (GLSL 1.20, 5.9).
// check: 110 120 100 quiet
void nothing() {}
void main() {
    vec3 v; vec2 p; ivec3 n; mat3 m; mat2 s; float f; int i; bool b; bvec2 c;
    v = 2.0 * v / f - v * m + m * v; m = m * m / m + 1.0; n = -n * i; v *= m; m++;
    b = !b && b || b ^^ f <= f && m == m && c != c;
    f = (i++, f);
    v * 3;                  // error(110 100): operand-types "write 3.0"
    v + n;                  // error(110 100): operand-types "write vec3(n)"
    f < i;                  // error(110 100): operand-types
    f == 0;                 // error(110 100): operand-types
    b ? f : i;              // error(110 100): operand-types
    f = i;                  // error(110 100): type-mismatch
    f += 1;                 // error(110 100): operand-types
    i = f;                  // error: type-mismatch "write int(f)"
    i += f;                 // error(110 100): operand-types  error(120): type-mismatch
    f *= v;                 // error: type-mismatch
    m *= v;                 // error: type-mismatch
    v + p;                  // error: operand-types "write v.xy"
    v + m;                  // error: operand-types
    m * p;                  // error: operand-types
    m * s;                  // error: operand-types
    b + b;                  // error: operand-types
    -b;                     // error: operand-types
    b++;                    // error: operand-types
    v < v;                  // error: operand-types "lessThan"
    b < b;                  // error: operand-types
    v == p;                 // error: operand-types
    b == i;                 // error: operand-types
    i && b;                 // error: operand-types
    c || c;                 // error: operand-types
    !i;                     // error: operand-types
    !c;                     // error: operand-types "not(v)"
    b ? v : p;              // error: operand-types
    i ? f : f;              // error: condition-type
    c ? f : f;              // error: condition-type "any() or all()"
    nothing() == nothing(); // error: operand-types
    i % 2;                  // error: reserved-operator "mod(x, y)"
    i << 1;                 // error: reserved-operator
    i >> 1;                 // error: reserved-operator
    i & 1;                  // error: reserved-operator
    b | b;                  // error: reserved-operator "'||'"
    f ^ 2.0;                // error: reserved-operator "pow"
    ~i;                     // error: reserved-operator
    i %= 2;                 // error: reserved-operator
    i <<= 1;                // error: reserved-operator
    i |= 1;                 // error: reserved-operator
}
