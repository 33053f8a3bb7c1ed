// The kernels on vectors of four numbers: the counterpart of avx512_amd64.s.

#define LANES 4
#define BYTES 32

#define DOT ·dotAVX2
#define AXPY ·axpyAVX2
#define ADD_DIFFERENCE ·addDifferenceAVX2
#define COPY_BLOCK ·copyBlockAVX2
#define MULTIPLY_TILE ·multiplyTileAVX2
#define SYMMETRIC_PASS ·symmetricPassAVX2
#define PAIR_PASS ·pairPassAVX2
#define HERMITIAN_PASS ·hermitianPassAVX2
#define COUNT_BELOW ·countBelowAVX2
#define ROTATE ·rotateAVX2

#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14

#define MASK(count) \
	LEAQ ·laneMasks+64(SB), AX; NEGQ count; \
	VMOVUPD (AX)(count*8), Y15
#define LOAD_PART(from, v) VMASKMOVPD from, Y15, v
#define STORE_PART(v, to) VMASKMOVPD v, Y15, to

#define TOTAL(v, y, x, to) \
	VEXTRACTF128 $1, y, X14; VADDPD X14, x, x; \
	VUNPCKHPD x, x, X14; VADDSD X14, x, x; VMOVSD x, to

#define EACH_ROW(F) \
	F((SI), Y0, Y1, Y2); \
	F((SI)(R8*1), Y3, Y4, Y5); \
	F((SI)(R9*1), Y6, Y7, Y8); \
	F((SI)(R10*1), Y9, Y10, Y11)
#define BROADCAST Y15

// The vectors in a row of b may lie in separate panels. Then it is a that comes from afar.
#define FIND_B MOVQ tile_bGap(DX), R11; SHLQ $3, R11; ADDQ $BYTES, R11
#define SECOND_OF_B (DI)(R11*1)
#define THIRD_OF_B (DI)(R11*2)
#define FETCH_FACTOR PREFETCHT0 (SI)(BX*8)

// If both factors are in quads, their strides are constants and the steps go four at a time. It
// leaves those that remain to the loop at rest.
#define STEPS_IN_QUADS(rest, end) \
	CMPQ AX, $BYTES; JNE rest; CMPQ BX, $BYTES; JNE rest; CMPQ R10, $(BYTES-8); JNE rest; CMPQ CX, $4; JLT rest; \
	MOVQ tile_aheadStep(DX), R14; LEAQ (DI)(R11*1), R12; LEAQ (DI)(R11*2), R13; \
	PCALIGN $64; \
four: \
	PREFETCHT0 (24*BYTES)(SI); QUAD_STEP(0); QUAD_STEP(BYTES); \
	PREFETCHT0 (26*BYTES)(SI); QUAD_STEP(2*BYTES); QUAD_STEP(3*BYTES); \
	PREFETCHT1 (R15); LEAQ (R15)(R14*4), R15; \
	ADDQ $(4*BYTES), SI; ADDQ $(4*BYTES), DI; ADDQ $(4*BYTES), R12; ADDQ $(4*BYTES), R13; \
	SUBQ $4, CX; CMPQ CX, $4; JGE four; \
	TESTQ CX, CX; JZ end
#define QUAD_STEP(at) \
	VMOVUPD (at)(DI), Y12; VMOVUPD (at)(R12), Y13; VMOVUPD (at)(R13), Y14; \
	ADD3((at)(SI), Y0, Y1, Y2); ADD3((at+8)(SI), Y3, Y4, Y5); ADD3((at+16)(SI), Y6, Y7, Y8); ADD3((at+24)(SI), Y9, Y10, Y11)

// A masked store is slow on AMD's cores, so a whole vector goes without. MASK has negated BX.
#define STORE_LAST(v, to) CMPQ BX, $-LANES; JEQ 3(PC); STORE_PART(v, to); JMP 2(PC); VMOVUPD v, to

#include "vector_amd64.h"
#include "tile_amd64.h"
#include "eigen_amd64.h"

