// Vector instructions that Go's assembler lacks. Operands are register numbers in Go's order, so
// FSUB4(m, n, d) sets Vd to Vn - Vm.

#define ENCODE(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))

// Four float32 lanes.
#define FADD4(m, n, d)  ENCODE(0x4e20d400, m, n, d)
#define FSUB4(m, n, d)  ENCODE(0x4ea0d400, m, n, d)
#define FMUL4(m, n, d)  ENCODE(0x6e20dc00, m, n, d)
#define FDIV4(m, n, d)  ENCODE(0x6e20fc00, m, n, d)
#define FMAX4(m, n, d)  ENCODE(0x4e20f400, m, n, d)
#define FMIN4(m, n, d)  ENCODE(0x4ea0f400, m, n, d)
#define FADDP4(m, n, d) ENCODE(0x6e20d400, m, n, d)
#define FMAXP4(m, n, d) ENCODE(0x6e20f400, m, n, d)
#define FABS4(n, d)     ENCODE(0x4ea0f800, 0, n, d)
#define FSQRT4(n, d)    ENCODE(0x6ea1f800, 0, n, d)
#define FCVTNS4(n, d)   ENCODE(0x4e21a800, 0, n, d)
#define SCVTF4(n, d)    ENCODE(0x4e21d800, 0, n, d)

// Signed bytes (B) or halfwords (H). A 2 takes the upper half.
#define SDOT_B(m, n, d)   ENCODE(0x4e809400, m, n, d)
#define SMULL_B(m, n, d)  ENCODE(0x0e20c000, m, n, d)
#define SMULL2_B(m, n, d) ENCODE(0x4e20c000, m, n, d)
#define ADDP_H(m, n, d)   ENCODE(0x4e60bc00, m, n, d)
#define SADALP_H(n, d)    ENCODE(0x4e606800, 0, n, d)

#define MOVE(n, d) ENCODE(0x4ea01c00, n, n, d)
