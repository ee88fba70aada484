// Constructors (GLSL 1.20, 5.4).
// check: 110 120 100 quiet
void nothing() {}
void main() {
    vec4 v = vec4(1, true, vec2(ivec3(2.5)));
    float f = float(v) + float(mat2(v)) + vec3(v.xy, v).z + vec4(mat2(1)).w;
    mat3 m = mat3(v, v, f);
    bvec2(0.0, 3);
    float();                        // error: bad-constructor
    float(1.0, 2.0);                // error: bad-constructor
    vec3(1.0, 2.0);                 // error: bad-constructor "add 1 more component"
    vec4(v.xyz);                    // error: bad-constructor
    vec2(v, 1.0);                   // error: bad-constructor "too many arguments"
    mat2(1.0, 2.0, 3.0);            // error: bad-constructor
    mat2(v, 1.0);                   // error: bad-constructor
    mat2(m);                        // error(110): unavailable
    mat4(m, v, v.xyz);              // error(110 120 100): bad-constructor
    vec2(nothing());                // error: bad-constructor
    void(1);                        // error: bad-constructor
}
