// Another unit has the body of `transform`, and may write the outputs and use the globals.
varying vec2 uv;
float scale, spare;
void transform(float by);
void main() { transform(scale); }
