// check: quiet
void main() {
    vec4 c = gl_Color;
    if (c.a > 0.0)              // error: syntax "expected '{' after ')'"
        c.r = 1.0;
        c.g = 1.0;
    }
    gl_FragColor = c;
}
