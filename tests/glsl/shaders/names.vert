// Keywords and reserved names (GLSL 1.20, 3.6 and 3.7).
// check: 110 120 100 quiet
float smooth, layout, uint, common, sample, sampler2DArray, GL_case;
float class;                // error: reserved-name
float input;                // error: reserved-name "choose another"
float half;                 // error: reserved-name
float hvec2;                // error: reserved-name
float sampler3DRect;        // error: reserved-name
float flat;                 // error(100): reserved-name
float superp;               // error(100): reserved-name
float centroid;             // error(120): syntax
float invariant;            // error(120 100): syntax
float lowp;                 // error(120 100): syntax "a keyword cannot be a name"
float mat2x3;               // error(120): syntax
uniform sampler3D volume;   // error(100): reserved-name "GL_OES_texture_3D"
uniform sampler2DRect rect; // error(100): reserved-name
float gl_Mine;              // error: reserved-name
void gl_run() {}            // error: reserved-name
struct gl_S { int a; };     // error: reserved-name
struct T { int gl_a; };     // error: reserved-name
vec4 gl_Position;           // error: reserved-name
float two__underscores;     // warning: non-portable
