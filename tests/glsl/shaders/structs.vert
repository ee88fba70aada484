// Structs and samplers (GLSL 1.20, 4.1.7, 4.1.8, 5.4.3 and 5.7).
// check: 110 120 100 quiet
struct Light { float power; vec3 position; } sun;
struct { int x; } unnamed;
struct Row { float cells[2]; };
struct Material { sampler2D map; };
uniform Material material, other;
uniform sampler2D first, second, many[2];
struct Empty {};                            // error: syntax
struct A { Light; };                        // error: syntax
struct B { int bits : 2; };                 // error: syntax
struct C { const int x; };                  // error: bad-qualifier
struct D { int x = 1; };                    // error: bad-initializer
struct E { int x; float x; };               // error: redeclared
struct F { void x; };                       // error: bad-type
struct G { int x[]; };                      // error: array-size
struct H { H next; };                       // error: undeclared
struct I { struct J { int x; } j; };        // error(120 100): bad-type
sampler2D loose;                            // error: bad-type
Material plain;                             // error: bad-type
uniform sampler2D set = first;              // error: bad-initializer
void write(out sampler2D s) {}              // error: bad-qualifier
void change(inout Material m) {}            // error: bad-qualifier
sampler2D pick();                           // error: bad-type

void main() {
    Light a = Light(1.0, vec3(0.0)), b = a;
    bool same = a == (true ? a : b);
    a.colour;                               // error: no-such-field "power, position"
    a.powr;                                 // error: no-such-field "did you mean 'power'"
    Light(1.0);                             // error: bad-constructor
    Light(vec3(0.0), 1.0);                  // error: bad-constructor
    Light(1, vec3(0.0));                    // error(110 100): bad-constructor
    a + b;                                  // error: operand-types
    a < b;                                  // error: operand-types
    Row r, s;
    r = s;                                  // warning(100): non-portable
    same = r == s;                          // warning(100): non-portable
    texture2D((many[1]), vec2(0.0)) + texture2D(material.map, vec2(0.0));
    sampler2D local;                        // error: bad-type
    first = second;                         // error: not-assignable
    first == second;                        // error: operand-types
    material == other;                      // error: operand-types
    true ? first : second;                  // error: operand-types
    first + 1;                              // error: operand-types
    int(first);                             // error: bad-constructor
    sampler2D(1);                           // error: bad-constructor
    Material(first);                        // error: bad-constructor
    textureCube(first, vec3(0.0));          // error: no-matching-function
}
