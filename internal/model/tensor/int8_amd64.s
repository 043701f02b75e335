#include "textflag.h"
#include "lanes_amd64.h"

DATA signs<>+0(SB)/8, $0xff01ff01ff01ff01
DATA signs<>+8(SB)/8, $0xffff0101ffff0101
DATA signs<>+16(SB)/8, $0xffffffff01010101
GLOBL signs<>(SB), RODATA|NOPTR, $24

#define SIGNS(at, reg) VPMOVSXBD signs<>+at(SB), reg; VCVTDQ2PS reg, reg

// WITHIN loads eight values into x, and does the butterflies among them.
#define WITHIN(at, x) \
	VMOVUPS     at(SI), x;    \
	VPSHUFD     $0xb1, x, Y8; \
	VFMADD213PS Y8, Y10, x;   \
	VPSHUFD     $0x4e, x, Y8; \
	VFMADD213PS Y8, Y11, x;   \
	VPERM2F128  $1, x, x, Y8; \
	VFMADD213PS Y8, Y12, x

#define BUTTERFLY(a, b) VSUBPS b, a, Y8; VADDPS b, a, a; VMOVAPS Y8, b

// LAST does a butterfly into dst. The larger magnitude of its results is |a| + |b|.
#define LAST(at, a, b, peak) \
	VADDPS  b, a, Y8;         \
	VMOVUPS Y8, at(DI);       \
	VSUBPS  b, a, Y8;         \
	VMOVUPS Y8, (at+128)(DI); \
	VANDPS  Y13, a, a;        \
	VANDPS  Y13, b, b;        \
	VADDPS  b, a, a;          \
	VMAXPS  a, peak, peak

// len(src) is a positive multiple of 64.
//
// func rotateAVX2(dst, src []float32) (peak float32)
TEXT ·rotateAVX2(SB), NOSPLIT, $0-52
	MOVQ     dst_base+0(FP), DI
	MOVQ     src_base+24(FP), SI
	MOVQ     src_len+32(FP), CX
	SIGNS(0, Y10)
	SIGNS(8, Y11)
	SIGNS(16, Y12)
	VPCMPEQD Y13, Y13, Y13
	VPSRLD   $1, Y13, Y13        // all but the sign
	VXORPS   Y14, Y14, Y14
	VXORPS   Y15, Y15, Y15

loop:
	WITHIN(0, Y0)
	WITHIN(32, Y1)
	WITHIN(64, Y2)
	WITHIN(96, Y3)
	WITHIN(128, Y4)
	WITHIN(160, Y5)
	WITHIN(192, Y6)
	WITHIN(224, Y7)
	BUTTERFLY(Y0, Y1)
	BUTTERFLY(Y2, Y3)
	BUTTERFLY(Y4, Y5)
	BUTTERFLY(Y6, Y7)
	BUTTERFLY(Y0, Y2)
	BUTTERFLY(Y1, Y3)
	BUTTERFLY(Y4, Y6)
	BUTTERFLY(Y5, Y7)
	LAST(0, Y0, Y4, Y14)
	LAST(32, Y1, Y5, Y15)
	LAST(64, Y2, Y6, Y14)
	LAST(96, Y3, Y7, Y15)
	ADDQ   $256, SI
	ADDQ   $256, DI
	SUBQ   $64, CX
	JG     loop
	VMAXPS Y14, Y15, Y15
	ACROSS(VMAXPS, Y15, Y0)
	VMOVSS X15, peak+48(FP)
	VZEROUPPER
	RET

// The packing instructions work on each half of a register, and this order undoes that.
DATA order<>+0(SB)/8, $0x0703060205010400
GLOBL order<>(SB), RODATA|NOPTR, $8

#define ROUND(at, x) VMULPS at(SI), Y4, x; VCVTPS2DQ x, x

// len(src) is a positive multiple of 32.
//
// func roundAVX2(dst []int8, src []float32, factor float32, zero int8)
TEXT ·roundAVX2(SB), NOSPLIT, $0-53
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	MOVQ         src_len+32(FP), CX
	VBROADCASTSS factor+48(FP), Y4
	MOVBLZX      zero+52(FP), AX
	VMOVD        AX, X5
	VPBROADCASTB X5, Y5
	VPMOVZXBD    order<>(SB), Y6

loop:
	ROUND(0, Y0)
	ROUND(32, Y1)
	ROUND(64, Y2)
	ROUND(96, Y3)
	VPACKSSDW Y1, Y0, Y0
	VPACKSSDW Y3, Y2, Y2
	VPACKSSWB Y2, Y0, Y0
	VPERMD    Y0, Y6, Y0
	VPADDB    Y5, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $128, SI
	ADDQ      $32, DI
	SUBQ      $32, CX
	JG        loop
	VZEROUPPER
	RET
