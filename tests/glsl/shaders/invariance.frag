// GLSL 1.20, 4.6.1; GLSL ES 1.00, 4.6.1 and 4.6.4.
// check: 120 100 quiet
#pragma STDGL invariant(all)            // error(120): bad-invariant
invariant gl_FragCoord;
invariant gl_FrontFacing;               // error: bad-invariant
invariant gl_FragColor;                 // error(120): bad-invariant
