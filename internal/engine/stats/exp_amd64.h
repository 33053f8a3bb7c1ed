// The exponential, for either width of vector.

#include "textflag.h"

// CONSTANT loads one into every lane of V15.
#define CONSTANT(i) VBROADCASTSD (8*i)(AX), V15

// EACH takes a step for four vectors, whose latencies then overlap. An argument is written as
// k log 2 + r with |r| <= log(2)/2, and sum becomes exp(r).
#define EACH(STEP) \
	STEP(0, V0, V1, V2); STEP(1, V3, V4, V5); STEP(2, V6, V7, V8); STEP(3, V9, V10, V11)

#define LOAD(i, r, k, sum) VMOVUPD (i*BYTES)(SI), r; VFMADD213PD V14, V13, r
#define RAISE(i, r, k, sum) VMAXPD V15, r, r
#define LOWER(i, r, k, sum) VMINPD V15, r, r

// ROUND leaves k in sum, and in the exponent's bits of k.
#define ROUND(i, r, k, sum) VMOVAPD V12, k; VFMADD231PD V15, r, k; VSUBPD V12, k, sum; VPSLLQ $52, k, k
#define REDUCE(i, r, k, sum) VFNMADD231PD V15, sum, r
#define BEGIN(i, r, k, sum) VMOVAPD V15, sum
#define HORNER(i, r, k, sum) VFMADD213PD V15, r, sum
#define TERM(i) CONSTANT(i); EACH(HORNER)

// STORE multiplies by 2^k.
#define STORE(i, r, k, sum) VPADDQ k, sum, sum; VMOVUPD sum, (i*BYTES)(DI)

// func(dst, x *float64, n int, scale, shift float64, constants *[20]float64)
TEXT EXP(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         constants+40(FP), AX
	VBROADCASTSD scale+24(FP), V13
	VBROADCASTSD shift+32(FP), V14
	VBROADCASTSD 24(AX), V12

loop:
	EACH(LOAD)
	CONSTANT(0); EACH(RAISE)
	CONSTANT(1); EACH(LOWER)
	CONSTANT(2); EACH(ROUND)
	CONSTANT(4); EACH(REDUCE)
	CONSTANT(5); EACH(REDUCE)
	CONSTANT(6); EACH(BEGIN)
	TERM(7); TERM(8); TERM(9); TERM(10); TERM(11); TERM(12); TERM(13)
	TERM(14); TERM(15); TERM(16); TERM(17); TERM(18); TERM(19)
	EACH(STORE)
	ADDQ $(4*BYTES), SI
	ADDQ $(4*BYTES), DI
	SUBQ $(BYTES/2), CX
	JNZ  loop
	VZEROUPPER
	RET
