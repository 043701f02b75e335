#include "textflag.h"
#include "neon_arm64.h"

// WITHIN does the butterflies among the lanes of x. V28 and V29 hold their signs.
#define WITHIN(x) \
	VREV64 x.S4, V31.S4;                \
	VFMLA  V28.S4, x.S4, V31.S4;        \
	VEXT   $8, V31.B16, V31.B16, x.B16; \
	VFMLA  V29.S4, V31.S4, x.S4

#define BUTTERFLY(a, b) FSUB4(b, a, 31); FADD4(b, a, a); MOVE(31, b)

// BUTTERFLIES does those between the four registers from a on and the four from b on.
#define BUTTERFLIES(a, b) BUTTERFLY(a, b); BUTTERFLY(a+1, b+1); BUTTERFLY(a+2, b+2); BUTTERFLY(a+3, b+3)

// LOAD reads 16 values into the registers from number n on, and does the butterflies among them.
#define LOAD(a, b, c, d, n) \
	VLD1.P 64(R1), [a.S4, b.S4, c.S4, d.S4];    \
	WITHIN(a); WITHIN(b); WITHIN(c); WITHIN(d); \
	BUTTERFLY(n, n+1); BUTTERFLY(n+2, n+3);     \
	BUTTERFLY(n, n+2); BUTTERFLY(n+1, n+3)

#define PEAK(n) FABS4(n, n); FMAX4(n, 30, 30)
#define STORE(a, b, c, d, n) VST1.P [a.S4, b.S4, c.S4, d.S4], 64(R0); PEAK(n); PEAK(n+1); PEAK(n+2); PEAK(n+3)

// len(src) is a positive multiple of 64.
//
// func rotateNEON(dst, src []float32) (peak float32)
TEXT ·rotateNEON(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  src_base+24(FP), R1
	MOVD  src_len+32(FP), R2
	VMOVQ $0xbf8000003f800000, $0xbf8000003f800000, V28 // 1, -1, 1, -1
	VMOVQ $0x3f8000003f800000, $0xbf800000bf800000, V29 // 1, 1, -1, -1
	VMOVI $0, V30.B16

loop:
	LOAD(V0, V1, V2, V3, 0)
	LOAD(V4, V5, V6, V7, 4)
	LOAD(V8, V9, V10, V11, 8)
	LOAD(V12, V13, V14, V15, 12)
	BUTTERFLIES(0, 4)
	BUTTERFLIES(8, 12)
	BUTTERFLIES(0, 8)
	BUTTERFLIES(4, 12)
	STORE(V0, V1, V2, V3, 0)
	STORE(V4, V5, V6, V7, 4)
	STORE(V8, V9, V10, V11, 8)
	STORE(V12, V13, V14, V15, 12)
	SUBS  $64, R2
	BGT   loop
	FMAXP4(30, 30, 30)
	FMAXP4(30, 30, 30)
	FMOVS F30, peak+48(FP)
	RET

#define ROUND(n) FMUL4(4, n, n); FCVTNS4(n, n)

// len(src) is a positive multiple of 16.
//
// func roundNEON(dst []int8, src []float32, factor float32)
TEXT ·roundNEON(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  src_base+24(FP), R1
	MOVD  src_len+32(FP), R2
	FMOVS factor+48(FP), F4
	VDUP  V4.S[0], V4.S4

loop:
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	ROUND(0)
	ROUND(1)
	ROUND(2)
	ROUND(3)
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUBS   $16, R2
	BGT    loop
	RET
