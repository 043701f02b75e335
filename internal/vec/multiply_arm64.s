#include "go_asm.h"
#include "textflag.h"

// ROWSn applies op to the first n rows of a tile. It passes each row's source pointer, a scratch
// register and its four registers of sums.
#define ROWS1(op) op(R10, V4, V8, V9, V10, V11)
#define ROWS2(op) ROWS1(op); op(R11, V5, V12, V13, V14, V15)
#define ROWS3(op) ROWS2(op); op(R12, V6, V16, V17, V18, V19)
#define ROWS4(op) ROWS3(op); op(R13, V7, V20, V21, V22, V23)
#define ROWS5(op) ROWS4(op); op(R14, V4, V24, V25, V26, V27)
#define ROWS6(op) ROWS5(op); op(R15, V5, V28, V29, V30, V31)

#define START(src, x, a, b, c, d) \
	VLD1 (R3), [a.S4, b.S4, c.S4, d.S4]; \
	MOVD R1, src;                        \
	ADD  R5<<2, R1

#define STEP(src, x, a, b, c, d) \
	VLD1R.P 4(src), [x.S4];    \
	VFMLA   V0.S4, x.S4, a.S4; \
	VFMLA   V1.S4, x.S4, b.S4; \
	VFMLA   V2.S4, x.S4, c.S4; \
	VFMLA   V3.S4, x.S4, d.S4

#define STORE(src, x, a, b, c, d) \
	VST1 [a.S4, b.S4, c.S4, d.S4], (R0); \
	ADD  R4<<2, R0

// TILE computes the tile and returns if it has n rows.
#define TILE(n, ROWS, loop, test, other) \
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

// A tile is 1 to 6 rows by one panel.
//
// func multiplyNEON(t *tile)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R10
	MOVD tile_dst(R10), R0
	MOVD tile_src(R10), R1
	MOVD tile_panels(R10), R2
	MOVD tile_bias(R10), R3
	MOVD tile_dstStride(R10), R4
	MOVD tile_srcStride(R10), R5
	MOVD tile_rows(R10), R6
	MOVD tile_inputs(R10), R7
	MOVD tile_ahead(R10), R8
	MOVD tile_aheadStep(R10), R9
	ADD  R2, R8
	TILE(6, ROWS6, loop6, test6, not6)
	TILE(5, ROWS5, loop5, test5, not5)
	TILE(4, ROWS4, loop4, test4, not4)
	TILE(3, ROWS3, loop3, test3, not3)
	TILE(2, ROWS2, loop2, test2, not2)
	TILE(1, ROWS1, loop1, test1, not1)
	RET
