// Swizzles, indices and l-values (GLSL 1.20, 5.5, 5.6 and 5.8).
// check: 110 120 100 quiet
float value() { return 1.0; }
void set(out vec2 v) { v = vec2(0.0); }
void main() {
    vec4 v; vec2 p; mat3 m; float f, g; int i;
    v.wx = p.ts; (v).rgb.bg = p.xx; v.zy[i] = m[2][i]; (f) = p.yyyy.w;
    p.z;                            // error: bad-swizzle "it has only xy"
    v.xg;                           // error: bad-swizzle "write '.xy'"
    v.xyzwx;                        // error: bad-swizzle
    v.u;                            // error: bad-swizzle
    f.x;                            // error: bad-swizzle
    m.x;                            // error: no-such-field
    v[4];                           // error: index-out-of-range
    v[-1];                          // error: index-out-of-range
    m[3];                           // error: index-out-of-range
    m[0][3];                        // error: index-out-of-range
    v.xx = p;                       // error: repeated-write-mask
    v.xx.y = f;                     // error: repeated-write-mask
    v.yy += p;                      // error: repeated-write-mask
    set(v.zz);                      // error: repeated-write-mask
    v.xy = v.xyz;                   // error: type-mismatch
    1.0 = f;                        // error: not-assignable
    f + g = 1.0;                    // error: not-assignable
    -f = 1.0;                       // error: not-assignable
    +f = 1.0;                       // error: not-assignable
    f++ = 1.0;                      // error: not-assignable
    (f = g) = 1.0;                  // error: not-assignable
    (f, g) = 1.0;                   // error: not-assignable
    (true ? f : g) = 1.0;           // error: not-assignable
    value() = 1.0;                  // error: not-assignable
    vec2(f).x = 1.0;                // error: not-assignable
    1++;                            // error: not-assignable
    set(p + p);                     // error: not-assignable
}
