// Arrays whose size comes later (GLSL 1.20, 4.1.9 and 7.6).
// check: 110 120 quiet
uniform int n;
float a[], b[], c[], d[2];
void two(float p[2]) {}
void early() {
    a[3] = b[3];
    a[n];                           // error: bad-index "redeclare it with a size"
    a[-1];                          // error: index-out-of-range
    two(c);                         // error: no-matching-function
    gl_TexCoord[n];                 // error: bad-index "varying vec4 gl_TexCoord[4];"
    gl_TexCoord[gl_MaxTextureCoords];   // error: index-out-of-range
}
float a[4];
float b[3];                         // error: array-size "already been indexed with 3"
int c[2];                           // error: redeclared
float d[3];                         // error: redeclared
varying vec4 gl_TexCoord[2];
void late() { gl_TexCoord[n] = vec4(a[n]); }
