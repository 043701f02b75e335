#include "textflag.h"

// MADD adds the products of 16 elements, off bytes past element AX, to acc.
#define MADD(off, tmp, acc) \
	VMOVDQU  off(DX)(AX*2), tmp;      \
	VPMADDWD off(SI)(AX*2), tmp, tmp; \
	VPADDD   tmp, acc, acc

// func dotsAVX2(out []int32, query, rows []int16)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-72
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ query_base+24(FP), SI
	MOVQ query_len+32(FP), R8
	MOVQ rows_base+48(FP), DX
	MOVQ R8, R9
	ANDQ $-64, R9
	MOVQ R8, R10
	ANDQ $-16, R10

row:
	TESTQ CX, CX
	JZ    done
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	XORQ  AX, AX

by64:
	CMPQ       AX, R9
	JGE        by16
	PREFETCHT0 1536(DX)(AX*2)
	PREFETCHT0 1600(DX)(AX*2)
	MADD(0, Y2, Y0)
	MADD(32, Y3, Y1)
	MADD(64, Y4, Y0)
	MADD(96, Y5, Y1)
	ADDQ       $64, AX
	JMP        by64

by16:
	CMPQ AX, R10
	JGE  reduce
	MADD(0, Y2, Y0)
	ADDQ $16, AX
	JMP  by16

reduce:
	VPADDD       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, BX

by1:
	CMPQ    AX, R8
	JGE     store
	MOVWLSX (SI)(AX*2), R11
	MOVWLSX (DX)(AX*2), R12
	IMULL   R12, R11
	ADDL    R11, BX
	INCQ    AX
	JMP     by1

store:
	MOVL BX, (DI)
	ADDQ $4, DI
	LEAQ (DX)(R8*2), DX
	DECQ CX
	JMP  row

done:
	VZEROUPPER
	RET
