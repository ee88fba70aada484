#define SCRATCH float scratch;
uniform float offered;
attribute vec3 normal;
const int shadowMapResolution = 1024;
float spare;                        // warning: unused-variable "never used"
float kept = 1.0;

void split(float unusedParameter, out float low, out float high) { low = 0.0; high = 1.0; }

void main() {
    float idle;                     // warning: unused-variable "'idle' is never used"
    const float two = 2.0;          // warning: unused-variable
    vec2 stored;                    // warning: unused-variable "assigned, but never read"
    stored.x = 1.0;
    float low, high;
    split(kept, low, high);
    SCRATCH
    float fog = 1.0;
#ifdef FOG
    low *= fog;
#endif
    gl_Position = vec4(low);
}
