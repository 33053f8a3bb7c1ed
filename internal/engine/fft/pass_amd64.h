// pass.runGo for the radices 2 to 5, on vectors of one complex number or of two.

#include "go_asm.h"
#include "textflag.h"

#define ONE ·factors+0(SB)
#define SINE_THIRD ·factors+32(SB)
#define SINE_FIFTH ·factors+64(SB)
#define SINE_TWO_FIFTHS ·factors+96(SB)
#define HALF ·factors+128(SB)
#define QUARTER ·factors+160(SB)
#define COSINE_SPREAD ·factors+192(SB)

#define SWAP(from, to) VPERMILPD $5, from, to

// A factor is held as its real part in every lane of one register, and its imaginary part in another.
#define SPLIT(z, re, im) VMOVDDUP z, re; VPERMILPD $15, z, im
#define TIMES(re, im, z) SWAP(z, V7); VMULPD im, V7, V7; VFMADDSUB213PD V7, re, z
#define NEXT_POWER(re, im) TIMES(V8, V9, V0); SPLIT(V0, re, im)

// PUT stores (a op b) times a factor.
#define PUT(op, a, b, re, im, to) op b, a, V6; TIMES(re, im, V6); VMOVUPD V6, to

#define NEXT(loop) ADDQ $(16*AT_ONCE), SI; ADDQ $(16*AT_ONCE), DI; ADDQ $AT_ONCE, BX; CMPQ BX, R13; JLT loop; JMP finished

// func(p *pass, start, lo, hi int)
TEXT RUN(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), R14
	MOVQ start+8(FP), DX
	MOVQ lo+16(FP), BX
	MOVQ pass_radix(R14), R12
	MOVQ pass_count(R14), R8
	MOVQ pass_stride(R14), R9
	SHLQ $4, R8
	SHLQ $4, R9
	LEAQ (R8)(R8*2), R10
	LEAQ (R9)(R9*2), R11
	MOVQ BX, SI
	SHLQ $4, SI
	ADDQ pass_from(R14), SI

stretch:
	MOVQ   pass_roots(R14), R13
	MOVQ   roots_shift(R13), CX
	MOVQ   DX, AX
	SHRQ   CX, AX
	SHLQ   $4, AX
	ADDQ   roots_coarse(R13), AX
	SPREAD (AX), V0
	MOVQ   roots_fine+8(R13), AX
	DECQ   AX
	ANDQ   DX, AX
	SHLQ   $4, AX
	ADDQ   roots_fine(R13), AX
	SPREAD (AX), V1
	SPLIT(V1, V8, V9)
	NEXT_POWER(V8, V9)

	LEAQ    -1(R12), DI
	IMULQ   DX, DI
	ADDQ    BX, DI
	SHLQ    $4, DI
	ADDQ    pass_to(R14), DI
	ADDQ    pass_stride(R14), DX
	MOVQ    hi+24(FP), R13
	CMPQ    DX, R13
	CMOVQLT DX, R13

	CMPQ R12, $2
	JEQ  twos
	NEXT_POWER(V10, V11)
	CMPQ R12, $3
	JEQ  threes
	NEXT_POWER(V12, V13)
	CMPQ R12, $4
	JEQ  fours
	NEXT_POWER(V14, V15)

fives:
	VMOVUPD      (SI), V0
	VMOVUPD      (SI)(R8*1), V1
	VMOVUPD      (SI)(R8*2), V2
	VMOVUPD      (SI)(R10*1), V3
	VMOVUPD      (SI)(R8*4), V4
	VADDPD       V4, V1, V5
	VSUBPD       V4, V1, V1
	VADDPD       V3, V2, V6
	VSUBPD       V3, V2, V2
	VADDPD       V6, V5, V3
	VSUBPD       V6, V5, V5
	VADDPD       V3, V0, V4
	VMOVUPD      V4, (DI)
	VFNMADD231PD QUARTER, V3, V0
	VMOVAPD      V0, V3
	VFMADD231PD  COSINE_SPREAD, V5, V0
	VFNMADD231PD COSINE_SPREAD, V5, V3
	SWAP(V1, V1)
	SWAP(V2, V2)
	VMULPD       SINE_FIFTH, V1, V4
	VFMADD231PD  SINE_TWO_FIFTHS, V2, V4
	VMULPD       SINE_TWO_FIFTHS, V1, V5
	VFNMADD231PD SINE_FIFTH, V2, V5
	PUT(VADDPD, V0, V4, V8, V9, (DI)(R9*1))
	PUT(VADDPD, V3, V5, V10, V11, (DI)(R9*2))
	PUT(VSUBPD, V3, V5, V12, V13, (DI)(R11*1))
	PUT(VSUBPD, V0, V4, V14, V15, (DI)(R9*4))
	NEXT(fives)

fours:
	VMOVUPD (SI), V0
	VMOVUPD (SI)(R8*1), V1
	VMOVUPD (SI)(R8*2), V2
	VMOVUPD (SI)(R10*1), V3
	VADDPD  V2, V0, V4
	VSUBPD  V2, V0, V0
	VADDPD  V3, V1, V5
	VSUBPD  V3, V1, V1
	VADDPD  V5, V4, V2
	VMOVUPD V2, (DI)
	SWAP(V1, V1)
	VMULPD  ONE, V1, V1
	PUT(VADDPD, V0, V1, V8, V9, (DI)(R9*1))
	PUT(VSUBPD, V4, V5, V10, V11, (DI)(R9*2))
	PUT(VSUBPD, V0, V1, V12, V13, (DI)(R11*1))
	NEXT(fours)

threes:
	VMOVUPD      (SI), V0
	VMOVUPD      (SI)(R8*1), V1
	VMOVUPD      (SI)(R8*2), V2
	VADDPD       V2, V1, V3
	VSUBPD       V2, V1, V1
	VADDPD       V3, V0, V4
	VMOVUPD      V4, (DI)
	VFNMADD231PD HALF, V3, V0
	SWAP(V1, V1)
	VMULPD       SINE_THIRD, V1, V1
	PUT(VADDPD, V0, V1, V8, V9, (DI)(R9*1))
	PUT(VSUBPD, V0, V1, V10, V11, (DI)(R9*2))
	NEXT(threes)

twos:
	VMOVUPD (SI), V0
	VMOVUPD (SI)(R8*1), V1
	VADDPD  V1, V0, V2
	VMOVUPD V2, (DI)
	PUT(VSUBPD, V0, V1, V8, V9, (DI)(R9*1))
	NEXT(twos)

finished:
	CMPQ BX, hi+24(FP)
	JLT  stretch
	VZEROUPPER
	RET
