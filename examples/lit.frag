#version 120
// A textured surface under one lamp, with Blinn's highlight. The texture's alpha is its gloss.

uniform sampler2D surface;
uniform vec3 lamp = vec3(-2.5, 3.0, 0.0);
uniform vec3 ambient = vec3(0.22, 0.24, 0.3);
uniform float shininess = 60.0;

varying vec3 position;
varying vec3 normal;
varying vec2 uv;

// The diffuse and specular terms, from unit vectors.
vec2 lighting(vec3 n, vec3 toLamp, vec3 toEye)
{
    float diffuse = max(dot(n, toLamp), 0.0);
    float specular = pow(max(dot(n, normalize(toLamp + toEye)), 0.0), shininess);
    return vec2(diffuse, diffuse > 0.0 ? specular : 0.0);
}

void main()
{
    vec4 texel = texture2D(surface, uv);
    vec2 light = lighting(normalize(normal), normalize(lamp - position), normalize(-position));
    gl_FragColor = vec4(texel.rgb * (ambient + light.x) + texel.a * light.y, 1.0);
}
