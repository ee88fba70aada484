// The built-ins of a vertex shader (GLSL 1.20, 7.1, 7.3 and 7.5).
// check: 110 120 100 quiet
uniform sampler2D image;
void main() {
    gl_PointSize = gl_DepthRange.far;
    gl_Position = texture2DLod(image, vec2(0.0), 1.0);
    gl_Position = texture2D(image, vec2(0.0), 1.0);     // error: unavailable "only in fragment"
    gl_FragColor = vec4(1.0);                           // error: unavailable
    gl_PointSize = fwidth(1.0);                         // error: unavailable
    discard;                                            // error: misplaced-jump
    gl_ClipVertex = vec4(1.0);                          // error(100): unavailable
    gl_Position = ftransform();                         // error(100): unavailable
    gl_PointSize = noise1(1.0);                         // error(100): unavailable
    gl_PointSize = float(gl_MaxVaryingVectors);         // error(110 120): unavailable
    mat2 m = transpose(mat2(1.0));                      // error(110 100): unavailable
    gl_DepthRange.near = 0.0;                           // error: not-assignable
    gl_Vertex.x = 1.0;      // error(110 120): not-assignable  error(100): unavailable
}
