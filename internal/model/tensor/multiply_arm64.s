#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// A tile is 1 to 6 rows by one panel. ROWSn applies op to the first n rows. It passes each row's
// source pointer, its four registers of sums, and the number of the first.
#define ROWS1(op) op(R10, V8, V9, V10, V11, 8)
#define ROWS2(op) ROWS1(op); op(R11, V12, V13, V14, V15, 12)
#define ROWS3(op) ROWS2(op); op(R12, V16, V17, V18, V19, 16)
#define ROWS4(op) ROWS3(op); op(R13, V20, V21, V22, V23, 20)
#define ROWS5(op) ROWS4(op); op(R14, V24, V25, V26, V27, 24)
#define ROWS6(op) ROWS5(op); op(R15, V28, V29, V30, V31, 28)

// TILE computes the tile and returns if it has n rows.
#define TILE(n, ROWS, START, STEP, STORE, loop, test, other) \
	CMP    $n, R6;                               \
	BNE    other;                                \
	ROWS(START);                                 \
	B      test;                                 \
loop:                                            \
	VLD1.P 64(R2), [V0.S4, V1.S4, V2.S4, V3.S4]; \
	PRFM   (R8), PLDL2KEEP;                      \
	ADD    R9, R8;                               \
	ROWS(STEP);                                  \
test:                                            \
	SUBS   $1, R7;                               \
	BGE    loop;                                 \
	ROWS(STORE);                                 \
	RET;                                         \
other:

// MULTIPLY computes the tile at R10.
#define MULTIPLY(START, STEP, STORE) \
	MOVD tile_dst(R10), R0;                                 \
	MOVD tile_src(R10), R1;                                 \
	MOVD tile_panels(R10), R2;                              \
	MOVD tile_bias(R10), R3;                                \
	MOVD tile_dstStride(R10), R4;                           \
	MOVD tile_srcStride(R10), R5;                           \
	MOVD tile_rows(R10), R6;                                \
	MOVD tile_inputs(R10), R7;                              \
	MOVD tile_ahead(R10), R8;                               \
	MOVD tile_aheadStep(R10), R9;                           \
	MOVD tile_steps(R10), R19;                              \
	ADD  R2, R8;                                            \
	TILE(6, ROWS6, START, STEP, STORE, loop6, test6, not6); \
	TILE(5, ROWS5, START, STEP, STORE, loop5, test5, not5); \
	TILE(4, ROWS4, START, STEP, STORE, loop4, test4, not4); \
	TILE(3, ROWS3, START, STEP, STORE, loop3, test3, not3); \
	TILE(2, ROWS2, START, STEP, STORE, loop2, test2, not2); \
	TILE(1, ROWS1, START, STEP, STORE, loop1, test1, not1); \
	RET

#define SOURCE(src) MOVD R1, src; ADD R5<<2, R1
#define FROM_BIAS(src, a, b, c, d, n) VLD1 (R3), [a.S4, b.S4, c.S4, d.S4]; SOURCE(src)
#define FROM_ZERO(src, a, b, c, d, n) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16; SOURCE(src)
#define WRITE(src, a, b, c, d, n) VST1 [a.S4, b.S4, c.S4, d.S4], (R0); ADD R4<<2, R0

#define FLOATS(src, a, b, c, d, n) \
	VLD1R.P 4(src), [V4.S4];    \
	VFMLA   V0.S4, V4.S4, a.S4; \
	VFMLA   V1.S4, V4.S4, b.S4; \
	VFMLA   V2.S4, V4.S4, c.S4; \
	VFMLA   V3.S4, V4.S4, d.S4

// WIDENED_DOT is SDOT for the CPUs that lack it. Two products of values within 127 fit a halfword.
#define WIDENED_DOT(m, n, d) SMULL_B(m, n, 5); SMULL2_B(m, n, 6); ADDP_H(6, 5, 5); SADALP_H(5, d)

#define BYTES(DOT, src, n) VLD1R.P 4(src), [V4.S4]; DOT(0, 4, n); DOT(1, 4, n+1); DOT(2, 4, n+2); DOT(3, 4, n+3)
#define DOTS(src, a, b, c, d, n) BYTES(SDOT_B, src, n)
#define WIDENED_DOTS(src, a, b, c, d, n) BYTES(WIDENED_DOT, src, n)

// SCALE turns a row's integer sums into outputs. The row's step follows its last input.
#define SCALE_ONE(step, sum) SCVTF4(sum, sum); FMUL4(4, step, step); FMUL4(step, sum, sum)
#define SCALE(src, a, b, c, d, n) \
	VLD1R (src), [V4.S4];                                                      \
	VLD1  (R19), [V0.S4, V1.S4, V2.S4, V3.S4];                                 \
	SCALE_ONE(0, n); SCALE_ONE(1, n+1); SCALE_ONE(2, n+2); SCALE_ONE(3, n+3);  \
	VLD1  (R3), [V0.S4, V1.S4, V2.S4, V3.S4];                                  \
	FADD4(0, n, n); FADD4(1, n+1, n+1); FADD4(2, n+2, n+2); FADD4(3, n+3, n+3); \
	WRITE(src, a, b, c, d, n)

// func multiplyNEON(t *tile)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R10
	MULTIPLY(FROM_BIAS, FLOATS, WRITE)

// func multiplyInt8NEON(t *tile)
TEXT ·multiplyInt8NEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R10
	MULTIPLY(FROM_ZERO, WIDENED_DOTS, SCALE)

// func multiplyInt8SDOT(t *tile)
TEXT ·multiplyInt8SDOT(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R10
	MULTIPLY(FROM_ZERO, DOTS, SCALE)
