//go:build !purego

#include "textflag.h"

#define SPREAD(word, to) \
	MOVQ         $word, AX; \
	VMOVQ        AX, to;    \
	VPBROADCASTQ to, to

// The separators of 64 bytes are found at once, so that no number waits for the end of the one before.
//
// SI is the next cell, R8 the window and R9 its separators, R10 the last place for a window,
// DI the next value and R11 the end of the values.
TEXT ·parseShortAVX2(SB), NOSPLIT, $0-80
	MOVQ values_base+0(FP), DI
	MOVQ values_len+8(FP), R11
	LEAQ (DI)(R11*8), R11
	MOVQ b_base+24(FP), SI
	MOVQ b_len+32(FP), R10
	LEAQ -80(SI)(R10*1), R10   // a number in the window is loaded as 16 bytes
	LEAQ -64(SI), R8
	MOVQ shapes+56(FP), R12

	MOVBLZX      separator+48(FP), AX
	VMOVQ        AX, X14
	VPBROADCASTB X14, Y14
	MOVBLZX      mark+49(FP), AX
	VMOVQ        AX, X13
	VPBROADCASTB X13, X13
	SPREAD(0x3030303030303030, X12) // '0'
	SPREAD(0x7676767676767676, X11) // takes what is above 9 to 128 or more
	SPREAD(0x010a010a010a010a, X10) // 10 and 1
	SPREAD(0x0001006400010064, X9)  // 100 and 1
	SPREAD(0x0001271000012710, X8)  // 10,000 and 1
	SPREAD(0x4197d78400000000, X7)  // 1e8

window:
	ADDQ      $64, R8
	CMPQ      R8, R10
	JGT       done
	VPCMPEQB  (R8), Y14, Y0
	VPCMPEQB  32(R8), Y14, Y1
	VPMOVMSKB Y0, R9
	VPMOVMSKB Y1, AX
	SHLQ      $32, AX
	ORQ       AX, R9
	JEQ       done

number:
	CMPQ   DI, R11
	JEQ    done
	TZCNTQ R9, R13
	ADDQ   R8, R13   // the separator
	MOVQ   SI, BX
	CMPB   (BX), $' '
	JNE    sign
	INCQ   BX

sign:
	XORL  DX, DX
	CMPB  (BX), $'-'
	SETEQ DX
	ADDQ  DX, BX
	MOVQ  R13, CX
	SUBQ  BX, CX     // the length
	LEAQ  -1(CX), AX
	CMPQ  AX, $15
	JHI   done

	// Only digits may stand beside one mark.
	VMOVDQU   (BX), X0
	VPCMPEQB  X13, X0, X1
	VPSUBB    X12, X0, X0
	VPADDUSB  X11, X0, X2
	VPMOVMSKB X1, BX
	VPMOVMSKB X2, AX
	BZHIL     CX, BX, BX
	BZHIL     CX, AX, AX
	BLSIL     BX, BX
	CMPL      AX, BX
	JNE       done

	ORL    $0x10000, BX
	TZCNTL BX, BX
	SHLL   $4, BX
	LEAL   -1(BX)(CX*1), BX
	SHLL   $5, BX           // the offset of its shape

	// Neighbours join into 2 digits, 4 and 8.
	VPSHUFB    (R12)(BX*1), X0, X0
	VPMADDUBSW X10, X0, X0
	VPMADDWD   X9, X0, X0
	VPACKUSDW  X0, X0, X0
	VPMADDWD   X8, X0, X0
	VCVTDQ2PD  X0, X0
	VUNPCKHPD  X0, X0, X1
	VMULSD     X7, X0, X0
	VADDSD     X1, X0, X0
	VDIVSD     16(R12)(BX*1), X0, X0
	VMOVQ      X0, AX
	CMPQ       AX, 24(R12)(BX*1)     // bits order as the numbers do
	JCS        done

	SHLQ  $63, DX
	ORQ   DX, AX
	MOVQ  AX, (DI)
	ADDQ  $8, DI
	LEAQ  1(R13), SI
	BLSRQ R9, R9
	JNE   number
	JMP   window

done:
	SUBQ values_base+0(FP), DI
	SHRQ $3, DI
	MOVQ DI, count+64(FP)
	SUBQ b_base+24(FP), SI
	MOVQ SI, n+72(FP)
	VZEROUPPER
	RET
