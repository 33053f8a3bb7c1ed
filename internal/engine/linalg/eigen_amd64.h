// Kernels of the eigensolvers, for either width.
//
// The passes start each row at the vector that holds its diagonal entry. Those square blocks
// are stored whole, so they count towards the row's dot product only; the vectors to their right
// also stand for their mirror images, and add to y.

#define UPDATE_PAIR \
	VMOVUPD (R8)(BX*8), V8; VMOVUPD (R9)(BX*8), V9; VMOVUPD (R10)(BX*8), V10; \
	VMOVUPD (SI)(BX*8), V11; VMOVUPD (DI)(BX*8), V12; \
	VFNMADD231PD V9, V0, V11; VFNMADD231PD V8, V2, V11; \
	VFNMADD231PD V9, V1, V12; VFNMADD231PD V8, V3, V12; \
	VMOVUPD V11, (SI)(BX*8); VMOVUPD V12, (DI)(BX*8); \
	VFMADD231PD V10, V11, V6; VFMADD231PD V10, V12, V7

// func(p *pass, y *float64, lo, hi int), two rows at a time
TEXT SYMMETRIC_PASS(SB), NOSPLIT, $0-32
	MOVQ  p+0(FP), DX
	MOVQ  y+8(FP), R11
	MOVQ  lo+16(FP), AX
	MOVQ  pass_stride(DX), CX
	MOVQ  pass_v(DX), R8
	MOVQ  pass_w(DX), R9
	MOVQ  pass_u(DX), R10
	MOVQ  pass_dots(DX), R12
	MOVQ  AX, SI
	IMULQ CX, SI
	SHLQ  $3, SI
	ADDQ  pass_a(DX), SI

pair:
	LEAQ (SI)(CX*8), DI
	VBROADCASTSD (R8)(AX*8), V0;  VBROADCASTSD 8(R8)(AX*8), V1
	VBROADCASTSD (R9)(AX*8), V2;  VBROADCASTSD 8(R9)(AX*8), V3
	VBROADCASTSD (R10)(AX*8), V4; VBROADCASTSD 8(R10)(AX*8), V5
	ZERO(V6); ZERO(V7)
	MOVQ AX, BX
	ANDQ $-LANES, BX
	UPDATE_PAIR
	JMP  more

	PCALIGN $32
one:
	UPDATE_PAIR
	VMOVUPD     (R11)(BX*8), V13
	VFMADD231PD V11, V4, V13
	VFMADD231PD V12, V5, V13
	VMOVUPD     V13, (R11)(BX*8)

more:
	ADDQ $LANES, BX
	CMPQ BX, CX
	JLT  one
	TOTAL(V6, Y6, X6, (R12)(AX*8))
	TOTAL(V7, Y7, X7, 8(R12)(AX*8))
	LEAQ (DI)(CX*8), SI
	ADDQ $2, AX
	CMPQ AX, hi+24(FP)
	JLT  pair
	VZEROUPPER
	RET

#define DOT_PAIRS \
	VMOVUPD (R8)(BX*8), V8; VMOVUPD (R9)(BX*8), V9; \
	VMOVUPD (SI)(BX*8), V10; VMOVUPD (DI)(BX*8), V11; \
	VFMADD231PD V8, V10, V4; VFMADD231PD V8, V11, V5; \
	VFMADD231PD V9, V10, V6; VFMADD231PD V9, V11, V7
#define ADD_MIRRORED(y, upper, lower) \
	VMOVUPD (y)(BX*8), V12; VFMADD231PD V10, upper, V12; VFMADD231PD V11, lower, V12; VMOVUPD V12, (y)(BX*8)

