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
	MOVQ View_data(DX), SI
	MOVQ View_stride(DX), R9
	MOVQ View_center(DX), R10
	MOVQ View_colScale(DX), R11
	MOVQ View_rowScale(DX), R12
	MOVQ View_rows(DX), R13
	MOVQ $0x3FF0000000000000, AX
	VMOVQ AX, X2
	VBROADCASTSD X2, Y2 // the row's scale: 1 unless there is one

row:
	TESTQ R12, R12
	JZ    3(PC)
	VBROADCASTSD (R12), Y2
	ADDQ  $8, R12
	XORQ  BX, BX
	MOVQ  DI, CX
	LEAQ  (SI)(R9*8), AX // two rows on, for the cache
	LEAQ  (AX)(R9*8), AX

quad:
	PREFETCHT0 (AX)(BX*8)
	VMOVUPD (SI)(BX*8), Y0
	TESTQ   R10, R10
	JZ      2(PC)
	VSUBPD  (R10)(BX*8), Y0, Y0
	TESTQ   R11, R11
	JZ      2(PC)
	VMULPD  (R11)(BX*8), Y0, Y0
	VMULPD  Y2, Y0, Y0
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
