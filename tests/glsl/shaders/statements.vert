// Selection, iteration and jumps (GLSL 1.20, 6.2 to 6.4).
// check: 110 120 100 quiet
void nothing() { return; }
void valued() { return 1; }             // error: bad-return "returning 'int'"
void passed() { return nothing(); }     // error: bad-return
int bare() { return; }                  // error: bad-return
int wrong() { return 1.5; }             // error: bad-return
void main() {
    int i;;
    for (;;) { if (i > 0) break; else continue; }
    for (int j = 0, k = 1; bool more = j < k; j++, k--) {}
    do i++; while (i < 4);
    if (i) {}                           // error: condition-type "!= 0"
    if (i = 1) {}                       // error: condition-type "'=='"
    if (bvec2(true)) {}                 // error: condition-type
    while (1.0) {}                      // error: condition-type
    while (int n = 1) {}                // error: condition-type
    for (; i; ) {}                      // error: condition-type
    do {} while (i);                    // error: condition-type
    if (bool b = true) {}               // error: syntax
    do {} while (bool c = true);        // error: syntax
    break;                              // error: misplaced-jump
    if (true) continue;                 // error: misplaced-jump
    goto end;                           // error: reserved-name
}
