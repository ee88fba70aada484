// Recursion (GLSL 1.20, 6.1.1).
// check: 110 120 100 quiet
void itself() { if (false) itself(); }  // error: recursion "itself -> itself"
void pong();
void ping() { pong(); }
void pong() { ping(); }                 // error: recursion "pong -> ping -> pong"
void later();
void sooner() { later(); }
void later() {}
