//go:build !purego

#include "textflag.h"

#define MATCHES(offset, to) \
	VPCMPEQB  offset(SI)(CX*1), Y2, Y0; \
	VPCMPEQB  offset(SI)(CX*1), Y3, Y1; \
	VPOR      Y1, Y0, Y0;               \
	VPMOVMSKB Y0, to

#define PLACE(offset) \
	TZCNTQ BX, AX;         \
	ADDL   CX, AX;         \
	MOVL   AX, offset(R9); \
	BLSRQ  BX, BX

// Places are written eight at a time, whether or not there are so many, which spares a branch that
// cannot be predicted. The next group overwrites the surplus.
TEXT ·placesAVX2(SB), NOSPLIT, $0-40
	MOVQ         p+0(FP), DI
	MOVQ         text+8(FP), SI
	MOVQ         n+16(FP), R8
	MOVBLZX      other+24(FP), AX
	VMOVQ        AX, X2
	VPBROADCASTB X2, Y2
	MOVL         $10, AX          // a line feed
	VMOVQ        AX, X3
	VPBROADCASTB X3, Y3
	XORL         CX, CX
	XORL         DX, DX

group:
	MATCHES(0, BX)
	MATCHES(32, AX)
	SHLQ    $32, AX
	ORQ     AX, BX
	JEQ     next
	LEAQ    (DI)(DX*4), R9
	POPCNTQ BX, AX
	ADDQ    AX, DX

eight:
	PLACE(0)
	PLACE(4)
	PLACE(8)
	PLACE(12)
	PLACE(16)
	PLACE(20)
	PLACE(24)
	PLACE(28)
	LEAQ 32(R9), R9
	JNE  eight

next:
	ADDQ $64, CX
	CMPQ CX, R8
	JLT  group
	MOVQ DX, count+32(FP)
	VZEROUPPER
	RET
