// check: quiet
#extension GL_ARB_fragment_coord_conventions : enable
float depth() { return gl_FragCoord.z; }
layout(origin_upper_left) in vec4 gl_FragCoord;     // error: redeclared "before it is used"
