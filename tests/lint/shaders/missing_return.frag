uniform bool on;

float oneSide() { if (on) return 1.0; }                         // warning: missing-return "'oneSide'"
float chain() { if (on) return 1.0; else if (!on) return 2.0; } // warning: missing-return
float loop() { while (on) return 1.0; }                         // warning: missing-return
float broken() { for (;;) { if (on) break; return 1.0; } }      // warning: missing-return
float continued() { do { if (on) continue; return 1.0; } while (on); }  // warning: missing-return

float bothSides() { if (on) return 1.0; else { return 2.0; } }
float discards() { if (on) return 1.0; discard; }
float endless() { for (;;) { if (on) return 1.0; } }
float innerBreak() { while (true) { while (on) break; return 1.0; } }
float runsOnce() { do { return 1.0; } while (on); }
float always() { const bool yes = true; if (yes) return 1.0; }
float deadTail() { return 1.0; if (on) {} }
void nothing() { if (on) return; }
