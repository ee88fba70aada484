// What WebGL 1 forbids beyond Appendix A.
// check: webgl quiet
precision mediump float;
float webgl_name;                   // error: reserved-name
float _webgl_name;                  // error: reserved-name
float two__underscores;             // error: reserved-name
struct Row { float cells[2]; };
struct A { int x[2]; }; struct B { A a[2]; }; struct C { B b; }; struct D { C c; };
struct E { D d; };                  // error: unavailable "at most 4 deep"
float xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx;  // error: unavailable
void main() {
    Row a, b;
    a = b;                          // error: unavailable
    gl_FragData[1] = vec4(1.0);     // error: unavailable "GL_EXT_draw_buffers"
}
