#include "go_asm.h"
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

// EIGHT adds to the sums of the eight rows that lie off bytes past row AX.
#define EIGHT(off) \
	VMOVDQU    off(DX)(AX*4), Y0;     \
	VPSRLW     $2, Y0, Y1;            \
	VPSRLW     $4, Y0, Y2;            \
	VPSRLW     $6, Y0, Y3;            \
	VPAND      Y8, Y0, Y0;            \
	VPAND      Y8, Y1, Y1;            \
	VPAND      Y8, Y2, Y2;            \
	VPAND      Y8, Y3, Y3;            \
	VPMADDUBSW Y4, Y0, Y0;            \
	VPMADDUBSW Y5, Y1, Y1;            \
	VPMADDUBSW Y6, Y2, Y2;            \
	VPMADDUBSW Y7, Y3, Y3;            \
	VPADDW     Y1, Y0, Y0;            \
	VPADDW     Y3, Y2, Y2;            \
	VPADDW     Y2, Y0, Y0;            \
	VPMADDWD   Y9, Y0, Y0;            \
	VPADDD     off(DI)(AX*4), Y0, Y0; \
	VMOVDQU    Y0, off(DI)(AX*4)

// func addCodeDotsAVX2(sums *[blockRows]int32, query []int8, codes []stripe)
TEXT ·addCodeDotsAVX2(SB), NOSPLIT, $0-56
	MOVQ         sums+0(FP), DI
	MOVQ         query_base+8(FP), SI
	MOVQ         codes_base+32(FP), DX
	MOVQ         codes_len+40(FP), CX
	MOVL         $0x00010003, AX
	VMOVD        AX, X9
	VPBROADCASTB X9, Y8                 // 3 in each byte
	VPSRLD       $16, X9, X9
	VPBROADCASTW X9, Y9                 // 1 in each word
	JMP          test

stripe:
	VPBROADCASTD (SI), Y4
	VPBROADCASTD 4(SI), Y5
	VPBROADCASTD 8(SI), Y6
	VPBROADCASTD 12(SI), Y7
	XORQ         AX, AX

rows:
	PREFETCHT0 2048(DX)(AX*4)
	EIGHT(0)
	EIGHT(32)
	ADDQ       $16, AX
	CMPQ       AX, $const_blockRows
	JLT        rows
	ADDQ       $const_stripeDims, SI
	LEAQ       (DX)(AX*4), DX

test:
	DECQ CX
	JGE  stripe
	VZEROUPPER
	RET
