// tally.go says in Go what each kernel computes.

#include "go_asm.h"
#include "textflag.h"

// GROUP adds the sum in Y3 of the group at AX to S (Y0) and W (Y1).
#define GROUP \
	VMULPD Y3, Y3, Y3; \
	VBROADCASTSD groupFactors_between(AX), Y4; VMULPD Y3, Y4, Y4; VADDPD Y4, Y0, Y0; \
	VBROADCASTSD groupFactors_within(AX), Y4; VMULPD Y3, Y4, Y4; VSUBPD Y4, Y1, Y1

// ACCUMULATE adds v, weighted, to a field of the draw.
#define ACCUMULATE(v, field) VMULPD v, Y11, Y4; VADDPD field(DI), Y4, Y4; VMOVUPD Y4, field(DI)

// func(t *meanTally, first int)
TEXT ·tallyMeansAVX2(SB), NOSPLIT, $0-16
	MOVQ    t+0(FP), DX
	MOVQ    first+8(FP), BX
	SHLQ    $3, BX
	VMOVUPD meanTally_between(DX)(BX*1), Y8
	VMOVUPD meanTally_within(DX)(BX*1), Y9
	VMOVUPD meanTally_total(DX)(BX*1), Y10
	VMOVUPD meanTally_weights(DX)(BX*1), Y11
	VMOVUPD meanTally_threshold(DX)(BX*1), Y12
	VMOVDQU meanTally_reached(DX)(BX*1), Y13
	VXORPD  Y14, Y14, Y14
	VCMPPD  $13, Y14, Y12, Y7                 // the lanes that have a threshold
	MOVQ    meanTally_sums(DX), SI
	MOVQ    meanTally_squares(DX), R8
	ADDQ    BX, SI
	ADDQ    BX, R8
	MOVQ    meanTally_draws(DX), DI
	MOVQ    meanTally_draws+8(DX), CX
	IMUL3Q  $64, CX, R9                       // from one group's sums to the next's

draw:
	VMOVAPD Y8, Y0
	VMOVAPD Y9, Y1
	VMOVAPD Y10, Y2
	MOVQ    R8, R10
	MOVQ    meanTally_excesses(DX), AX
	MOVQ    meanTally_excesses+8(DX), R11
	TESTQ   R11, R11
	JZ      groups

excess:
	VBROADCASTSD (AX), Y4
	VMULPD       (R10), Y4, Y4
	VADDPD       Y4, Y1, Y1
	ADDQ         $8, AX
	ADDQ         R9, R10
	DECQ         R11
	JNZ          excess

groups:
	MOVQ SI, R10
	MOVQ meanTally_groups(DX), AX
	MOVQ meanTally_groups+8(DX), R11
	DECQ R11

group:
	VMOVUPD (R10), Y3
	VSUBPD  Y3, Y2, Y2
	GROUP
	ADDQ    $groupFactors__size, AX
	ADDQ    R9, R10
	DECQ    R11
	JNZ     group
	VMOVAPD Y2, Y3
	GROUP

	ACCUMULATE(Y0, meanDraw_between)
	ACCUMULATE(Y1, meanDraw_within)
	VMULPD  Y1, Y12, Y4
	VCMPPD  $13, Y4, Y0, Y4
	VPSUBQ  Y4, Y13, Y13
	VMAXPD  Y14, Y1, Y1
	VDIVPD  Y1, Y0, Y0
	VANDPD  Y7, Y0, Y0
	VMAXPD  meanDraw_greatest(DI), Y0, Y0 // a NaN leaves it as it was
	VMOVUPD Y0, meanDraw_greatest(DI)
	ADDQ    $64, SI
	ADDQ    $64, R8
	ADDQ    $meanDraw__size, DI
	DECQ    CX
	JNZ     draw
	VMOVDQU Y13, meanTally_reached(DX)(BX*1)
	VZEROUPPER
	RET

// func(t *signTally, first int)
TEXT ·tallySignsAVX2(SB), NOSPLIT, $0-16
	MOVQ   t+0(FP), DX
	MOVQ   first+8(FP), BX
	SHLQ   $3, BX
	MOVQ   signTally_sums(DX), SI
	ADDQ   BX, SI
	MOVQ   signTally_greatest(DX), DI
	MOVQ   signTally_greatest+8(DX), CX
	IMUL3Q $64, CX, R9
	MOVQ   signTally_groups(DX), R8
	MOVQ   signTally_groups+8(DX), R12
	IMUL3Q $signedGroup__size, R12, R12
	ADDQ   R8, R12
	VXORPD Y14, Y14, Y14

draw:
	VMOVUPD (DI), Y2
	MOVQ    SI, R10
	MOVQ    R8, AX

group:
	VBROADCASTSD signedGroup_scale(AX), Y0
	VMULPD       (R10), Y0, Y0
	VSUBPD       signedGroup_offset(AX)(BX*1), Y0, Y0
	VMULPD       Y0, Y0, Y3
	VBROADCASTSD signedGroup_shrink(AX), Y4
	VMULPD       Y3, Y4, Y4
	VMOVUPD      signedGroup_spread(AX)(BX*1), Y1
	VSUBPD       Y4, Y1, Y1
	VMOVUPD      Y0, signedGroup_mean(AX)
	VMOVUPD      Y1, signedGroup_square(AX)
	MOVQ         R8, R11
	JMP          earlier

pair:
	VSUBPD signedGroup_mean(R11), Y0, Y3
	VADDPD signedGroup_square(R11), Y1, Y4
	VMULPD Y3, Y3, Y3
	VMAXPD Y14, Y4, Y4
	VDIVPD Y4, Y3, Y3
	VMAXPD Y2, Y3, Y2                      // a NaN leaves it as it was
	ADDQ   $signedGroup__size, R11

earlier:
	CMPQ R11, AX
	JNE  pair
	ADDQ R9, R10
	ADDQ $signedGroup__size, AX
	CMPQ AX, R12
	JNE  group

	VMOVUPD Y2, (DI)
	ADDQ    $64, SI
	ADDQ    $32, DI
	DECQ    CX
	JNZ     draw
	VZEROUPPER
	RET
