// check: 110 100
varying vec2 forgotten;             // warning: unwritten-output "'forgotten'"
varying vec2 partly;
varying float byCall;
varying float optional;

void set(out float x) { x = 1.0; }

void main() {                       // warning: unwritten-output "gl_Position"
    partly.x = 1.0;
    set(byCall);
#ifdef OPTION
    optional = 1.0;
#endif
}
