#include "go_asm.h"
#include "textflag.h"

// Each output is one chain of fused multiply-adds, from its bias through the inputs in order. So
// its bits depend neither on the tile's height nor on which of these kernels computes it.
//
// AX  the tile                         BX  weights        CX  inputs left
// SI, R9, R10, R11  rows 0, 3, 6 and 9 of src             R8  stride in bytes
// R12 prefetch address                 R13 its step       DI  dst
// DX  bytes from one panel to the next

#define ARGUMENTS \
	MOVQ tile_src(AX), SI;        \
	MOVQ tile_srcStride(AX), R8;  \
	SHLQ $2, R8;                  \
	LEAQ (R8)(R8*2), DX;          \
	LEAQ (SI)(DX*1), R9;          \
	LEAQ (R9)(DX*1), R10;         \
	LEAQ (R10)(DX*1), R11;        \
	MOVQ tile_panels(AX), BX;     \
	MOVQ tile_ahead(AX), R12;     \
	ADDQ BX, R12;                 \
	MOVQ tile_aheadStep(AX), R13; \
	MOVQ tile_inputs(AX), CX;     \
	MOVQ CX, DX;                  \
	SHLQ $6, DX;                  \
	MOVQ tile_bias(AX), DI

#define RESULTS \
	MOVQ tile_dst(AX), DI;       \
	MOVQ tile_dstStride(AX), R8; \
	SHLQ $2, R8;                 \
	MOVQ tile_rows(AX), CX

// ROW adds one input of one row, times the weights in w0 and w1, to that row's sums.
#define ROW(input, x, w0, w1, sum0, sum1) \
	VBROADCASTSS input, x;    \
	VFMADD231PS  w0, x, sum0; \
	VFMADD231PS  w1, x, sum1

// HEIGHT is the whole loop for tiles of n rows. Other heights skip to next.
#define HEIGHT(n, loop, next, WEIGHTS, ROWS, ADVANCE) \
	CMPQ tile_rows(AX), $n; \
	JNE  next;              \
	PCALIGN $32;            \
loop:                       \
	WEIGHTS;                \
	ROWS;                   \
	ADVANCE;                \
	ADDQ $64, BX;           \
	ADDQ R13, R12;          \
	DECQ CX;                \
	JNZ  loop;              \
	JMP  store;             \
next:

// STORE writes one row, and leaves after the tile's last.
#define STORE(sum0, sum1, half) \
	VMOVUPS sum0, (DI);     \
	VMOVUPS sum1, half(DI); \
	ADDQ    R8, DI;         \
	DECQ    CX;             \
	JZ      done

#define COPY(from0, from1, to0, to1) VMOVAPS from0, to0; VMOVAPS from1, to1

// AVX2: up to 6 rows by one panel.
#define YWEIGHTS VMOVUPS (BX), Y12; VMOVUPS 32(BX), Y13; PREFETCHT1 (R12)
#define YADVANCE ADDQ $4, SI; ADDQ $4, R9

#define YROWS1 ROW((SI), Y14, Y12, Y13, Y0, Y1)
#define YROWS2 YROWS1; ROW((SI)(R8*1), Y15, Y12, Y13, Y2, Y3)
#define YROWS3 YROWS2; ROW((SI)(R8*2), Y14, Y12, Y13, Y4, Y5)
#define YROWS4 YROWS3; ROW((R9), Y15, Y12, Y13, Y6, Y7)
#define YROWS5 YROWS4; ROW((R9)(R8*1), Y14, Y12, Y13, Y8, Y9)
#define YROWS6 YROWS5; ROW((R9)(R8*2), Y15, Y12, Y13, Y10, Y11)

// func multiplyAVX2(t *tile)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	VMOVUPS (DI), Y0
	VMOVUPS 32(DI), Y1
	COPY(Y0, Y1, Y2, Y3)
	COPY(Y0, Y1, Y4, Y5)
	COPY(Y0, Y1, Y6, Y7)
	COPY(Y0, Y1, Y8, Y9)
	COPY(Y0, Y1, Y10, Y11)
	TESTQ CX, CX
	JZ    store
	HEIGHT(6, rows6, not6, YWEIGHTS, YROWS6, YADVANCE)
	HEIGHT(5, rows5, not5, YWEIGHTS, YROWS5, YADVANCE)
	HEIGHT(4, rows4, not4, YWEIGHTS, YROWS4, YADVANCE)
	HEIGHT(3, rows3, not3, YWEIGHTS, YROWS3, YADVANCE)
	HEIGHT(2, rows2, not2, YWEIGHTS, YROWS2, YADVANCE)
	HEIGHT(1, rows1, not1, YWEIGHTS, YROWS1, YADVANCE)
	JMP done

