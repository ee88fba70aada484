// check: quiet
float f(float x)
{
    return x;                   // error: syntax "expected '}' after ';'"

void main()
{
    gl_FragColor = vec4(f(1.0));
}