// func(p *pass, y *float64, lo, hi int), two rows at a time from an even one
TEXT PAIR_PASS(SB), NOSPLIT, $0-32
	MOVQ  p+0(FP), DX
	MOVQ  y+8(FP), R10
	MOVQ  lo+16(FP), AX
	MOVQ  pass_stride(DX), CX
	MOVQ  pass_u(DX), R8
	MOVQ  pass_dots(DX), R12
	LEAQ  (R8)(CX*8), R9
	LEAQ  (R10)(CX*8), R11
	LEAQ  (R12)(CX*8), R13
	MOVQ  AX, SI
	IMULQ CX, SI
	SHLQ  $3, SI
	ADDQ  pass_a(DX), SI

pair:
	LEAQ (SI)(CX*8), DI
	LEAQ (DI)(CX*8), DX
	LEAQ (DX)(CX*8), R14
	VBROADCASTSD (R8)(AX*8), V0; VBROADCASTSD 8(R8)(AX*8), V1
	VBROADCASTSD (R9)(AX*8), V2; VBROADCASTSD 8(R9)(AX*8), V3
	ZERO(V4); ZERO(V5); ZERO(V6); ZERO(V7)
	MOVQ AX, BX
	ANDQ $-LANES, BX
	DOT_PAIRS
	JMP  more

	PCALIGN $32
one:
	PREFETCHT0 (DX)(BX*8)
	PREFETCHT0 (R14)(BX*8)
	DOT_PAIRS
	ADD_MIRRORED(R10, V0, V1)
	ADD_MIRRORED(R11, V2, V3)

more:
	ADDQ $LANES, BX
	CMPQ BX, CX
	JLT  one
	TOTAL(V4, Y4, X4, (R12)(AX*8))
	TOTAL(V5, Y5, X5, 8(R12)(AX*8))
	TOTAL(V6, Y6, X6, (R13)(AX*8))
	TOTAL(V7, Y7, X7, 8(R13)(AX*8))
	MOVQ DX, SI
	ADDQ $2, AX
	CMPQ AX, hi+24(FP)
	JLT  pair
	VZEROUPPER
	RET

// Each pointer is at a real part, and the imaginary part is CX numbers on.
#define LOAD_COMPLEX(p) VMOVUPD (p)(BX*1), V10; VMOVUPD (p)(DI*1), V11
#define SUBTRACT_TIMES_CONJUGATE(re, im) \
	VFNMADD231PD V10, re, V8; VFNMADD231PD V11, im, V8; \
	VFNMADD231PD V10, im, V9; VFMADD231PD V11, re, V9
#define UPDATE_ROW \
	LEAQ (BX)(CX*1), DI; \
	VMOVUPD (SI)(BX*1), V8; VMOVUPD (SI)(DI*1), V9; \
	LOAD_COMPLEX(R9); SUBTRACT_TIMES_CONJUGATE(V0, V1); \
	LOAD_COMPLEX(R8); SUBTRACT_TIMES_CONJUGATE(V2, V3); \
	VMOVUPD V8, (SI)(BX*1); VMOVUPD V9, (SI)(DI*1); \
	LOAD_COMPLEX(R10); \
	VFMADD231PD V10, V8, V6; VFNMADD231PD V11, V9, V6; \
	VFMADD231PD V11, V8, V7; VFMADD231PD V10, V9, V7

// func(p *pass, y *float64, lo, hi int); here AX, BX, CX and DI count bytes
TEXT HERMITIAN_PASS(SB), NOSPLIT, $0-32
	MOVQ  p+0(FP), DX
	MOVQ  y+8(FP), R11
	MOVQ  lo+16(FP), AX
	MOVQ  hi+24(FP), R13
	MOVQ  pass_stride(DX), CX
	MOVQ  pass_v(DX), R8
	MOVQ  pass_w(DX), R9
	MOVQ  pass_u(DX), R10
	MOVQ  pass_dots(DX), R12
	SHLQ  $3, CX
	LEAQ  (AX)(AX*1), SI
	IMULQ CX, SI
	ADDQ  pass_a(DX), SI
	SHLQ  $3, AX
	SHLQ  $3, R13

