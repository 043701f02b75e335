#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// func dotsNEON(out []int32, query, rows []int16)
TEXT ·dotsNEON(SB), NOSPLIT, $0-72
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD rows_base+48(FP), R2
	CBZ  R1, done

row:
	MOVD  query_base+24(FP), R3
	MOVD  query_len+32(FP), R4
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16

by16:
	CMP    $16, R4
	BLT    reduce
	VLD1.P 32(R2), [V4.H8, V5.H8]
	VLD1.P 32(R3), [V6.H8, V7.H8]
	SMLAL_H(4, 6, 0)
	SMLAL2_H(4, 6, 1)
	SMLAL_H(5, 7, 2)
	SMLAL2_H(5, 7, 3)
	SUB    $16, R4
	B      by16

reduce:
	VADD  V1.S4, V0.S4, V0.S4
	VADD  V3.S4, V2.S4, V2.S4
	VADD  V2.S4, V0.S4, V0.S4
	VADDV V0.S4, V0
	VMOV  V0.S[0], R5

by1:
	CBZ    R4, store
	MOVH.P 2(R2), R6
	MOVH.P 2(R3), R7
	MADDW  R6, R5, R7, R5
	SUB    $1, R4
	B      by1

store:
	MOVW.P R5, 4(R0)
	SUB    $1, R1
	CBNZ   R1, row

done:
	RET

// func prefetch(values []int16)
TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVD values_base+0(FP), R0
	MOVD values_len+8(FP), R1

line:
	PRFM (R0), PLDL2KEEP
	ADD  $64, R0
	SUBS $32, R1
	BGT  line
	RET

#define FCVTZS4(n, d) ENCODE(0x4ea1b800, 0, n, d)
#define UMAXV_H(n, d) ENCODE(0x6e70a800, 0, n, d)

// LOOKUP replaces each byte of signs by its two table entries, added.
#define LOOKUP(signs, low, high) \
	VUSHR $4, signs.B16, V12.B16;          \
	VAND  V31.B16, signs.B16, signs.B16;   \
	VTBL  signs.B16, [low.B16], signs.B16; \
	VTBL  V12.B16, [high.B16], V12.B16;    \
	VADD  V12.B16, signs.B16, signs.B16

// FOUR replaces four sums by their bands. The operands are register numbers.
#define FOUR(sums, along, scale) \
	SCVTF4(sums, sums);        \
	FMUL4(30, sums, sums);     \
	FADD4(29, sums, sums);     \
	FMUL4(scale, sums, sums);  \
	FMUL4(28, along, along);   \
	FADD4(along, sums, sums);  \
	FADD4(27, sums, sums);     \
	FMIN4(26, sums, sums);     \
	FMAX4(25, sums, sums);     \
	FCVTZS4(sums, sums)

// EIGHT replaces eight sums by their bands, with the next factors at R6 and R7.
#define EIGHT(sums) \
	VLD1.P 32(R6), [V6.S4, V7.S4]; \
	VLD1.P 32(R7), [V8.S4, V9.S4]; \
	VUXTL  sums.H4, V4.S4;         \
	VUXTL2 sums.H8, V5.S4;         \
	FOUR(4, 6, 8);                 \
	FOUR(5, 7, 9);                 \
	VUZP1  V5.H8, V4.H8, sums.H8

#define SPREAD(word, out) \
	MOVW word, R5; \
	VDUP R5, out.S4

// func sketchBandsNEON(out *blockBands, p *probe, s sketch)
TEXT ·sketchBandsNEON(SB), NOSPLIT, $0-40
	MOVD  out+0(FP), R0
	MOVD  p+8(FP), R1
	MOVD  s_base+16(FP), R2
	ADD   $blockBands_tops, R0, R8
	MOVD  $const_blockGroups, R9
	VMOVI $15, V31.B16
	SPREAD(probe_step(R1), V30)
	SPREAD(probe_bias(R1), V29)
	SPREAD(probe_weight(R1), V28)
	SPREAD($(const_bands/2), V27)
	SPREAD($(const_bands-1), V26)
	SPREAD($1, V25)
	SCVTF4(27, 27)
	SCVTF4(26, 26)
	SCVTF4(25, 25)

group:
	MOVD  R2, R6
	ADD   $const_factorBytes, R6, R7
	ADD   $const_factorBytes, R7, R2
	MOVD  probe_tables(R1), R3
	MOVD  (probe_tables+8)(R1), R4
	VMOVI $0, V0.B16                 // V0 and V1 are sums of whole lanes, both bytes
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16                 // V2 and V3 are sums of their high bytes
	VMOVI $0, V3.B16

stripe:
	VLD1.P 64(R2), [V4.B16, V5.B16, V6.B16, V7.B16]
	VLD1.P 64(R3), [V8.B16, V9.B16, V10.B16, V11.B16]
	LOOKUP(V4, V8, V9)
	LOOKUP(V5, V8, V9)
	LOOKUP(V6, V10, V11)
	LOOKUP(V7, V10, V11)
	VADD   V6.B16, V4.B16, V4.B16
	VADD   V7.B16, V5.B16, V5.B16
	VADD   V4.H8, V0.H8, V0.H8
	VADD   V5.H8, V1.H8, V1.H8
	VUSRA  $8, V4.H8, V2.H8
	VUSRA  $8, V5.H8, V3.H8
	SUB    $4, R4
	CBNZ   R4, stripe

	VSHL   $8, V2.H8, V4.H8
	VSHL   $8, V3.H8, V5.H8
	VSUB   V4.H8, V0.H8, V0.H8                   // sums of the low bytes
	VSUB   V5.H8, V1.H8, V1.H8
	EIGHT(V0)
	EIGHT(V1)
	EIGHT(V2)
	EIGHT(V3)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	VUMAX  V1.H8, V0.H8, V0.H8
	VUMAX  V3.H8, V2.H8, V2.H8
	VUMAX  V2.H8, V0.H8, V0.H8
	UMAXV_H(0, 0)
	VMOV   V0.H[0], R5
	MOVH.P R5, 2(R8)
	SUB    $1, R9
	CBNZ   R9, group
	RET
