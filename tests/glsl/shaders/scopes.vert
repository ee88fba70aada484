// Scopes (GLSL 1.20, 4.2; GLSL ES 1.00, 4.2).
// check: 110 120 100 quiet
struct S { int x; };
S;
int x = 1;
int twice;
int twice;                  // error: redeclared
struct S { int y; };        // error: redeclared
int S;                      // error: redeclared
int both;
void both() {}              // error(120 100): redeclared
int self = self;            // error: undeclared

void hiding(int p) {
    { int x = x, y = x; }
    { S S = S(0); S.x++; }
    { struct S { float z; }; S s; s.z = 1.0; }
    { int p; }
    int p;                  // error: redeclared
    S;
}
void ends() {
    { int inner; }
    inner = 1;              // error: undeclared
    for (int i = 0; i < 2; i++) {}
    i = 1;                  // error: undeclared
    if (true) int branch;
    branch = 1;             // error: undeclared
    do { bool more; } while (more);         // error: undeclared
    for (int j = 0; j < 2; j++) { int j; }  // error: redeclared
    while (bool b = false) { int b; }       // error: redeclared
}
void misuse() {
    float sin = 1.0;
    sin = sin(1.0);         // error(120 100): misused-name "rename the variable"
    float c = cos;          // error: misused-name "call it"
    int t = S;              // error: misused-name
    x y;                    // error: misused-name "not a type"
    S a;
    { struct S { int x; }; S b; a = b; }    // error: type-mismatch
}