// func transposeQuadsAVX2(dst *float64, dstStride int, src *float64, srcStride, quads int)
TEXT ·transposeQuadsAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ dstStride+8(FP), R8
	MOVQ src+16(FP), SI
	MOVQ srcStride+24(FP), R9
	MOVQ quads+32(FP), CX
	SHLQ $3, R8
	SHLQ $3, R9
	LEAQ (R8)(R8*2), R10
	LEAQ (R9)(R9*2), R11

quad:
	VMOVUPD     (SI), X0
	VMOVUPD     (SI)(R9*1), X1
	VMOVUPD     16(SI), X2
	VMOVUPD     16(SI)(R9*1), X3
	VINSERTF128 $1, (SI)(R9*2), Y0, Y0
	VINSERTF128 $1, (SI)(R11*1), Y1, Y1
	VINSERTF128 $1, 16(SI)(R9*2), Y2, Y2
	VINSERTF128 $1, 16(SI)(R11*1), Y3, Y3
	VUNPCKLPD   Y1, Y0, Y4
	VUNPCKHPD   Y1, Y0, Y5
	VUNPCKLPD   Y3, Y2, Y6
	VUNPCKHPD   Y3, Y2, Y7
	VMOVUPD     Y4, (DI)
	VMOVUPD     Y5, (DI)(R8*1)
	VMOVUPD     Y6, (DI)(R8*2)
	VMOVUPD     Y7, (DI)(R10*1)
	ADDQ        $32, SI
	LEAQ        (DI)(R8*4), DI
	DECQ        CX
	JNZ         quad
	VZEROUPPER
	RET

// func copyQuadsAVX2(dst *float64, apart int, v *View)
TEXT ·copyQuadsAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ apart+8(FP), R8
	MOVQ v+16(FP), DX
	LOAD_VIEW
	UNIT_ROW_SCALE

row:
	NEXT_ROW_SCALE
	XORQ  BX, BX
	MOVQ  DI, CX
	LEAQ  (SI)(R9*8), AX // two rows on, for the cache
	LEAQ  (AX)(R9*8), AX

quad:
	PREFETCHT0 (AX)(BX*8)
	LOAD_VALUES
	VMOVUPD Y0, (CX)
	LEAQ    (CX)(R8*8), CX
	ADDQ    $LANES, BX
	CMPQ    BX, View_cols(DX)
	JLT     quad
	LEAQ    (SI)(R9*8), SI
	ADDQ    $BYTES, DI
	DECQ    R13
	JNZ     row
	VZEROUPPER
	RET

#define EACH_WEIGHT(F) \
	F(0, Y0); F(1, Y1); F(2, Y2); F(3, Y3); F(4, Y4); F(5, Y5); \
	F(6, Y6); F(7, Y7); F(8, Y8); F(9, Y9); F(10, Y10); F(11, Y11)
#define EACH_SUM(F) EACH_WEIGHT(F); F(const_thinSquares, Y12)
#define LOAD_SUM(k, sum) VMOVUPD (k*BYTES)(AX), sum
#define STORE_SUM(k, sum) VMOVUPD sum, (k*BYTES)(AX)
#define WEIGH(k, sum) VBROADCASTSD (8*k)(BX), Y15; VFMADD231PD Y14, Y15, sum

// func weighRowsAVX2(w *weighing, cols int), a quad of columns at a time
TEXT ·weighRowsAVX2(SB), NOSPLIT, $0-16
	MOVQ w+0(FP), DX
	MOVQ weighing_sums(DX), AX
	MOVQ (weighing_b+View_center)(DX), R11
	MOVQ (weighing_b+View_stride)(DX), R9
	MOVQ (weighing_centred+View_stride)(DX), R10
	SHLQ $3, R9
	SHLQ $3, R10
	XORQ R8, R8

quad:
	EACH_SUM(LOAD_SUM)
	VMOVUPD (R11)(R8*8), Y13
	MOVQ (weighing_b+View_data)(DX), SI
	MOVQ (weighing_centred+View_data)(DX), DI
	MOVQ weighing_weights(DX), BX
	MOVQ (weighing_b+View_rows)(DX), CX
	LEAQ (SI)(R8*8), SI
	LEAQ (DI)(R8*8), DI

	PCALIGN $32
