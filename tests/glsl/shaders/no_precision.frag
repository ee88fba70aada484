// check: 110 120 quiet
precision mediump float;                // error: unavailable "#ifdef GL_ES"
uniform lowp vec4 tint;                 // error: unavailable
void main() { gl_FragColor = tint; }
