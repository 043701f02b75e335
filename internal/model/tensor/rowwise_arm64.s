#include "textflag.h"
#include "neon_arm64.h"

// The approximations are those that rowwise_amd64.s explains.

// SPLAT fills a register with a constant. It overwrites V0.
#define SPLAT(value, reg) FMOVS $(value), F0; VDUP V0.S[0], reg.S4

// ACROSS leaves the result of a pairwise op over all lanes of register v in every lane.
#define ACROSS(op, v) op(v, v, v); op(v, v, v)

// HORNER sets out to in * V1 + c.
#define HORNER(in, c, out) VMOV c.B16, out.B16; VFMLA V1.S4, in.S4, out.S4

// POLYNOMIAL sets V3 to V16 + V17 V1 + ... + V22 V1^6. It overwrites V2.
#define POLYNOMIAL \
	HORNER(V22, V21, V2); \
	HORNER(V2, V20, V3);  \
	HORNER(V3, V19, V2);  \
	HORNER(V2, V18, V3);  \
	HORNER(V3, V17, V2);  \
	HORNER(V2, V16, V3)

// len(x) is a multiple of 4.
//
// func geluNEON(x []float32)
TEXT ·geluNEON(SB), NOSPLIT, $0-24
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	SPLAT(1.0, V16)
	SPLAT(0.0705230784, V17)
	SPLAT(0.0422820123, V18)
	SPLAT(0.0092705272, V19)
	SPLAT(0.0001520143, V20)
	SPLAT(0.0002765672, V21)
	SPLAT(0.0000430638, V22)
	SPLAT(0.70710678119, V23)
	SPLAT(6.0, V24)
	VMOVI $0, V25.B16
	B     test

loop:
	VLD1   (R0), [V0.S4]
	FABS4(0, 1)
	FMUL4(23, 1, 1)
	FMIN4(24, 1, 1)             // z
	POLYNOMIAL
	FMUL4(3, 3, 3)
	FMUL4(3, 3, 3)
	FMUL4(3, 3, 3)
	FMUL4(3, 3, 3)
	FDIV4(3, 1, 1)              // z erfc(z)
	FMAX4(25, 0, 0)
	VFMLS  V23.S4, V1.S4, V0.S4
	VST1.P [V0.S4], 16(R0)

test:
	SUBS $4, R1
	BGE  loop
	RET

// EXP sets V0 to 2^((V0 - V5) * V6).
#define EXP \
	FSUB4(5, 0, 1);         \
	FMUL4(6, 1, 1);         \
	FMAX4(7, 1, 1);         \
	FCVTNS4(1, 0);          \
	SCVTF4(0, 2);           \
	FSUB4(2, 1, 1);         \
	POLYNOMIAL;             \
	VSHL $23, V0.S4, V0.S4; \
	VADD V3.S4, V0.S4, V0.S4

// EACH runs FOUR on x four values at a time, then ONE on each that is left. Both advance R2.
#define EACH(FOUR, ONE, fours, ones, done) \
	MOVD R0, R2; \
fours:           \
	CMP  R3, R2; \
	BEQ  ones;   \
	FOUR;        \
	B    fours;  \
ones:            \
	CMP  R1, R2; \
	BEQ  done;   \
	ONE;         \
	B    ones;   \
done:

#define PEAK4 VLD1.P 16(R2), [V0.S4]; FMAX4(0, 5, 5)
#define PEAK1 VLD1R.P 4(R2), [V0.S4]; FMAX4(0, 5, 5)
#define SUM4 VLD1 (R2), [V0.S4]; EXP; VST1.P [V0.S4], 16(R2); FADD4(0, 4, 4)
#define SUM1 VLD1R (R2), [V0.S4]; EXP; FMOVS.P F0, 4(R2); FADDS F0, F8
#define SCALE4 VLD1 (R2), [V0.S4]; FMUL4(4, 0, 0); VST1.P [V0.S4], 16(R2)
#define SCALE1 FMOVS (R2), F0; FMULS F4, F0; FMOVS.P F0, 4(R2)

// x is not empty.
//
// func softmaxNEON(x []float32, scale float32)
TEXT ·softmaxNEON(SB), NOSPLIT, $0-28
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	AND   $-4, R1, R3
	ADD   R3<<2, R0, R3
	ADD   R1<<2, R0, R1
	SPLAT(1.0, V16)
	SPLAT(0.69314718056, V17)
	SPLAT(0.24022650696, V18)
	SPLAT(0.05550410866, V19)
	SPLAT(0.00961812911, V20)
	SPLAT(0.00133335581, V21)
	SPLAT(0.00015403530, V22)
	SPLAT(-64.0, V7)
	SPLAT(1.44269504089, V6)
	FMOVS scale+24(FP), F0
	FMULS F0, F6
	VDUP  V6.S[0], V6.S4
	VLD1R (R0), [V5.S4]
	VMOVI $0, V4.B16
	VMOVI $0, V8.B16
	EACH(PEAK4, PEAK1, peak4, peak1, peaked)
	ACROSS(FMAXP4, 5)
	EACH(SUM4, SUM1, sum4, sum1, summed)
	FADD4(8, 4, 4)
	ACROSS(FADDP4, 4)
	FDIV4(4, 16, 4)
	EACH(SCALE4, SCALE1, scale4, scale1, scaled)
	RET

// NEXT stores V0 and closes a loop over x, leaving R2 at its start for the next one.
#define NEXT(loop) \
	VST1.P [V0.S4], 16(R2); \
	CMP    R1, R2;          \
	BNE    loop;            \
	MOVD   R0, R2

// len(x) is a positive multiple of 4.
//
// func normSumNEON(x, delta, gain, bias []float32, epsilon float32)
TEXT ·normSumNEON(SB), NOSPLIT, $0-100
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	MOVD  delta_base+24(FP), R3
	MOVD  gain_base+48(FP), R4
	MOVD  bias_base+72(FP), R5
	VDUP  R1, V4.S4
	SCVTF4(4, 4)
	ADD   R1<<2, R0, R1
	MOVD  R0, R2
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16

sum:
	VLD1   (R2), [V0.S4]
	VLD1.P 16(R3), [V1.S4]
	FADD4(1, 0, 0)
	FADD4(0, 2, 2)
	NEXT(sum)
	ACROSS(FADDP4, 2)
	FDIV4(4, 2, 2)         // the mean

centre:
	VLD1  (R2), [V0.S4]
	FSUB4(2, 0, 0)
	VFMLA V0.S4, V0.S4, V3.S4
	NEXT(centre)
	ACROSS(FADDP4, 3)
	FDIV4(4, 3, 3)
	FMOVS epsilon+96(FP), F0
	VDUP  V0.S[0], V0.S4
	FADD4(0, 3, 3)
	FSQRT4(3, 3)
	SPLAT(1.0, V1)
	FDIV4(3, 1, 3)            // 1 / the standard deviation

scale:
	VLD1   (R2), [V1.S4]
	VLD1.P 16(R4), [V2.S4]
	VLD1.P 16(R5), [V0.S4]
	FMUL4(3, 1, 1)
	VFMLA  V2.S4, V1.S4, V0.S4
	NEXT(scale)
	RET
