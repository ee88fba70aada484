#version 120
// The Mandelbrot set: neighbouring pixels leave the loop at different times.

uniform vec2 center = vec2(-0.7, 0.0);
uniform float width = 3.0;

varying vec2 uv;

const int ROUNDS = 64;

// A smooth count of the rounds before the orbit of c escapes, or -1 if it does not.
float escape(vec2 c)
{
    vec2 z = c;
    for (int round = 0; round < ROUNDS; round++) {
        if (dot(z, z) > 64.0)
            return float(round) + 3.0 - log2(log2(dot(z, z)));
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    }
    return -1.0;
}

void main()
{
    float rounds = escape(center + (uv - 0.5) * width);
    vec3 color = 0.5 - 0.5 * cos(0.2 * rounds + vec3(0.0, 0.5, 1.0));
    gl_FragColor = vec4(rounds < 0.0 ? vec3(0.0) : color, 1.0);
}
