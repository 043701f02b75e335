#include "textflag.h"
#include "lanes_amd64.h"

// SPLAT fills a register with a constant.
#define SPLAT(value, reg) VBROADCASTSS value, reg

DATA one<>(SB)/4, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $4

// erfc(z) is (1 + a1 z + ... + a6 z^6)^-16 to within 3e-7 (Abramowitz and Stegun, 7.1.28).
DATA gelu<>+0(SB)/4, $0.0705230784
DATA gelu<>+4(SB)/4, $0.0422820123
DATA gelu<>+8(SB)/4, $0.0092705272
DATA gelu<>+12(SB)/4, $0.0001520143
DATA gelu<>+16(SB)/4, $0.0002765672
DATA gelu<>+20(SB)/4, $0.0000430638
DATA gelu<>+24(SB)/4, $0.70710678119 // 1/sqrt(2)
DATA gelu<>+28(SB)/4, $6.0           // the cap on z, which keeps results out of the slow subnormal range
DATA gelu<>+32(SB)/4, $0x7fffffff    // all but the sign
GLOBL gelu<>(SB), RODATA|NOPTR, $36

// With z = |x|/sqrt(2), GELU(x) = max(x, 0) - erfc(z) z/sqrt(2). len(x) is a multiple of 8.
//
// func geluAVX2(x []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ   x_base+0(FP), DI
	MOVQ   x_len+8(FP), CX
	VXORPS Y5, Y5, Y5
	SPLAT(one<>(SB), Y6)
	SPLAT(gelu<>+0(SB), Y7)
	SPLAT(gelu<>+4(SB), Y8)
	SPLAT(gelu<>+8(SB), Y9)
	SPLAT(gelu<>+12(SB), Y10)
	SPLAT(gelu<>+16(SB), Y11)
	SPLAT(gelu<>+20(SB), Y12)
	SPLAT(gelu<>+24(SB), Y13)
	SPLAT(gelu<>+28(SB), Y14)
	SPLAT(gelu<>+32(SB), Y15)
	JMP    test

loop:
	VMOVUPS      (DI), Y0
	VANDPS       Y15, Y0, Y1
	VMULPS       Y13, Y1, Y1
	VMINPS       Y14, Y1, Y1  // z
	VMOVAPS      Y12, Y2
	VFMADD213PS  Y11, Y1, Y2
	VFMADD213PS  Y10, Y1, Y2
	VFMADD213PS  Y9, Y1, Y2
	VFMADD213PS  Y8, Y1, Y2
	VFMADD213PS  Y7, Y1, Y2
	VFMADD213PS  Y6, Y1, Y2
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VDIVPS       Y2, Y1, Y1   // z erfc(z)
	VMAXPS       Y0, Y5, Y0
	VFNMADD231PS Y13, Y1, Y0
	VMOVUPS      Y0, (DI)
	ADDQ         $32, DI

test:
	SUBQ $8, CX
	JGE  loop
	VZEROUPPER
	RET

// It is geluAVX2 with twice the lanes. len(x) is a multiple of 16.
//
// func geluAVX512(x []float32)
TEXT ·geluAVX512(SB), NOSPLIT, $0-24
	MOVQ   x_base+0(FP), DI
	MOVQ   x_len+8(FP), CX
	VPXORD Z5, Z5, Z5
	SPLAT(one<>(SB), Z6)
	JMP    test

loop:
	VMOVUPS           (DI), Z0
	VPANDD.BCST       gelu<>+32(SB), Z0, Z1
	VMULPS.BCST       gelu<>+24(SB), Z1, Z1
	VMINPS.BCST       gelu<>+28(SB), Z1, Z1
	SPLAT(gelu<>+20(SB), Z2)
	VFMADD213PS.BCST  gelu<>+16(SB), Z1, Z2
	VFMADD213PS.BCST  gelu<>+12(SB), Z1, Z2
	VFMADD213PS.BCST  gelu<>+8(SB), Z1, Z2
	VFMADD213PS.BCST  gelu<>+4(SB), Z1, Z2
	VFMADD213PS.BCST  gelu<>+0(SB), Z1, Z2
	VFMADD213PS       Z6, Z1, Z2
	VMULPS            Z2, Z2, Z2
	VMULPS            Z2, Z2, Z2
	VMULPS            Z2, Z2, Z2
	VMULPS            Z2, Z2, Z2
	VDIVPS            Z2, Z1, Z1
	VMAXPS            Z0, Z5, Z0
	VFNMADD231PS.BCST gelu<>+24(SB), Z1, Z0
	VMOVUPS           Z0, (DI)
	ADDQ              $64, DI

test:
	SUBQ $16, CX
	JGE  loop
	VZEROUPPER
	RET

