// Conditionals (GLSL 1.20, 3.3; GLSL ES 1.00, 3.4).
// check: 110 120 100 quiet
#if UNDEFINED                       // error(100): bad-conditional
#endif
#if 0 && UNDEFINED || 1 || 1 / 0
#elif 1 / 0
#endif
#if                                 // error: bad-conditional
#elif 1 / 0                         // error: bad-conditional "division by zero"
#elif 1 % 0                         // error: bad-conditional
#elif 1.0                           // error: bad-conditional "float"
#elif 'a'                           // error: bad-conditional
#elif 1 ? 1 : 0                     // error: bad-conditional
#elif (1                            // error: bad-conditional
#elif 1 2                           // error: bad-conditional
#elif 08                            // error: bad-conditional
#elif defined                       // error: bad-conditional
#elif defined(A                     // error: bad-conditional
#else
#else                               // error: bad-conditional "#else after #else"
#elif 1                             // error: bad-conditional
#endif
#endif                              // error: bad-conditional "without #if"
#else                               // error: bad-conditional
#ifdef                              // error: bad-directive
#endif
#ifndef A B                         // error: bad-directive
#else C                             // error: bad-directive
#endif D                            // error: bad-directive "comment"
#if 0
#anything goes $ here, don't worry
#error not reached
#elseif 1                           // warning: non-portable "write #elif"
#endif
int x;
