// adder.addChosenGo, for any way of holding a strip in the registers A, B and C.

// ENTRY puts in r the place of the word's entry in table t, in units of eight bytes.
#define ENTRY(t, r) RORXQ $((6*t-3)&63), AX, r; ANDL $(63*8), r

// func(a *adder, sums *strip, words *uint64, n int)
TEXT ADD_CHOSEN(SB), NOSPLIT, $0-32
	MOVQ a+0(FP), SI
	MOVQ adder_tables(SI), BX
	ADDQ $adder_terms, SI
	MOVQ BX, DI
	MOVQ $8, DX

table:
	MOVQ $64, R8 // the bytes of the entries that are known

term:
	LOAD_C(0, (SI))
	MOVQ DI, R9
	LEAQ (DI)(R8*1), R10

double:
	LOAD_A(0, (R9))
	ADD_C_TO_A
	STORE_A((R9)(R8*1))
	ADDQ $64, R9
	CMPQ R9, R10
	JNE  double
	ADDQ $64, SI
	ADDQ R8, R8
	CMPQ R8, $4096
	JNE  term
	ADDQ R8, DI
	DECQ DX
	JNZ  table

	MOVQ sums+8(FP), DI
	MOVQ words+16(FP), SI
	MOVQ n+24(FP), CX

	PCALIGN $64
word:
	MOVQ (SI), AX
	ENTRY(0, R8); LOAD_A(0, (BX)(R8*8))
	ENTRY(1, R9); LOAD_B(4096, (BX)(R9*8))
	ENTRY(2, R8); ADD_A(8192, (BX)(R8*8))
	ENTRY(3, R9); ADD_B(12288, (BX)(R9*8))
	ENTRY(4, R8); ADD_A(16384, (BX)(R8*8))
	ENTRY(5, R9); ADD_B(20480, (BX)(R9*8))
	ENTRY(6, R8); ADD_A(24576, (BX)(R8*8))
	ENTRY(7, R9); ADD_B(28672, (BX)(R9*8))
	ADD_B_TO_A
	ADD_A(0, (DI))
	STORE_A((DI))
	ADDQ $8, SI
	ADDQ $64, DI
	DECQ CX
	JNZ  word
	VZEROUPPER
	RET
