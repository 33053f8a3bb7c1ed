// The kernels on vectors of eight numbers. This file names the registers and the few operations
// that differ between instruction sets; the code is in the headers that it includes.

#define LANES 8
#define BYTES 64

#define DOT ·dotAVX512
#define AXPY ·axpyAVX512
#define ADD_DIFFERENCE ·addDifferenceAVX512
#define COPY_BLOCK ·copyBlockAVX512
#define MULTIPLY_TILE ·multiplyTileAVX512
#define SYMMETRIC_PASS ·symmetricPassAVX512
#define PAIR_PASS ·pairPassAVX512
#define HERMITIAN_PASS ·hermitianPassAVX512
#define COUNT_BELOW ·countBelowAVX512
#define ROTATE ·rotateAVX512

#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14

// MASK selects the first count lanes for LOAD_PART and STORE_PART. It overwrites AX and count.
#define MASK(count) \
	LEAQ ·laneMasks+64(SB), AX; NEGQ count; \
	VMOVUPD (AX)(count*8), Z31; VPMOVQ2M Z31, K1
#define LOAD_PART(from, v) VMOVUPD.Z from, K1, v
#define STORE_PART(v, to) VMOVUPD v, K1, to

// TOTAL stores the sum of the lanes of one register, given by its three names. It overwrites V14.
#define TOTAL(v, y, x, to) \
	VEXTRACTF64X4 $1, v, Y14; VADDPD Y14, y, y; \
	VEXTRACTF128 $1, y, X14; VADDPD X14, x, x; \
	VUNPCKHPD x, x, X14; VADDSD X14, x, x; VMOVSD x, to

// A tile has eight rows. Each is the address of its value in a, and its three accumulators.
#define EACH_ROW(F) \
	F((SI), Z0, Z1, Z2); \
	F((SI)(R8*1), Z3, Z4, Z5); \
	F((SI)(R9*1), Z6, Z7, Z8); \
	F((SI)(R10*1), Z9, Z10, Z11); \
	F((SI)(R11*1), Z16, Z17, Z18); \
	F((SI)(R12*1), Z19, Z20, Z21); \
	F((SI)(R13*1), Z22, Z23, Z24); \
	F((SI)(R14*1), Z25, Z26, Z27)
#define BROADCAST Z15

// The vectors in a row of b lie together. It is b that a tile reads from the second-level cache.
#define FIND_B
#define SECOND_OF_B BYTES(DI)
#define THIRD_OF_B (2*BYTES)(DI)
#define FETCH_FACTOR PREFETCHT0 (DI)(AX*4); PREFETCHT0 64(DI)(AX*4); PREFETCHT0 (3*BYTES-8)(DI)(AX*4)
#define STEPS_IN_QUADS(rest, end)
#define STORE_LAST(v, to) STORE_PART(v, to)

#include "vector_amd64.h"
#include "tile_amd64.h"
#include "eigen_amd64.h"
