// Kernels on plain vectors, for either width. kernels.go says in Go what each computes.

#include "go_asm.h"
#include "textflag.h"

#define ZERO(v) VXORPD v, v, v
#define ONES(v, x) MOVQ $0x3FF0000000000000, AX; VMOVQ AX, x; VBROADCASTSD x, v

// func(x, y *float64, n int) float64
TEXT DOT(SB), NOSPLIT, $0-32
	MOVQ x+0(FP), SI
	MOVQ y+8(FP), DI
	MOVQ n+16(FP), CX
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3)

four:
	CMPQ CX, $(4*LANES)
	JLT  one
	VMOVUPD (SI), V4;          VFMADD231PD (DI), V4, V0
	VMOVUPD BYTES(SI), V5;     VFMADD231PD BYTES(DI), V5, V1
	VMOVUPD (2*BYTES)(SI), V6; VFMADD231PD (2*BYTES)(DI), V6, V2
	VMOVUPD (3*BYTES)(SI), V7; VFMADD231PD (3*BYTES)(DI), V7, V3
	ADDQ $(4*BYTES), SI
	ADDQ $(4*BYTES), DI
	SUBQ $(4*LANES), CX
	JMP  four

one:
	CMPQ CX, $LANES
	JLT  part
	VMOVUPD (SI), V4; VFMADD231PD (DI), V4, V0
	ADDQ $BYTES, SI
	ADDQ $BYTES, DI
	SUBQ $LANES, CX
	JMP  one

part:
	JCXZQ done
	MASK(CX)
	LOAD_PART((SI), V4)
	LOAD_PART((DI), V5)
	VFMADD231PD V5, V4, V1

done:
	VADDPD V1, V0, V0
	VADDPD V3, V2, V2
	VADDPD V2, V0, V0
	TOTAL(V0, Y0, X0, ret+24(FP))
	VZEROUPPER
	RET

// func(alpha float64, x, y *float64, n int)
TEXT AXPY(SB), NOSPLIT, $0-32
	VBROADCASTSD alpha+0(FP), V0
	MOVQ x+8(FP), SI
	MOVQ y+16(FP), DI
	MOVQ n+24(FP), CX

one:
	CMPQ CX, $LANES
	JLT  part
	VMOVUPD     (DI), V1
	VFMADD231PD (SI), V0, V1
	VMOVUPD     V1, (DI)
	ADDQ $BYTES, SI
	ADDQ $BYTES, DI
	SUBQ $LANES, CX
	JMP  one

part:
	JCXZQ done
	MASK(CX)
	LOAD_PART((DI), V1)
	LOAD_PART((SI), V2)
	VFMADD231PD V2, V0, V1
	STORE_PART(V1, (DI))

done:
	VZEROUPPER
	RET

// func(sums, x, y *float64, n int), for n a multiple of LANES
TEXT ADD_DIFFERENCE(SB), NOSPLIT, $0-32
	MOVQ sums+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ y+16(FP), DX
	MOVQ n+24(FP), CX
	XORQ BX, BX

one:
	VMOVUPD (SI)(BX*8), V0
	VSUBPD  (DX)(BX*8), V0, V0
	VADDPD  (DI)(BX*8), V0, V0
	VMOVUPD V0, (DI)(BX*8)
	ADDQ $LANES, BX
	CMPQ BX, CX
	JLT  one
	VZEROUPPER
	RET

// The copying kernels hold the fields of the view at DX in these registers.
#define LOAD_VIEW \
	MOVQ View_data(DX), SI; MOVQ View_stride(DX), R9; MOVQ View_center(DX), R10; \
	MOVQ View_colScale(DX), R11; MOVQ View_rowScale(DX), R12; MOVQ View_rows(DX), R13

// V2 is the scale of the row: 1 unless there is one.
#define UNIT_ROW_SCALE ONES(V2, X2)
#define NEXT_ROW_SCALE TESTQ R12, R12; JZ 3(PC); VBROADCASTSD (R12), V2; ADDQ $8, R12

// LOAD_VALUES sets V0 to the centred and scaled values from column BX on.
#define LOAD_VALUES \
	VMOVUPD (SI)(BX*8), V0; \
	TESTQ R10, R10; JZ 2(PC); VSUBPD (R10)(BX*8), V0, V0; \
	TESTQ R11, R11; JZ 2(PC); VMULPD (R11)(BX*8), V0, V0; \
	VMULPD V2, V0, V0

// func(dst *float64, stride int, v *View, ahead int)
TEXT COPY_BLOCK(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ stride+8(FP), R8
	MOVQ v+16(FP), DX
	LOAD_VIEW
	MOVQ View_cols(DX), CX
	MOVQ CX, BX
	ANDQ $(LANES-1), BX
	SUBQ BX, CX             // the columns in whole vectors
	MASK(BX)
	UNIT_ROW_SCALE

row:
	NEXT_ROW_SCALE
	XORQ  BX, BX
	MOVQ  ahead+24(FP), AX
	LEAQ  (SI)(AX*8), AX
	JMP   more

one:
	PREFETCHT1 (AX)(BX*8)
	LOAD_VALUES
	VMOVUPD V0, (DI)(BX*8)
	ADDQ    $LANES, BX

more:
	CMPQ BX, CX
	JLT  one
	CMPQ BX, View_cols(DX)
	JEQ  next
	LOAD_PART((SI)(BX*8), V0)
	TESTQ  R10, R10
	JZ     3(PC)
	LOAD_PART((R10)(BX*8), V1)
	VSUBPD V1, V0, V0
	TESTQ  R11, R11
	JZ     3(PC)
	LOAD_PART((R11)(BX*8), V1)
	VMULPD V1, V0, V0
	VMULPD V2, V0, V0
	STORE_PART(V0, (DI)(BX*8))

next:
	LEAQ (SI)(R9*8), SI
	LEAQ (DI)(R8*8), DI
	DECQ R13
	JNZ  row
	VZEROUPPER
	RET
