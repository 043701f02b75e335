#include "go_asm.h"
#include "textflag.h"

// A float32 output is one chain of fused multiply-adds, from its bias through the inputs in order.
// So its bits depend neither on the tile's height nor on which of these kernels computes it. An
// int8 output is an exact sum, scaled at the end. There, one input is four bytes.
//
// AX  the tile                         BX  weights        CX  inputs left
// SI, R9, R10, R11  rows 0, 3, 6 and 9 of src             R8  stride in bytes
// R12 prefetch address                 R13 its step       DI  dst
// DX  bytes from one panel to the next, and then from one row of dst to the next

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
	SHLQ $6, DX

#define RESULTS \
	MOVQ tile_dst(AX), DI;       \
	MOVQ tile_dstStride(AX), DX; \
	SHLQ $2, DX;                 \
	MOVQ tile_rows(AX), CX

// HEIGHT is the whole loop for tiles of n rows. Other heights skip to next.
#define HEIGHT(n, loop, next, WEIGHTS, ROWS, op, ADVANCE) \
	CMPQ tile_rows(AX), $n; \
	JNE  next;              \
	PCALIGN $32;            \
loop:                       \
	WEIGHTS;                \
	ROWS(op);               \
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
	ADDQ    DX, DI;         \
	DECQ    CX;             \
	JZ      done

// AVX2: up to 6 rows by one panel. YROWSn applies op to the first n rows. It passes each row's next
// input, its two registers of sums, and their numbers.
#define YROWS1(op) op((SI), Y0, Y1, 0, 1)
#define YROWS2(op) YROWS1(op); op((SI)(R8*1), Y2, Y3, 2, 3)
#define YROWS3(op) YROWS2(op); op((SI)(R8*2), Y4, Y5, 4, 5)
#define YROWS4(op) YROWS3(op); op((R9), Y6, Y7, 6, 7)
#define YROWS5(op) YROWS4(op); op((R9)(R8*1), Y8, Y9, 8, 9)
#define YROWS6(op) YROWS5(op); op((R9)(R8*2), Y10, Y11, 10, 11)

#define YWEIGHTS VMOVUPS (BX), Y12; VMOVUPS 32(BX), Y13; PREFETCHT1 (R12)
#define YADVANCE ADDQ $4, SI; ADDQ $4, R9

#define YHEIGHTS(WEIGHTS, op) \
	TESTQ CX, CX;                                          \
	JZ    store;                                           \
	HEIGHT(6, rows6, not6, WEIGHTS, YROWS6, op, YADVANCE); \
	HEIGHT(5, rows5, not5, WEIGHTS, YROWS5, op, YADVANCE); \
	HEIGHT(4, rows4, not4, WEIGHTS, YROWS4, op, YADVANCE); \
	HEIGHT(3, rows3, not3, WEIGHTS, YROWS3, op, YADVANCE); \
	HEIGHT(2, rows2, not2, WEIGHTS, YROWS2, op, YADVANCE); \
	HEIGHT(1, rows1, not1, WEIGHTS, YROWS1, op, YADVANCE); \
	JMP   done

#define YSTART(input, sum0, sum1, n0, n1) VMOVUPS (DI), sum0; VMOVUPS 32(DI), sum1
#define YSTORE(input, sum0, sum1, n0, n1) STORE(sum0, sum1, 32)

#define YFLOAT(input, sum0, sum1, n0, n1) \
	VBROADCASTSS input, Y14;     \
	VFMADD231PS  Y12, Y14, sum0; \
	VFMADD231PS  Y13, Y14, sum1

// func multiplyAVX2(t *tile)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	MOVQ tile_bias(AX), DI
	YROWS6(YSTART)
	YHEIGHTS(YWEIGHTS, YFLOAT)

store:
	RESULTS
	YROWS6(YSTORE)

done:
	VZEROUPPER
	RET

// SCALE turns a row's integer sums into outputs. The row's step follows its last input, and R12 and
// R13 point at the outputs' steps and biases.
#define SCALE(input, x, w, sum0, sum1, half) \
	VBROADCASTSS input, x;           \
	VCVTDQ2PS    sum0, sum0;         \
	VCVTDQ2PS    sum1, sum1;         \
	VMULPS       (R12), x, w;        \
	VMULPS       half(R12), x, x;    \
	VFMADD213PS  (R13), w, sum0;     \
	VFMADD213PS  half(R13), x, sum1; \
	STORE(sum0, sum1, half)

