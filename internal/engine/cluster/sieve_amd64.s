#include "go_asm.h"
#include "textflag.h"

#define FIRST(term, sum) VBROADCASTSD (8*term)(SI), Y4; VMULPD (32*term)(BX), Y4, sum
#define ADD(term, sum) VBROADCASTSD (8*term)(SI), Y4; VFMADD231PD (32*term)(BX), Y4, sum

// func countSettled(s *sieve, points *float64, of []int) int
TEXT ·countSettled(SB), NOSPLIT, $0-48
	MOVQ s+0(FP), R8
	MOVQ points+8(FP), SI
	MOVQ of_base+16(FP), DI
	MOVQ sieve_leaving(R8), R9
	MOVQ sieve_costs(R8), R10
	MOVQ sieve_costs+8(R8), R11
	SHLQ $5, R11
	XORQ AX, AX

point:
	MOVQ sieve_joining(R8), BX
	XORQ CX, CX

costs:
	FIRST(0, Y0); FIRST(1, Y1); FIRST(2, Y2); FIRST(3, Y3)
	ADD(4, Y0); ADD(5, Y1); ADD(6, Y2); ADD(7, Y3)
	ADD(8, Y0); ADD(9, Y1); ADD(10, Y2); ADD(11, Y3)
	ADD(12, Y0); ADD(13, Y1); ADD(14, Y2); ADD(15, Y3)
	ADD(const_restTerm, Y0); ADD(const_squareTerm, Y1)
	VADDPD  (32*const_unitTerm)(BX), Y2, Y2
	VADDPD  Y1, Y0, Y0
	VADDPD  Y3, Y2, Y2
	VADDPD  Y2, Y0, Y0
	VMOVUPD Y0, (R10)(CX*1)
	ADDQ    $(32*const_terms), BX
	ADDQ    $32, CX
	CMPQ    CX, R11
	JLT     costs

	// The saving is raised to the cost of the point's own centre, so that this one always counts.
	MOVQ         (DI)(AX*8), DX
	VMOVSD       (R10)(DX*8), X0
	SHLQ         $5, DX
	VMOVSD       24(R9)(DX*1), X1
	VMOVSD       (8*const_squareTerm)(SI), X2
	VFMADD231SD  16(R9)(DX*1), X2, X1
	VMOVSD       (8*const_restTerm)(SI), X2
	VFMADD231SD  8(R9)(DX*1), X2, X1
	VFMADD231SD  (R9)(DX*1), X0, X1
	VMAXSD       X0, X1, X1
	VBROADCASTSD X1, Y1
	XORQ         DX, DX

count:
	VCMPPD    $0x11, -32(R10)(CX*1), Y1, Y0 // the saving is less than the cost
	VMOVMSKPD Y0, BX
	XORL      $15, BX
	POPCNTL   BX, BX
	ADDQ      BX, DX
	SUBQ      $32, CX
	JNZ       count

	CMPQ DX, $1
	JGT  done
	ADDQ $(8*const_terms), SI
	INCQ AX
	CMPQ AX, of_len+24(FP)
	JLT  point

done:
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET
