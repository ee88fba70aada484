#version 120
#extension GL_ARB_shader_texture_lod : enable
uniform sampler2D image;
uniform sampler2DRect screen;
uniform float level;
uniform int count;
varying vec2 uv;
vec4 c = vec4(0.0);

vec4 fetch(vec2 p) { return texture2D(image, p); }
vec4 fetchIf(bool wanted, vec2 p) { if (wanted) return texture2D(image, p); return vec4(0.0); }
float twice(float x) { return 2.0 * x; }
float second(float x, float y) { return y; }

void branch() { if (uv.x > 0.5) c = texture2D(image, uv); }         // warning: non-uniform-derivative "samples a texture"
void slope() { if (uv.x > 0.5) c.x = dFdx(uv.y); }                  // warning: non-uniform-derivative "takes a derivative"
void choice() { c = uv.x > 0.5 ? c : texture2D(image, uv); }        // warning: non-uniform-derivative
void shortCircuit() { if (uv.x > 0.5 && fwidth(uv.y) > 0.1) c++; }  // warning: non-uniform-derivative
void onceEach() { if (uv.x > 0.5) c = fetch(uv) + fetch(-uv); }     // warning: non-uniform-derivative "it does so here"
void byParameter() { c = fetchIf(uv.x > 0.5, uv); }                 // warning: non-uniform-derivative
void byResult() { if (twice(uv.x) > 0.5) c = fetch(uv); }           // warning: non-uniform-derivative
void byTexel() { float a = fetch(uv).a; if (a > 0.5) c = fetch(uv); }  // warning: non-uniform-derivative
void byFlag() { bool b = false; if (uv.x > 0.5) b = true; if (b) c = fetch(uv); }  // warning: non-uniform-derivative
void afterReturn() { if (uv.x > 0.5) return; c = fetch(uv); }       // warning: non-uniform-derivative
void bound() { for (float x = 0.0; x < uv.x; x++) c += fetch(uv); } // warning: non-uniform-derivative
void laterRounds() {
    for (int i = 0; i < 4; i++) {
        c += texture2D(image, uv);                                  // warning: non-uniform-derivative
        if (uv.x > float(i)) break;
    }
}
void afterContinue() {
    for (int i = 0; i < 4; i++) {
        if (uv.x > float(i)) continue;
        c += texture2D(image, uv);                                  // warning: non-uniform-derivative
    }
}

// All of these are right.
void uniformBranch() { if (level > 0.5) c = fetch(uv); }
void uniformLoop() { for (int i = 0; i < count; i++) c += fetch(uv); }
void uniformParameter() { c = fetchIf(level > 0.5, uv); }
void uniformResult() { if (second(uv.x, level) > 0.5) c = fetch(uv); }
void uniformTexel() { if (fetch(vec2(0.5)).a > 0.5) c = fetch(uv); }
void uniformPart() { vec3 v = vec3(uv, level); if (v.z > 0.5) c = fetch(uv); }
void uniformAgain() { float x = uv.x; x = level; if (x > 0.5) c = fetch(uv); }
void uniformPlace() { if (uv.x > 0.5) c = fetch(vec2(level)); }
void facing() { if (gl_FrontFacing) c = fetch(uv); }
void inCondition() { if (fetch(uv).a > 0.5) c++; }
void rejoined() { if (uv.x > 0.5) c++; c += fetch(uv); }
void afterLoop() { for (int i = 0; i < 4; i++) if (uv.x > float(i)) break; c = fetch(uv); }
void beforeContinue() { for (int i = 0; i < 4; i++) { c += fetch(uv); if (uv.x > 0.5) continue; c++; } }
void afterDiscard() { if (uv.x > 0.5) discard; c = fetch(uv); }
void explicitLevel() { if (uv.x > 0.5) c = texture2DLod(image, uv, 0.0); }
void noMipmaps() { if (uv.x > 0.5) c = texture2DRect(screen, uv); }