store:
	RESULTS
	STORE(Y0, Y1, 32)
	STORE(Y2, Y3, 32)
	STORE(Y4, Y5, 32)
	STORE(Y6, Y7, 32)
	STORE(Y8, Y9, 32)
	STORE(Y10, Y11, 32)

done:
	VZEROUPPER
	RET

// AVX-512: up to 12 rows by two panels.
#define ZWEIGHTS VMOVUPS (BX), Z24; VMOVUPS (BX)(DX*1), Z25; PREFETCHT1 (R12); PREFETCHT1 64(R12)
#define ZADVANCE YADVANCE; ADDQ $4, R10; ADDQ $4, R11

#define ZROWS1 ROW((SI), Z26, Z24, Z25, Z0, Z1)
#define ZROWS2 ZROWS1; ROW((SI)(R8*1), Z27, Z24, Z25, Z2, Z3)
#define ZROWS3 ZROWS2; ROW((SI)(R8*2), Z26, Z24, Z25, Z4, Z5)
#define ZROWS4 ZROWS3; ROW((R9), Z27, Z24, Z25, Z6, Z7)
#define ZROWS5 ZROWS4; ROW((R9)(R8*1), Z26, Z24, Z25, Z8, Z9)
#define ZROWS6 ZROWS5; ROW((R9)(R8*2), Z27, Z24, Z25, Z10, Z11)
#define ZROWS7 ZROWS6; ROW((R10), Z26, Z24, Z25, Z12, Z13)
#define ZROWS8 ZROWS7; ROW((R10)(R8*1), Z27, Z24, Z25, Z14, Z15)
#define ZROWS9 ZROWS8; ROW((R10)(R8*2), Z26, Z24, Z25, Z16, Z17)
#define ZROWS10 ZROWS9; ROW((R11), Z27, Z24, Z25, Z18, Z19)
#define ZROWS11 ZROWS10; ROW((R11)(R8*1), Z26, Z24, Z25, Z20, Z21)
#define ZROWS12 ZROWS11; ROW((R11)(R8*2), Z27, Z24, Z25, Z22, Z23)

// func multiplyAVX512(t *tile)
TEXT ·multiplyAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	VMOVUPS (DI), Z0
	VMOVUPS 64(DI), Z1
	COPY(Z0, Z1, Z2, Z3)
	COPY(Z0, Z1, Z4, Z5)
	COPY(Z0, Z1, Z6, Z7)
	COPY(Z0, Z1, Z8, Z9)
	COPY(Z0, Z1, Z10, Z11)
	COPY(Z0, Z1, Z12, Z13)
	COPY(Z0, Z1, Z14, Z15)
	COPY(Z0, Z1, Z16, Z17)
	COPY(Z0, Z1, Z18, Z19)
	COPY(Z0, Z1, Z20, Z21)
	COPY(Z0, Z1, Z22, Z23)
	TESTQ CX, CX
	JZ    store
	HEIGHT(12, rows12, not12, ZWEIGHTS, ZROWS12, ZADVANCE)
	HEIGHT(11, rows11, not11, ZWEIGHTS, ZROWS11, ZADVANCE)
	HEIGHT(10, rows10, not10, ZWEIGHTS, ZROWS10, ZADVANCE)
	HEIGHT(9, rows9, not9, ZWEIGHTS, ZROWS9, ZADVANCE)
	HEIGHT(8, rows8, not8, ZWEIGHTS, ZROWS8, ZADVANCE)
	HEIGHT(7, rows7, not7, ZWEIGHTS, ZROWS7, ZADVANCE)
	HEIGHT(6, rows6, not6, ZWEIGHTS, ZROWS6, ZADVANCE)
	HEIGHT(5, rows5, not5, ZWEIGHTS, ZROWS5, ZADVANCE)
	HEIGHT(4, rows4, not4, ZWEIGHTS, ZROWS4, ZADVANCE)
	HEIGHT(3, rows3, not3, ZWEIGHTS, ZROWS3, ZADVANCE)
	HEIGHT(2, rows2, not2, ZWEIGHTS, ZROWS2, ZADVANCE)
	HEIGHT(1, rows1, not1, ZWEIGHTS, ZROWS1, ZADVANCE)
	JMP done

store:
	RESULTS
	STORE(Z0, Z1, 64)
	STORE(Z2, Z3, 64)
	STORE(Z4, Z5, 64)
	STORE(Z6, Z7, 64)
	STORE(Z8, Z9, 64)
	STORE(Z10, Z11, 64)
	STORE(Z12, Z13, 64)
	STORE(Z14, Z15, 64)
	STORE(Z16, Z17, 64)
	STORE(Z18, Z19, 64)
	STORE(Z20, Z21, 64)
	STORE(Z22, Z23, 64)

done:
	VZEROUPPER
	RET
