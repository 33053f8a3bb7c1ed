#include "go_asm.h"
#include "textflag.h"

#define TAP(k, window, sum) VBROADCASTSD (gain_taps+8*k)(R10), Y10; VFMADD231PD Y10, window, sum

// func searchAVX2(best, q *float64, nodes int, gains *gain, steps *int, moves int)
TEXT ·searchAVX2(SB), NOSPLIT, $0-48
	MOVQ best+0(FP), DI
	MOVQ q+8(FP), SI
	MOVQ nodes+16(FP), CX
	MOVQ steps+32(FP), R8
	MOVQ moves+40(FP), R9

nodes:
	// The cells of q before four nodes stay in Y0 to Y6 for all moves.
	VMOVUPD (SI), Y0
	VMOVUPD 8(SI), Y1
	VMOVUPD 16(SI), Y2
	VMOVUPD 24(SI), Y3
	VMOVUPD 32(SI), Y4
	VMOVUPD 40(SI), Y5
	VMOVUPD 48(SI), Y6
	VMOVUPD (DI), Y7
	MOVQ    gains+24(FP), R10
	XORQ    BX, BX

	PCALIGN $32
move:
	MOVQ         (R8)(BX*8), AX
	VBROADCASTSD gain_bonus(R10), Y8
	VMOVUPD      (DI)(AX*8), Y9
	TAP(0, Y0, Y8); TAP(1, Y1, Y9)
	TAP(2, Y2, Y8); TAP(3, Y3, Y9)
	TAP(4, Y4, Y8); TAP(5, Y5, Y9)
	TAP(6, Y6, Y8)
	VADDPD       Y8, Y9, Y9
	VMAXPD       Y9, Y7, Y7
	ADDQ         $gain__size, R10
	INCQ         BX
	CMPQ         BX, R9
	JLT          move

	VMOVUPD Y7, (DI)
	ADDQ    $(8*const_nodesAtOnce), DI
	ADDQ    $(8*const_nodesAtOnce), SI
	SUBQ    $const_nodesAtOnce, CX
	JGT     nodes
	VZEROUPPER
	RET