#define SCALES RESULTS; MOVQ tile_steps(AX), R12; MOVQ tile_bias(AX), R13
#define YSCALE(input, sum0, sum1, n0, n1) SCALE(input, Y14, Y15, sum0, sum1, 32)

// Without VNNI the inputs are centred on 64, so the offsets are halved. Y13 holds ones.
#define YHALVE(input, sum0, sum1, n0, n1) VPSRAD $1, sum0, sum0; VPSRAD $1, sum1, sum1
#define YFIRSTWEIGHTS VMOVUPS (BX), Y12; PREFETCHT1 (R12)
#define YPAIRS(input, sum0, sum1, n0, n1) \
	VPBROADCASTD input, Y14;       \
	VPMADDUBSW   Y12, Y14, Y15;    \
	VPMADDUBSW   32(BX), Y14, Y14; \
	VPMADDWD     Y13, Y15, Y15;    \
	VPMADDWD     Y13, Y14, Y14;    \
	VPADDD       Y15, sum0, sum0;  \
	VPADDD       Y14, sum1, sum1

// func multiplyInt8AVX2(t *tile)
TEXT ·multiplyInt8AVX2(SB), NOSPLIT, $0-8
	MOVQ     t+0(FP), AX
	ARGUMENTS
	MOVQ     tile_offsets(AX), DI
	YROWS6(YSTART)
	YROWS6(YHALVE)
	VPCMPEQW Y13, Y13, Y13
	VPSRLW   $15, Y13, Y13
	YHEIGHTS(YFIRSTWEIGHTS, YPAIRS)

store:
	SCALES
	YROWS6(YSCALE)

done:
	VZEROUPPER
	RET

// VEXDOT is VPDPBUSD Yw, Y14, Ysum, for w from 8 on, in the VEX encoding that Go's assembler lacks.
#define VEXDOT(w, sum) BYTE $0xc4; BYTE $(0xc2-(sum>>3)*0x80); BYTE $0x0d; BYTE $0x50; BYTE $(0xc0+(sum&7)*8+(w&7))
#define YDOT(input, sum0, sum1, n0, n1) VPBROADCASTD input, Y14; VEXDOT(12, n0); VEXDOT(13, n1)