// 2^f on [-1/2, 1/2] by its Taylor series: ln(2)^n/n! for n from 1 to 6.
DATA exp<>+0(SB)/4, $0.69314718056
DATA exp<>+4(SB)/4, $0.24022650696
DATA exp<>+8(SB)/4, $0.05550410866
DATA exp<>+12(SB)/4, $0.00961812911
DATA exp<>+16(SB)/4, $0.00133335581
DATA exp<>+20(SB)/4, $0.00015403530
DATA exp<>+24(SB)/4, $1.44269504089 // log2(e)
DATA exp<>+28(SB)/4, $-64.0         // the least exponent: negligible, yet far from subnormal
DATA exp<>+32(SB)/4, $0xff800000    // minus infinity
GLOBL exp<>(SB), RODATA|NOPTR, $36

DATA laneNumbers<>+0(SB)/8, $0x0706050403020100
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $8

// EXP sets Y0 to 2^((x - Y5) * Y6): the polynomial of the fraction, with the whole part added to its exponent.
#define EXP(x) \
	VSUBPS      Y5, x, Y1;   \
	VMULPS      Y6, Y1, Y1;  \
	VMAXPS      Y1, Y7, Y1;  \
	VCVTPS2DQ   Y1, Y2;      \
	VCVTDQ2PS   Y2, Y0;      \
	VSUBPS      Y0, Y1, Y1;  \
	VMOVAPS     Y14, Y0;     \
	VFMADD213PS Y13, Y1, Y0; \
	VFMADD213PS Y12, Y1, Y0; \
	VFMADD213PS Y11, Y1, Y0; \
	VFMADD213PS Y10, Y1, Y0; \
	VFMADD213PS Y9, Y1, Y0;  \
	VFMADD213PS Y8, Y1, Y0;  \
	VPSLLD      $23, Y2, Y2; \
	VPADDD      Y2, Y0, Y0

// The last len(x)%8 values stay in Y4 throughout, padded with minus infinity; Y15 is their mask.
//
// func softmaxAVX2(x []float32, scale float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	MOVQ         CX, DX
	ANDQ         $-8, CX
	ANDQ         $7, DX
	VMOVD        DX, X15
	VPBROADCASTD X15, Y15
	VPMOVZXBD    laneNumbers<>(SB), Y0
	VPCMPGTD     Y0, Y15, Y15
	VMASKMOVPS   (DI)(CX*4), Y15, Y4
	SPLAT(exp<>+32(SB), Y0)
	VBLENDVPS    Y15, Y4, Y0, Y4
	VBROADCASTSS scale+24(FP), Y6
	SPLAT(exp<>+24(SB), Y0)
	VMULPS       Y0, Y6, Y6
	SPLAT(exp<>+28(SB), Y7)
	SPLAT(one<>(SB), Y8)
	SPLAT(exp<>+0(SB), Y9)
	SPLAT(exp<>+4(SB), Y10)
	SPLAT(exp<>+8(SB), Y11)
	SPLAT(exp<>+12(SB), Y12)
	SPLAT(exp<>+16(SB), Y13)
	SPLAT(exp<>+20(SB), Y14)
	VMOVAPS      Y4, Y5
	XORQ         AX, AX

peak:
	CMPQ   AX, CX
	JGE    peaked
	VMAXPS (DI)(AX*4), Y5, Y5
	ADDQ   $8, AX
	JMP    peak

peaked:
	ACROSS(VMAXPS, Y5, Y0)
	EXP(Y4)
	VMOVAPS Y0, Y4
	VMOVAPS Y0, Y3
	XORQ    AX, AX

sum:
	CMPQ    AX, CX
	JGE     summed
	VMOVUPS (DI)(AX*4), Y0
	EXP(Y0)
	VMOVUPS Y0, (DI)(AX*4)
	VADDPS  Y0, Y3, Y3
	ADDQ    $8, AX
	JMP     sum

summed:
	ACROSS(VADDPS, Y3, Y0)
	VDIVPS Y3, Y8, Y3
	XORQ   AX, AX

divide:
	CMPQ    AX, CX
	JGE     tail
	VMULPS  (DI)(AX*4), Y3, Y0
	VMOVUPS Y0, (DI)(AX*4)
	ADDQ    $8, AX
	JMP     divide

tail:
	VMULPS     Y3, Y4, Y4
	VMASKMOVPS Y4, Y15, (DI)(CX*4)
	VZEROUPPER
	RET

// ZEXP is EXP with twice the lanes, from Z0 to Z0.
#define ZEXP \
	VSUBPS           Z5, Z0, Z1;            \
	VMULPS           Z6, Z1, Z1;            \
	VMAXPS.BCST      exp<>+28(SB), Z1, Z1;  \
	VRNDSCALEPS      $0, Z1, Z2;            \
	VSUBPS           Z2, Z1, Z1;            \
	SPLAT(exp<>+20(SB), Z0);                \
	VFMADD213PS.BCST exp<>+16(SB), Z1, Z0;  \
	VFMADD213PS.BCST exp<>+12(SB), Z1, Z0;  \
	VFMADD213PS.BCST exp<>+8(SB), Z1, Z0;   \
	VFMADD213PS.BCST exp<>+4(SB), Z1, Z0;   \
	VFMADD213PS.BCST exp<>+0(SB), Z1, Z0;   \
	VFMADD213PS      Z8, Z1, Z0;            \
	VSCALEFPS        Z2, Z0, Z0

