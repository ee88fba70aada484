// check: quiet
float f(float x) {
    if (x > 0.0) {
        return x;               // error: syntax "this '{' is never closed"
    return 0.0;
}

void main() {
    gl_FragColor = vec4(f(y));  // error: undeclared
}
