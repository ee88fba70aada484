// Definitions and calls of macros (GLSL 1.20, 3.3).
// check: 110 120 100 quiet
#
  #  define SAME (1 + 2)
#define SAME (1 /* spaces count, but not how many */ +   2)
#define SAME (1+2)                  // error: bad-macro "#undef it first"
#define ADD(a, b) a + b
#define ADD(x, y) x + y             // error: bad-macro
#define                             // error: bad-directive
#define 1 2                         // error: bad-directive
#define TWINS(a, a) a               // error: bad-macro
#define OPEN(a, b                   // error: bad-macro
#define ANY(...) 1                  // error: bad-macro
#define QUOTE(a) #a                 // error: bad-macro
#define GLUE(a, b) a ## b           // warning(110 120): non-portable  error(100): bad-macro
#define EDGE ## a                   // error: bad-macro
#define GL_MINE 1                   // error: bad-macro
#undef GL_ES                        // error: bad-macro
#define defined 1                   // error: bad-macro
#define A__B 1                      // warning: non-portable
#undef __VERSION__                  // warning(110 120): non-portable  error(100): bad-macro
#undef                              // error: bad-directive
#undef SAME ADD                     // error: bad-directive
#undef NEVER_DEFINED
#define UNUSED "any" 'text' $ @
int few = ADD(1);                   // error: macro-arguments "takes 2 arguments"
int many = ADD(1, 2, 3);            // error: macro-arguments
int split = ADD(1,
#if 1                               // warning: non-portable
    2);
#endif
