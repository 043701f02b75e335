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
	LEAQ  1536(DX), R13
	CMPQ  CX, $2
	CMOVQLE DX, R13 // nothing past the last rows is fetched

by64:
	CMPQ       AX, R9
	JGE        by16
	PREFETCHT0 (R13)(AX*2)
	PREFETCHT0 64(R13)(AX*2)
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

// func prefetch(values []int16)
TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ values_base+0(FP), AX
	MOVQ values_len+8(FP), CX
	LEAQ (AX)(CX*2), CX

line:
	PREFETCHT1 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JCS        line
	RET

// LOOKUP sets out to the two table entries of each byte of signs, added. The offsets are from DX and BX.
#define LOOKUP(signs, tables, out) \
	VMOVDQU        signs(DX), out;      \
	VBROADCASTI128 tables(BX), Y4;      \
	VBROADCASTI128 (tables+16)(BX), Y5; \
	VPSRLW         $4, out, Y6;         \
	VPAND          Y15, out, out;       \
	VPAND          Y15, Y6, Y6;         \
	VPSHUFB        out, Y4, out;        \
	VPSHUFB        Y6, Y5, Y6;          \
	VPADDB         Y6, out, out

// EIGHT sets out to the bands of eight rows, from their sums and the factors off bytes past SI.
#define EIGHT(sums, off, out) \
	VPMOVZXWD  sums, out;                              \
	VCVTDQ2PS  out, out;                               \
	VMULPS     Y14, out, out;                          \
	VADDPS     Y13, out, out;                          \
	VMULPS     (const_factorBytes+off)(SI), out, out;  \
	VMULPS     off(SI), Y12, Y6;                       \
	VADDPS     Y6, out, out;                           \
	VADDPS     Y11, out, out;                          \
	VMINPS     Y10, out, out;                          \
	VMAXPS     Y9, out, out;                           \
	VCVTTPS2DQ out, out

// SIXTEEN replaces the sums of sixteen rows by their bands. low is the lower half of sums.
#define SIXTEEN(sums, low, off) \
	VEXTRACTI128 $1, sums, X3; \
	EIGHT(low, off, Y2);       \
	EIGHT(X3, (off+32), Y3);   \
	VPACKUSDW    Y3, Y2, Y2;   \
	VPERMQ       $0xd8, Y2, sums

#define FLOATS(n, out) \
	MOVL         $(n), AX; \
	VMOVD        AX, X0;   \
	VPBROADCASTD X0, out;  \
	VCVTDQ2PS    out, out

// func sketchBandsAVX2(out *blockBands, p *probe, s sketch)
TEXT ·sketchBandsAVX2(SB), NOSPLIT, $0-40
	MOVQ         out+0(FP), DI
	MOVQ         p+8(FP), R8
	MOVQ         s_base+16(FP), DX
	MOVQ         probe_tables(R8), R9
	MOVQ         (probe_tables+8)(R8), R10
	SHLQ         $4, R10
	ADDQ         R9, R10                   // the end of the tables
	LEAQ         blockBands_tops(DI), R11
	MOVQ         $const_blockGroups, CX
	MOVL         $15, AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y15
	VBROADCASTSS probe_step(R8), Y14
	VBROADCASTSS probe_bias(R8), Y13
	VBROADCASTSS probe_weight(R8), Y12
	FLOATS(const_bands/2, Y11)
	FLOATS(const_bands-1, Y10)
	FLOATS(1, Y9)
	VPCMPEQW     X8, X8, X8

group:
	MOVQ       DX, SI
	PREFETCHT1 4096(DX)
	PREFETCHT1 4160(DX)
	PREFETCHT1 4224(DX)
	PREFETCHT1 4288(DX)
	ADDQ       $(2*const_factorBytes), DX
	MOVQ       R9, BX
	VPXOR      Y0, Y0, Y0                 // sums of whole lanes, both bytes
	VPXOR      Y1, Y1, Y1                 // sums of their high bytes

stripe:
	PREFETCHT1 4096(DX)
	LOOKUP(0, 0, Y2)
	LOOKUP(32, 32, Y3)
	VPADDB     Y3, Y2, Y2
	VPADDW     Y2, Y0, Y0
	VPSRLW     $8, Y2, Y2
	VPADDW     Y2, Y1, Y1
	ADDQ       $64, DX
	ADDQ       $64, BX
	CMPQ       BX, R10
	JCS        stripe

	VPSLLW  $8, Y1, Y2
	VPSUBW  Y2, Y0, Y0 // sums of the low bytes
	SIXTEEN(Y0, X0, 0)
	SIXTEEN(Y1, X1, 64)
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)

	// The highest band is the complement of the least complement.
	VPMAXUW      Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPMAXUW      X1, X0, X0
	VPXOR        X8, X0, X0
	VPHMINPOSUW  X0, X0
	VMOVD        X0, AX
	NOTL         AX
	MOVW         AX, (R11)
	ADDQ         $64, DI
	ADDQ         $2, R11
	DECQ         CX
	JNZ          group
	VZEROUPPER
	RET
