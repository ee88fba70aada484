// Characters and comments (GLSL 1.20, 3.1 and 3.4). Any letter may stand in one: é, 光.
// check: 110 120 100 quiet
/* comments /* do not nest */ float a; // nor /* here
float b = 1.0 − 2.0;        // error: invalid-character "replace it with '-'"
float café;                 // error: invalid-character
float 光源;                 // error: invalid-character
float c = $;                // error: invalid-character
float d = "text";           // error: invalid-character "no strings"
float e; # define A         // error: syntax
float f() { return 1.0 × b; }   // error: invalid-character
// warning: comment-continuation, for C:\shaders\
float swallowed;
/* A block comment goes on anyway \
*/
