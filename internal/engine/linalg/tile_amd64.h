// The micro-kernel of every matrix product: one tile of c, up to three vectors wide, is held in
// registers while each step adds a column of a times a row of b (V12 to V14).

#define CLEAR(a, c0, c1, c2) ZERO(c0); ZERO(c1); ZERO(c2)

#define ADD1(a, c0, c1, c2) VBROADCASTSD a, BROADCAST; VFMADD231PD V12, BROADCAST, c0
#define ADD2(a, c0, c1, c2) ADD1(a, c0, c1, c2); VFMADD231PD V13, BROADCAST, c1
#define ADD3(a, c0, c1, c2) ADD2(a, c0, c1, c2); VFMADD231PD V14, BROADCAST, c2
#define NEXT_STEP(loop) \
	PREFETCHT1 (R15); ADDQ tile_aheadStep(DX), R15; \
	ADDQ BX, SI; ADDQ AX, DI; DECQ CX; JNZ loop

// PUT writes alpha (V12) times an accumulator, added to what is there unless R9 is 0.
#define PUT(c, offset) \
	VMULPD V12, c, c; \
	TESTQ R9, R9; JZ 2(PC); VADDPD offset(DI), c, c; \
	VMOVUPD c, offset(DI)
#define PUT_LAST(c, offset) \
	VMULPD V12, c, c; \
	TESTQ R9, R9; JZ 3(PC); LOAD_PART(offset(DI), V13); VADDPD V13, c, c; \
	STORE_LAST(c, offset(DI)); \
	LEAQ (DI)(R8*8), DI; DECQ CX; JZ done
#define PUT1(a, c0, c1, c2) PUT_LAST(c0, 0)
#define PUT2(a, c0, c1, c2) PUT(c0, 0); PUT_LAST(c1, BYTES)
#define PUT3(a, c0, c1, c2) PUT(c0, 0); PUT(c1, BYTES); PUT_LAST(c2, (2*BYTES))

#define BEGIN_PUT(whole) \
	MOVQ tile_cols(DX), BX; SUBQ $(whole*LANES), BX; MASK(BX); \
	VBROADCASTSD tile_alpha(DX), V12; \
	MOVQ tile_c(DX), DI; MOVQ tile_cStride(DX), R8; MOVQ tile_rows(DX), CX; MOVBQZX tile_add(DX), R9

// ROW_OFFSET gives rows past the tile's last the address of the last, so that they read nothing new.
#define ROW_OFFSET(previous, r) LEAQ (previous)(BX*1), r; CMPQ r, CX; CMOVQGT CX, r

// func(t *tile)
TEXT MULTIPLY_TILE(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DX
	MOVQ tile_c(DX), DI
	MOVQ tile_cStride(DX), R8
	MOVQ tile_rows(DX), CX

fetch:
	PREFETCHT0 (DI)
	PREFETCHT0 BYTES(DI)
	PREFETCHT0 (2*BYTES)(DI)
	PREFETCHT0 (3*BYTES-8)(DI)
	LEAQ (DI)(R8*8), DI
	DECQ CX
	JNZ  fetch

	MOVQ  tile_aRowStride(DX), BX
	SHLQ  $3, BX
	MOVQ  tile_rows(DX), CX
	DECQ  CX
	IMULQ BX, CX
	XORQ  AX, AX
	ROW_OFFSET(AX, R8)
	ROW_OFFSET(R8, R9)
	ROW_OFFSET(R9, R10)
	ROW_OFFSET(R10, R11)
	ROW_OFFSET(R11, R12)
	ROW_OFFSET(R12, R13)
	ROW_OFFSET(R13, R14)

	MOVQ tile_a(DX), SI
	MOVQ tile_aColStride(DX), BX
	SHLQ $3, BX
	MOVQ tile_b(DX), DI
	MOVQ tile_bStride(DX), AX
	SHLQ $3, AX
	MOVQ tile_depth(DX), CX
	MOVQ tile_ahead(DX), R15
	FIND_B
	EACH_ROW(CLEAR)
	CMPQ tile_cols(DX), $LANES
	JLE  one
	CMPQ tile_cols(DX), $(2*LANES)
	JLE  two
	STEPS_IN_QUADS(three, put)

	PCALIGN $64
three:
	VMOVUPD (DI), V12
	VMOVUPD SECOND_OF_B, V13
	VMOVUPD THIRD_OF_B, V14
	FETCH_FACTOR
	EACH_ROW(ADD3)
	NEXT_STEP(three)

put:
	BEGIN_PUT(2)
	EACH_ROW(PUT3)

	PCALIGN $64
two:
	VMOVUPD (DI), V12
	VMOVUPD SECOND_OF_B, V13
	EACH_ROW(ADD2)
	NEXT_STEP(two)
	BEGIN_PUT(1)
	EACH_ROW(PUT2)

	PCALIGN $64
one:
	VMOVUPD (DI), V12
	EACH_ROW(ADD1)
	NEXT_STEP(one)
	BEGIN_PUT(0)
	EACH_ROW(PUT1)

done:
	VZEROUPPER
	RET
