uniform bool on, other;
uniform float x, y;

float oneSide() { if (on) return 1.0; }                         // warning: missing-return "'oneSide'"
float chain() { if (on) return 1.0; else if (other) return 2.0; } // warning: missing-return
float gap() { if (x < 0.0) return 1.0; else if (x > 0.0) return 2.0; }  // warning: missing-return
float sameSide() { if (x < y) return 1.0; if (y >= x) return 2.0; }     // warning: missing-return
float otherValue() { if (x < 0.0) return 1.0; if (y >= 0.0) return 2.0; }   // warning: missing-return
float otherBound() { if (x < 0.0) return 1.0; if (x >= 1.0) return 2.0; }   // warning: missing-return
float guarded() { if (on && x < y) return 1.0; if (x >= y) return 2.0; }    // warning: missing-return
float nested() { if (on) { if (other) return 1.0; } else if (!on) return 2.0; } // warning: missing-return
float loop() { while (on) return 1.0; }                         // warning: missing-return
float broken() { for (;;) { if (on) break; return 1.0; } }      // warning: missing-return
float continued() { do { if (on) continue; return 1.0; } while (on); }  // warning: missing-return

float bothSides() { if (on) return 1.0; else { return 2.0; } }
float opposites() { if (on) return 1.0; else if (!on) return 2.0; }
float halves() { if (x < 0.0) return 1.0; else if (x >= 0.0) return 2.0; }
float mirrored() { if (x < y) return 1.0; if (y <= x) return 2.0; }
float thirds() { if (x < y) return 1.0; if (x > y) return 2.0; if (x == y) return 3.0; }
float bands() {
    if (x < 0.3) { return 1.0; }
    else if (x >= 0.3 && x < 0.6) { return 2.0; }
    else if (x >= 0.6) { return 3.0; }
}
float discards() { if (on) return 1.0; discard; }
float endless() { for (;;) { if (on) return 1.0; } }
float innerBreak() { while (true) { while (on) break; return 1.0; } }
float runsOnce() { do { return 1.0; } while (on); }
float always() { const bool yes = true; if (yes) return 1.0; }
float deadTail() { return 1.0; if (on) {} }
void nothing() { if (on) return; }