#define ZACROSS(op, z, y) VEXTRACTF64X4 $1, z, Y0; op Y0, y, y; ACROSS(op, y, Y0); VINSERTF64X4 $1, y, z, z

// EACH runs a body on each whole register of x, at (DI)(AX*4).
#define EACH(loop, test, BODY) XORQ AX, AX; JMP test; loop: BODY; ADDQ $16, AX; test: CMPQ AX, DX; JLT loop
#define ZPEAK VMAXPS (DI)(AX*4), Z5, Z5
#define ZSUM VMOVUPS (DI)(AX*4), Z0; ZEXP; VMOVUPS Z0, (DI)(AX*4); VADDPS Z0, Z3, Z3
#define ZDIVIDE VMULPS (DI)(AX*4), Z3, Z0; VMOVUPS Z0, (DI)(AX*4)

// The last len(x)%16 values stay in Z4 throughout; K1 is their mask.
//
// func softmaxAVX512(x []float32, scale float32)
TEXT ·softmaxAVX512(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	MOVQ         CX, DX
	ANDQ         $-16, DX
	ANDQ         $15, CX
	MOVL         $1, AX
	SHLL         CX, AX
	DECL         AX
	KMOVW        AX, K1
	SPLAT(exp<>+32(SB), Z4)
	VMOVUPS      (DI)(DX*4), K1, Z4
	VBROADCASTSS scale+24(FP), Z6
	VMULPS.BCST  exp<>+24(SB), Z6, Z6
	SPLAT(one<>(SB), Z8)
	VMOVAPS      Z4, Z5
	EACH(peak, peaked, ZPEAK)
	ZACROSS(VMAXPS, Z5, Y5)
	VMOVAPS      Z4, Z0
	ZEXP
	VMOVAPS      Z0, Z4
	VMOVAPS      Z0, Z3
	EACH(sum, summed, ZSUM)
	ZACROSS(VADDPS, Z3, Y3)
	VDIVSS       X3, X8, X3
	VBROADCASTSS X3, Z3
	EACH(divide, divided, ZDIVIDE)
	VMULPS       Z3, Z4, Z4
	VMOVUPS      Z4, K1, (DI)(DX*4)
	VZEROUPPER
	RET

// PASS runs op over x, four registers at a time, each with a sum of its own. It leaves their total in every lane of Y8.
#define PASS(loop, op) \
	XORQ    AX, AX;        \
	VXORPS  Y8, Y8, Y8;    \
	VXORPS  Y9, Y9, Y9;    \
	VXORPS  Y10, Y10, Y10; \
	VXORPS  Y11, Y11, Y11; \
loop:                      \
	op(0, Y8);             \
	op(32, Y9);            \
	op(64, Y10);           \
	op(96, Y11);           \
	ADDQ    $32, AX;       \
	CMPQ    AX, CX;        \
	JLT     loop;          \
	VADDPS  Y9, Y8, Y8;    \
	VADDPS  Y11, Y10, Y10; \
	VADDPS  Y10, Y8, Y8;   \
	ACROSS(VADDPS, Y8, Y0)

#define SUM(at, sum) VMOVUPS at(DI)(AX*4), Y0; VADDPS at(SI)(AX*4), Y0, Y0; VMOVUPS Y0, at(DI)(AX*4); VADDPS Y0, sum, sum
#define SQUARE(at, sum) VSUBPS at(DI)(AX*4), Y2, Y0; VFMADD231PS Y0, Y0, sum

// len(x) is a positive multiple of 32.
//
// func normSumAVX2(x, delta, gain, bias []float32, epsilon float32)
TEXT ·normSumAVX2(SB), NOSPLIT, $0-100
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	MOVQ         delta_base+24(FP), SI
	MOVQ         gain_base+48(FP), R8
	MOVQ         bias_base+72(FP), R9
	VMOVD        CX, X4
	VPBROADCASTD X4, Y4
	VCVTDQ2PS    Y4, Y4
	PASS(sum, SUM)
	VDIVPS       Y4, Y8, Y2         // the mean
	PASS(square, SQUARE)
	VDIVPS       Y4, Y8, Y3
	VBROADCASTSS epsilon+96(FP), Y0
	VADDPS       Y0, Y3, Y3
	VSQRTPS      Y3, Y3
	SPLAT(one<>(SB), Y0)
	VDIVPS       Y3, Y0, Y3         // 1 / the standard deviation
	XORQ         AX, AX

scale:
	VMOVUPS     (DI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      Y3, Y0, Y0
	VMOVUPS     (R8)(AX*4), Y1
	VFMADD213PS (R9)(AX*4), Y1, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         scale
	VZEROUPPER
	RET