row:
	PREFETCHT1  (8*BYTES)(SI)
	VMOVUPD     (SI), Y14
	VSUBPD      Y13, Y14, Y14
	VMOVUPD     Y14, (DI)
	VFMADD231PD Y14, Y14, Y12
	EACH_WEIGHT(WEIGH)
	ADDQ R9, SI
	ADDQ R10, DI
	ADDQ $(8*const_thinRows), BX
	DECQ CX
	JNZ  row
	EACH_SUM(STORE_SUM)
	ADDQ $(8*const_thinQuad), AX
	ADDQ $LANES, R8
	CMPQ R8, cols+8(FP)
	JLT  quad
	VZEROUPPER
	RET

// ZERO_GAPS leaves in Y15 the mask of the lanes that were not NaN.
#define ZERO_GAPS(v) VCMPPD $7, v, v, Y15; VANDPD Y15, v, v

// func zeroGapsAVX2(x *float64, n int)
TEXT ·zeroGapsAVX2(SB), NOSPLIT, $0-16
	MOVQ x+0(FP), SI
	MOVQ n+8(FP), CX

quad:
	VMOVUPD (SI), Y0
	ZERO_GAPS(Y0)
	VMOVUPD Y0, (SI)
	ADDQ    $BYTES, SI
	SUBQ    $LANES, CX
	JNZ     quad
	VZEROUPPER
	RET

#define ONE_QUAD(F) F(0, Y0, Y1, Y2)
#define FOUR_QUADS(F) ONE_QUAD(F); F(BYTES, Y3, Y4, Y5); F((2*BYTES), Y6, Y7, Y8); F((3*BYTES), Y9, Y10, Y11)
#define LOAD_PRESENT(at, count, sum, squares) \
	VMOVUPD at(R11)(BX*8), count; VMOVUPD at(R12)(BX*8), sum; VMOVUPD at(R13)(BX*8), squares
#define STORE_PRESENT(at, count, sum, squares) \
	VMOVUPD count, at(R11)(BX*8); VMOVUPD sum, at(R12)(BX*8); VMOVUPD squares, at(R13)(BX*8)
#define ADD_PRESENT(at, count, sum, squares) \
	VMOVUPD at(SI)(AX*8), Y14; VSUBPD at(R10)(BX*8), Y14, Y14; ZERO_GAPS(Y14); \
	VANDPD Y13, Y15, Y15; VADDPD Y15, count, count; VADDPD Y14, sum, sum; VFMADD231PD Y14, Y14, squares

// PRESENT_STRIPS adds up the rows for so many columns at a time, until fewer are left.
#define PRESENT_STRIPS(EACH, width, strip, row, done) \
strip: \
	LEAQ width(BX), DI; CMPQ DI, R14; JGT done; \
	EACH(LOAD_PRESENT); XORQ CX, CX; \
row: \
	MOVWQZX (R8)(CX*2), AX; IMULQ R9, AX; \
	PREFETCHT1 (12*BYTES)(SI)(AX*8); PREFETCHT1 (14*BYTES)(SI)(AX*8); \
	EACH(ADD_PRESENT); INCQ CX; CMPQ CX, DX; JLT row; \
	EACH(STORE_PRESENT); MOVQ DI, BX; ADDQ $(8*width), SI; JMP strip; \
done:

// func addPresentAVX2(p *Present, x *View, rows *uint16, count, cols int)
TEXT ·addPresentAVX2(SB), NOSPLIT, $0-40
	MOVQ p+0(FP), DX
	MOVQ Present_Count(DX), R11
	MOVQ Present_Sum(DX), R12
	MOVQ Present_Squares(DX), R13
	MOVQ x+8(FP), DX
	MOVQ View_data(DX), SI
	MOVQ View_stride(DX), R9
	MOVQ View_center(DX), R10
	MOVQ rows+16(FP), R8
	MOVQ count+24(FP), DX
	MOVQ cols+32(FP), R14
	ONES(Y13, X13)
	XORQ BX, BX
	PRESENT_STRIPS(FOUR_QUADS, 16, wide, wideRow, wideDone)
	PRESENT_STRIPS(ONE_QUAD, 4, narrow, narrowRow, narrowDone)
	VZEROUPPER
	RET
