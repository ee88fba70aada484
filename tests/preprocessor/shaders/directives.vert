// The other directives (GLSL 1.20, 3.3).
// check: 110 120 100 quiet
#define ENABLE enable
#pragma anything "at all" $
#pragma optimize(off)
#pragma STDGL future
#extension all : warn
#extension all : enable             // error: bad-directive
#extension all : require            // error: bad-directive
#extension GL_NO_such : require     // error: unsupported-extension
#extension GL_NO_such : enable      // warning: unknown-extension
#extension GL_NO_such : warn        // warning: unknown-extension
#extension GL_NO_such : disable     // warning: unknown-extension
#extension GL_NO_such : ENABLE      // error: bad-directive
#extension GL_NO_such               // error: bad-directive
#extension all : disable;           // error: bad-directive
#error too old                      // error: error-directive "too old"
#defin A                            // error: bad-directive "did you mean '#define'"
# a comment                         // error: bad-directive "//"
#line                               // error: bad-conditional
#line 1 "name"                      // error: bad-conditional
#line 1 2 3                         // error: bad-conditional
void main() {
#pragma debug(on)                   // error: misplaced-directive
#pragma anything
}
#extension all : disable            // error: misplaced-directive "move it up"
#version 110                        // error: misplaced-directive
