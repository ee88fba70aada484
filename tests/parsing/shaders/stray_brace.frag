// check: quiet
void main() {
    vec4 c = gl_Color;
    if (c.a < 0.5) discard; }   // error: syntax "closes nothing"
    gl_FragColor = c;
}