row:
	LEAQ (AX)(CX*1), R14
	VBROADCASTSD (R8)(AX*1), V0;  VBROADCASTSD (R8)(R14*1), V1
	VBROADCASTSD (R9)(AX*1), V2;  VBROADCASTSD (R9)(R14*1), V3
	VBROADCASTSD (R10)(AX*1), V4; VBROADCASTSD (R10)(R14*1), V5
	ZERO(V6); ZERO(V7)
	MOVQ AX, BX
	ANDQ $-BYTES, BX
	UPDATE_ROW
	JMP  more

	PCALIGN $32
one:
	UPDATE_ROW
	LOAD_COMPLEX(R11)
	VFMADD231PD V8, V4, V10; VFMADD231PD V9, V5, V10
	VFMADD231PD V8, V5, V11; VFNMADD231PD V9, V4, V11
	VMOVUPD V10, (R11)(BX*1)
	VMOVUPD V11, (R11)(DI*1)

more:
	ADDQ $BYTES, BX
	CMPQ BX, CX
	JLT  one
	TOTAL(V6, Y6, X6, (R12)(AX*1))
	TOTAL(V7, Y7, X7, (R12)(R14*1))
	LEAQ (SI)(CX*2), SI
	ADDQ $8, AX
	CMPQ AX, R13
	JLT  row
	VZEROUPPER
	RET

#define EACH_OF_FOUR(F) \
	F(0, V0, V4, V8); F(BYTES, V1, V5, V9); F((2*BYTES), V2, V6, V10); F((3*BYTES), V3, V7, V11)

#define BEGIN_COUNT(offset, shift, pivot, count) VMOVUPD offset(BX), shift; VMOVAPD V12, pivot; ZERO(count)
#define NEXT_PIVOT(offset, shift, pivot, count) \
	VDIVPD pivot, V13, pivot; VSUBPD shift, V12, V14; VSUBPD pivot, V14, pivot; \
	VPSRLQ $63, pivot, V14; VPADDQ V14, count, count
#define PUT_COUNT(offset, shift, pivot, count) VMOVUPD count, offset(DX)

// func(diagonal, squares *float64, n int, shifts *float64, counts *int), for four vectors of shifts
TEXT COUNT_BELOW(SB), NOSPLIT, $0-40
	MOVQ diagonal+0(FP), SI
	MOVQ squares+8(FP), DI
	MOVQ n+16(FP), CX
	MOVQ shifts+24(FP), BX
	MOVQ counts+32(FP), DX
	MOVQ $0x3FF0000000000000, AX
	VMOVQ AX, X12
	VBROADCASTSD X12, V12
	EACH_OF_FOUR(BEGIN_COUNT)

one:
	VBROADCASTSD (SI), V12
	VBROADCASTSD (DI), V13
	EACH_OF_FOUR(NEXT_PIVOT)
	ADDQ $8, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  one
	EACH_OF_FOUR(PUT_COUNT)
	VZEROUPPER
	RET

#define TAKE_ROW(offset, carried, next, out) VMOVUPD offset(DI), carried
#define TURN(offset, carried, next, out) \
	VMOVUPD (offset+8*const_panelWidth)(DI), next; \
	VMULPD V12, carried, out; VFMADD231PD V13, next, out; VMOVUPD out, offset(DI); \
	VMULPD V12, next, next; VFNMADD213PD next, V13, carried
#define PUT_ROW(offset, carried, next, out) VMOVUPD carried, offset(DI)

// func(panel *float64, turns *rotation, n int), on four vectors of each row
TEXT ROTATE(SB), NOSPLIT, $0-24
	MOVQ panel+0(FP), DI
	MOVQ turns+8(FP), SI
	MOVQ n+16(FP), CX
	EACH_OF_FOUR(TAKE_ROW)

one:
	VBROADCASTSD rotation_cos(SI), V12
	VBROADCASTSD rotation_sin(SI), V13
	EACH_OF_FOUR(TURN)
	ADDQ $rotation__size, SI
	ADDQ $(8*const_panelWidth), DI
	DECQ CX
	JNZ  one
	EACH_OF_FOUR(PUT_ROW)
	VZEROUPPER
	RET