// func multiplyInt8AVXVNNI(t *tile)
TEXT ·multiplyInt8AVXVNNI(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	MOVQ tile_offsets(AX), DI
	YROWS6(YSTART)
	YHEIGHTS(YWEIGHTS, YDOT)

store:
	SCALES
	YROWS6(YSCALE)

done:
	VZEROUPPER
	RET

// AVX-512: up to 12 rows by two panels.
#define ZROWS1(op) op((SI), Z0, Z1)
#define ZROWS2(op) ZROWS1(op); op((SI)(R8*1), Z2, Z3)
#define ZROWS3(op) ZROWS2(op); op((SI)(R8*2), Z4, Z5)
#define ZROWS4(op) ZROWS3(op); op((R9), Z6, Z7)
#define ZROWS5(op) ZROWS4(op); op((R9)(R8*1), Z8, Z9)
#define ZROWS6(op) ZROWS5(op); op((R9)(R8*2), Z10, Z11)
#define ZROWS7(op) ZROWS6(op); op((R10), Z12, Z13)
#define ZROWS8(op) ZROWS7(op); op((R10)(R8*1), Z14, Z15)
#define ZROWS9(op) ZROWS8(op); op((R10)(R8*2), Z16, Z17)
#define ZROWS10(op) ZROWS9(op); op((R11), Z18, Z19)
#define ZROWS11(op) ZROWS10(op); op((R11)(R8*1), Z20, Z21)
#define ZROWS12(op) ZROWS11(op); op((R11)(R8*2), Z22, Z23)

#define ZWEIGHTS VMOVUPS (BX), Z24; VMOVUPS (BX)(DX*1), Z25; PREFETCHT1 (R12); PREFETCHT1 64(R12)
#define ZADVANCE YADVANCE; ADDQ $4, R10; ADDQ $4, R11

#define ZHEIGHTS(op) \
	TESTQ CX, CX;                                               \
	JZ    store;                                                \
	HEIGHT(12, rows12, not12, ZWEIGHTS, ZROWS12, op, ZADVANCE); \
	HEIGHT(11, rows11, not11, ZWEIGHTS, ZROWS11, op, ZADVANCE); \
	HEIGHT(10, rows10, not10, ZWEIGHTS, ZROWS10, op, ZADVANCE); \
	HEIGHT(9, rows9, not9, ZWEIGHTS, ZROWS9, op, ZADVANCE);     \
	HEIGHT(8, rows8, not8, ZWEIGHTS, ZROWS8, op, ZADVANCE);     \
	HEIGHT(7, rows7, not7, ZWEIGHTS, ZROWS7, op, ZADVANCE);     \
	HEIGHT(6, rows6, not6, ZWEIGHTS, ZROWS6, op, ZADVANCE);     \
	HEIGHT(5, rows5, not5, ZWEIGHTS, ZROWS5, op, ZADVANCE);     \
	HEIGHT(4, rows4, not4, ZWEIGHTS, ZROWS4, op, ZADVANCE);     \
	HEIGHT(3, rows3, not3, ZWEIGHTS, ZROWS3, op, ZADVANCE);     \
	HEIGHT(2, rows2, not2, ZWEIGHTS, ZROWS2, op, ZADVANCE);     \
	HEIGHT(1, rows1, not1, ZWEIGHTS, ZROWS1, op, ZADVANCE);     \
	JMP   done

#define ZSTART(input, sum0, sum1) VMOVUPS (DI), sum0; VMOVUPS 64(DI), sum1
#define ZSTORE(input, sum0, sum1) STORE(sum0, sum1, 64)
#define ZSCALE(input, sum0, sum1) SCALE(input, Z26, Z27, sum0, sum1, 64)
#define ZFLOAT(input, sum0, sum1) VBROADCASTSS input, Z26; VFMADD231PS Z24, Z26, sum0; VFMADD231PS Z25, Z26, sum1
#define ZDOT(input, sum0, sum1) VPBROADCASTD input, Z26; VPDPBUSD Z24, Z26, sum0; VPDPBUSD Z25, Z26, sum1

// func multiplyAVX512(t *tile)
TEXT ·multiplyAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	MOVQ tile_bias(AX), DI
	ZROWS12(ZSTART)
	ZHEIGHTS(ZFLOAT)

store:
	RESULTS
	ZROWS12(ZSTORE)

done:
	VZEROUPPER
	RET

// func multiplyInt8AVX512(t *tile)
TEXT ·multiplyInt8AVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	ARGUMENTS
	MOVQ tile_offsets(AX), DI
	ZROWS12(ZSTART)
	ZHEIGHTS(ZDOT)

store:
	SCALES
	ZROWS12(ZSCALE)

done:
	VZEROUPPER
	RET

// It writes eight rows down the first eight columns of a panel. cols is a positive multiple of 4.
//
// func transposeAVX2(panel, rows []float32, stride, cols int)
TEXT ·transposeAVX2(SB), NOSPLIT, $0-64
	MOVQ panel_base+0(FP), DI
	MOVQ rows_base+24(FP), SI
	MOVQ stride+48(FP), R8
	MOVQ cols+56(FP), CX
	SHLQ $2, R8
	LEAQ (R8)(R8*2), R9
	LEAQ (SI)(R8*4), BX

loop:
	VMOVUPS     (SI), X0
	VMOVUPS     (SI)(R8*1), X1
	VMOVUPS     (SI)(R8*2), X2
	VMOVUPS     (SI)(R9*1), X3
	VINSERTF128 $1, (BX), Y0, Y0
	VINSERTF128 $1, (BX)(R8*1), Y1, Y1
	VINSERTF128 $1, (BX)(R8*2), Y2, Y2
	VINSERTF128 $1, (BX)(R9*1), Y3, Y3
	VPUNPCKLDQ  Y1, Y0, Y4
	VPUNPCKHDQ  Y1, Y0, Y5
	VPUNPCKLDQ  Y3, Y2, Y6
	VPUNPCKHDQ  Y3, Y2, Y7
	VPUNPCKLQDQ Y6, Y4, Y0
	VPUNPCKHQDQ Y6, Y4, Y1
	VPUNPCKLQDQ Y7, Y5, Y2
	VPUNPCKHQDQ Y7, Y5, Y3
	VMOVUPS     Y0, (DI)
	VMOVUPS     Y1, 64(DI)
	VMOVUPS     Y2, 128(DI)
	VMOVUPS     Y3, 192(DI)
	ADDQ        $16, SI
	ADDQ        $16, BX
	ADDQ        $256, DI
	SUBQ        $4, CX
	JG          loop
	VZEROUPPER
	RET
