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

// func addCodeDotsNEON(sums *[blockRows]int32, query []int8, codes []stripe)
TEXT ·addCodeDotsNEON(SB), NOSPLIT, $0-56
	MOVD  query_base+8(FP), R1
	MOVD  codes_base+32(FP), R2
	MOVD  codes_len+40(FP), R3
	VMOVI $3, V20.B16
	CBZ   R3, done

stripe:
	VLD4R.P 16(R1), [V16.S4, V17.S4, V18.S4, V19.S4]
	MOVD    sums+0(FP), R0
	MOVD    $const_blockRows, R4

rows:
	VLD1.P 16(R2), [V0.B16]
	VLD1   (R0), [V6.S4]
	VUSHR  $2, V0.B16, V1.B16
	VUSHR  $4, V0.B16, V2.B16
	VUSHR  $6, V0.B16, V3.B16
	VAND   V20.B16, V0.B16, V0.B16
	VAND   V20.B16, V1.B16, V1.B16
	VAND   V20.B16, V2.B16, V2.B16
	SMULL_B(16, 0, 4)
	SMULL2_B(16, 0, 5)
	SMLAL_B(17, 1, 4)
	SMLAL2_B(17, 1, 5)
	SMLAL_B(18, 2, 4)
	SMLAL2_B(18, 2, 5)
	SMLAL_B(19, 3, 4)
	SMLAL2_B(19, 3, 5)
	VADDP  V5.H8, V4.H8, V4.H8
	SADALP_H(4, 6)
	VST1.P [V6.S4], 16(R0)
	SUB    $4, R4
	CBNZ   R4, rows
	SUB    $1, R3
	CBNZ   R3, stripe

done:
	RET
