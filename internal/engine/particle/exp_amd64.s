//go:build !purego

#include "textflag.h"

#define CONSTANT(i) (32*i)(AX)

// REDUCE loads four arguments and writes each as k log 2 + r, with |r| <= log(2)/2. It leaves k in
// the exponent's bits, and the leading coefficient in sum.
#define REDUCE(from, r, k, sum) \
	VMOVUPD      from, r;             \
	VFMADD213PD  Y14, Y13, r;         \
	VMAXPD       CONSTANT(0), r, r;   \
	VMINPD       CONSTANT(1), r, r;   \
	VMOVAPD      Y12, k;              \
	VFMADD231PD  CONSTANT(2), r, k;   \
	VSUBPD       Y12, k, sum;         \
	VFNMADD231PD CONSTANT(4), sum, r; \
	VFNMADD231PD CONSTANT(5), sum, r; \
	VPSLLQ       $52, k, k;           \
	VMOVUPD      CONSTANT(6), sum

// TERM is one step of Horner's rule for four vectors, whose latencies then overlap.
#define TERM(i) \
	VFMADD213PD CONSTANT(i), Y0, Y2; \
	VFMADD213PD CONSTANT(i), Y3, Y5; \
	VFMADD213PD CONSTANT(i), Y6, Y8; \
	VFMADD213PD CONSTANT(i), Y9, Y11

// STORE multiplies by 2^k.
#define STORE(k, sum, to) \
	VPADDQ  k, sum, sum; \
	VMOVUPD sum, to

// func expAVX2(dst, x *float64, n int, scale, shift float64, constants *[20][4]float64)
TEXT ·expAVX2(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         constants+40(FP), AX
	VBROADCASTSD scale+24(FP), Y13
	VBROADCASTSD shift+32(FP), Y14
	VMOVUPD      CONSTANT(3), Y12

loop:
	REDUCE((SI), Y0, Y1, Y2)
	REDUCE(32(SI), Y3, Y4, Y5)
	REDUCE(64(SI), Y6, Y7, Y8)
	REDUCE(96(SI), Y9, Y10, Y11)
	TERM(7); TERM(8); TERM(9); TERM(10); TERM(11); TERM(12); TERM(13)
	TERM(14); TERM(15); TERM(16); TERM(17); TERM(18); TERM(19)
	STORE(Y1, Y2, (DI))
	STORE(Y4, Y5, 32(DI))
	STORE(Y7, Y8, 64(DI))
	STORE(Y10, Y11, 96(DI))
	ADDQ $128, SI
	ADDQ $128, DI
	SUBQ $16, CX
	JNZ  loop
	VZEROUPPER
	RET
